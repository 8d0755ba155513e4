package checker

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world"
)

const (
	restoresPerStretch = 40
	manyWorkers        = 7
	// wallClockGap makes even time.Now().Unix() differ between two runs.
	wallClockGap = 1010 * time.Millisecond
)

// variant is another way to run the same ticks.
type variant struct {
	name, cause string
	// before is called before each tick, and may replace the world.
	before func(ctx context.Context, v *variant, s *stretch) error
	// late holds the variant back until the wall clock has moved on.
	late  bool
	draws bool
	// forComponents leaves it out until a component table is updated.
	forComponents bool
	w             *world.World
}

// variants are in the order that best tells causes apart: each differs from the second run in one way.
func variants(newGame func() world.Game, seed uint64) []*variant {
	return []*variant{
		secondRun(),
		{
			name: "a run restored from snapshots",
			cause: "the system keeps a counter or a cache outside the world, or changes derived data; " +
				"keep state in a table and caches in world.Derive",
			before: restoring(newGame),
		},
		{
			name:   "a run on many cores",
			cause:  "a parallel loop writes to something that its workers share; write only to the loop's arguments, or use Entity.Later",
			before: useManyWorkers,
		},
		{
			name: "a run without column operations",
			cause: "a loop over components keeps a pointer after its visit, or EachBatch depends on where its batches end; " +
				"in SQL, a condition can fail on rows that another leaves out; else this is a fault in Tickbase",
			before:        goingRowByRow(seed),
			forComponents: true,
		},
		{
			name:   "a run at other speeds, with drawing",
			cause:  "the system reads the wall clock, or something that drawing changes; use ctx.Uptime or ctx.Tick",
			before: pacing(seed),
			late:   true,
			draws:  true,
		},
	}
}

func secondRun() *variant {
	return &variant{
		name: "a second run",
		cause: "the system ranges over a Go map, or uses time.Now, math/rand or a package variable; " +
			"sort the keys, use ctx.Uptime and ctx.Rand, and keep state in a table",
	}
}

// freshProcess only words a report. [Process] does the running.
func freshProcess() *variant {
	return &variant{
		name: "a fresh process",
		cause: "the system keeps a cache in a package variable, or reads something of its process or machine; " +
			"keep state in a table and caches in world.Derive",
	}
}

func useManyWorkers(_ context.Context, v *variant, _ *stretch) error {
	v.w.Probe.Workers = manyWorkers
	return nil
}

// goingRowByRow is a hundred times slower on a large world, so there it takes only some of the ticks, and allows them more.
func goingRowByRow(seed uint64) func(context.Context, *variant, *stretch) error {
	const bytesForEveryTick, slowdown = 512 << 10, 100
	random := rand.New(rand.NewPCG(seed, 2))
	return func(_ context.Context, v *variant, s *stretch) error {
		v.w.Probe.RowByRow = v.w.Tick() == 0 || random.IntN(v.w.Size()) < bytesForEveryTick
		limits := s.Limits.WithDefaults()
		limits.TickSteps = min(limits.TickSteps, math.MaxInt64/slowdown) * slowdown
		limits.TickTime = min(limits.TickTime, math.MaxInt64/slowdown) * slowdown
		return v.w.SetLimits(limits)
	}
}

// restoring now and then replaces the world by one restored from its snapshot, with fresh systems.
func restoring(newGame func() world.Game) func(context.Context, *variant, *stretch) error {
	return func(ctx context.Context, v *variant, s *stretch) error {
		every := int64(len(s.Steps)/restoresPerStretch) | 1 // odd, so as not to keep time with a system that runs every other tick
		if tick := v.w.Tick(); tick%every != 0 && tick != 1 {
			return nil
		}
		w, err := world.Restore(ctx, newGame(), v.w.Snapshot(), world.Options{Limits: s.Limits})
		if err != nil {
			return err
		}
		w.Probe.Workers = 1
		v.w.Close()
		v.w = w
		return nil
	}
}

// pacing takes ticks from a clock with random speeds, pauses, steps and slices of time, and draws frames between them.
func pacing(seed uint64) func(context.Context, *variant, *stretch) error {
	random := rand.New(rand.NewPCG(seed, 1))
	var pace *clock.Clock
	locals := []world.Local{{Player: 0}, {Player: 1}}
	return func(ctx context.Context, v *variant, _ *stretch) (err error) {
		if pace == nil {
			pace, err = clock.New(v.w.Game().Hz)
		}
		for err == nil && !pace.Next() {
			switch random.IntN(6) {
			case 0:
				err = pace.SetSpeed([]float64{1, 4, clock.MaxSpeed}[random.IntN(3)])
			case 1:
				err = pace.Step(1 + random.Int64N(3))
			default:
				pace.Resume()
			}
			pace.Advance(time.Duration(random.Int64N(int64(2*time.Second))) / time.Duration(v.w.Game().Hz))
			if err == nil {
				l := &locals[random.IntN(2)]
				l.Alpha, l.Paused, l.Speed = pace.Alpha(), pace.Paused(), pace.Speed()
				err = show(ctx, v.w, l)
			}
		}
		return err
	}
}

// show does all that a window has a game do for one frame. What that would send is dropped.
func show(ctx context.Context, w *world.World, l *world.Local) error {
	if _, err := l.Frame(ctx, w, clock.Seconds(1, w.Game().Hz)); err != nil {
		return err
	}
	return l.View(ctx, w, func(view *world.View) error {
		_, drawErr := view.Shapes(nil)
		_, audioErr := view.Sounds(nil)
		return cmp.Or(drawErr, audioErr)
	})
}

// run takes the variant through a stretch, up to the first difference.
func (v *variant) run(ctx context.Context, s *stretch, newGame func() world.Game, ticked func()) (found *finding, err error) {
	if v.w == nil {
		v.w, found, err = s.open(ctx, newGame)
	}
	for i := 0; i < len(s.Steps) && found == nil && err == nil; i++ {
		if v.before != nil {
			err = v.before(ctx, v, s)
		}
		if err == nil {
			found = repeat(ctx, v.w, s.Steps[i])
			err = ctx.Err()
		}
		ticked()
	}
	return found, err
}

func (v *variant) close() {
	if v.w != nil {
		v.w.Close()
	}
}
