package checker

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// drawings is about how many pictures a bench times, spread over its ticks.
const drawings = 30

// Timings is where a tick's time goes, as means per tick.
type Timings struct {
	TicksPerSecond float64       `json:"ticks_per_second"`
	Tick           time.Duration `json:"tick_ns"`
	Hash           time.Duration `json:"hash_ns"`
	Systems        []SystemCost  `json:"systems"`
	// MaxSpeed is the rate as a multiple of the game's own.
	MaxSpeed float64 `json:"max_speed"`
	Ticks    int64   `json:"ticks"`
	// Worst is the time of the slowest tick, and WorstAt its number.
	Worst   time.Duration `json:"worst_tick_ns"`
	WorstAt int64         `json:"worst_tick"`
	// Draw is the time to make one picture with its frame systems, which has that many Shapes. Painting it is not counted.
	Draw   time.Duration `json:"draw_ns"`
	Shapes int           `json:"shapes"`
	// DrawError is why drawing failed, if it did. That stops no game, and so no bench.
	DrawError string   `json:"draw_error,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
}

// SystemCost is one system's part of a tick.
type SystemCost struct {
	event.Cost
	// OnColumns is true if all its updates of components ran as column operations, as it is if it has none.
	OnColumns bool   `json:"on_columns"`
	WhyNot    string `json:"why_not,omitempty"`
	use       world.ColumnUse
}

// Kind implements event.Event.
func (Timings) Kind() string { return "bench" }

// Bench times a game with bots playing. The bots' own time does not count.
func Bench(ctx context.Context, game world.Game, opts Options) (Timings, error) {
	w, err := world.New(ctx, game, world.Options{Seed: opts.Seed, Limits: opts.Limits})
	if err != nil {
		return Timings{}, err
	}
	defer w.Close()
	opts = opts.WithDefaults(w.Game())
	opts.passOnPrints(w)
	players := newPlayers(w, opts)
	setupHashing := w.Costs().Hashing
	t := Timings{Ticks: opts.Ticks}
	var total time.Duration
	var pictures pictureTimer
	var broken error // the first assertion to fail
	for w.Tick() < opts.Ticks {
		inputs, err := players.next(ctx)
		if err != nil {
			return Timings{}, err
		}
		start := time.Now()
		_, err = players.step(ctx, inputs, func(inputs []world.Input) error { return w.Step(ctx, inputs...) })
		took := time.Since(start)
		if err != nil {
			return Timings{}, err
		}
		opts.passOnPrints(w)
		if broken == nil {
			broken = w.Assert(ctx)
		}
		total += took
		if took > t.Worst {
			t.Worst, t.WorstAt = took, w.Tick()
		}
		if w.Tick()%max(opts.Ticks/drawings, 1) == 0 {
			pictures.draw(ctx, w, min(max(opts.Players, 0), 1))
		}
		opts.Progress(w.Tick(), opts.Ticks)
	}
	t.share(w, total, setupHashing)
	pictures.report(&t)
	t.Warnings, err = findIdle(ctx, game, opts) // apart, since it hashes after each system
	if broken != nil {
		t.Warnings = append(t.Warnings, broken.Error())
	}
	return t, err
}

// share divides the time of all ticks among the world's parts.
func (t *Timings) share(w *world.World, total, setupHashing time.Duration) {
	ticks, costs, uses := time.Duration(t.Ticks), w.Costs(), w.ColumnUse()
	t.TicksPerSecond = float64(t.Ticks) / max(total, 1).Seconds()
	t.MaxSpeed = t.TicksPerSecond / float64(w.Game().Hz)
	t.Tick, t.Hash = total/ticks, (costs.Hashing-setupHashing)/ticks
	t.Systems = []SystemCost{}
	for i, system := range w.Game().Systems {
		t.Systems = append(t.Systems, SystemCost{
			Cost:      event.Cost{Name: system.Name(), Time: costs.Systems[i] / ticks},
			OnColumns: uses[i].WhyNot == "", WhyNot: uses[i].WhyNot, use: uses[i],
		})
	}
}

// pictureTimer adds up the drawings of a bench.
type pictureTimer struct {
	count, shapes int
	total         time.Duration
	local         world.Local
	reused        []world.Shape
	err           error
}

func (p *pictureTimer) draw(ctx context.Context, w *world.World, player int) {
	if p.err != nil {
		return
	}
	start := time.Now()
	p.local.Player = player
	_, frameErr := p.local.Frame(ctx, w, clock.Seconds(1, w.Game().Hz))
	drawErr := p.local.View(ctx, w, func(v *world.View) (err error) {
		p.reused, err = v.Shapes(p.reused[:0])
		return err
	})
	p.err = cmp.Or(frameErr, drawErr)
	p.total += time.Since(start)
	p.count++
	p.shapes += len(p.reused)
}

func (p *pictureTimer) report(t *Timings) {
	if p.err != nil {
		t.DrawError = p.err.Error()
	} else if p.count > 0 {
		t.Draw, t.Shapes = p.total/time.Duration(p.count), p.shapes/p.count
	}
}

// Table is the timings for people, with the lines that follow it.
func (t Timings) Table() (rows [][]string, notes []string) {
	rows = [][]string{{"part", "µs a tick", "share", ""}}
	add := func(name string, took time.Duration, columns string) {
		percent := 100 * float64(took) / float64(max(t.Tick, 1))
		rows = append(rows, []string{name, fmt.Sprintf("%9.1f", took.Seconds()*1e6), fmt.Sprintf("%4.0f%%", percent), columns})
	}
	rest := t.Tick - t.Hash
	for _, system := range t.Systems {
		columns := ""
		if system.use.Updates {
			rows[0][3], columns = "on columns", "did not run"
		}
		if system.use.Ran {
			columns = "yes"
		}
		if !system.OnColumns {
			columns = "no"
			notes = append(notes, fmt.Sprintf("%s is not on columns: %s", system.Name, system.WhyNot))
		}
		add(system.Name, system.Time, columns)
		rest -= system.Time
	}
	add("(hash)", t.Hash, "")
	add("(inputs, commit)", max(rest, 0), "")
	add("(whole tick)", t.Tick, "")
	drawing := fmt.Sprintf("drawing takes %.1f µs for %d shapes, before the window paints them", t.Draw.Seconds()*1e6, t.Shapes)
	if t.DrawError != "" {
		drawing = "drawing fails: " + t.DrawError
	}
	notes = append(notes,
		fmt.Sprintf("the worst tick, number %d, took %.1f µs", t.WorstAt, t.Worst.Seconds()*1e6),
		drawing,
		fmt.Sprintf("%.0f ticks a second over %d ticks: enough for %.1fx on this machine", t.TicksPerSecond, t.Ticks, t.MaxSpeed))
	for _, warning := range t.Warnings {
		notes = append(notes, "warning: "+warning)
	}
	return rows, notes
}
