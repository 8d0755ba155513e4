package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

const (
	// A stretch ends once the reference's history is this long, well within what it may keep.
	stretchBytes = 128 << 20
	stretchTicks = 20_000
	historyBytes = 1 << 30
	// passes counts the reference, the variants, the fresh processes and the reversed rows.
	passes = 8
)

// determinism is the state of one call of Run.
type determinism struct {
	opts      Options
	newGame   func() world.Game
	process   Process
	reference *world.World
	players   *players
	activity  *activity
	variants  []*variant
	// unordered are the systems known to depend on row order.
	unordered []string
	// sawComponents is set once the reference has updated a component table.
	sawComponents bool
	// ticksDone counts over all passes, for the progress.
	ticksDone int64
}

// Run plays a game once, noting the hash after every system, and then holds
// other runs of the same inputs against that. An error is a game that does not run at all.
func Run(ctx context.Context, newGame func() world.Game, process Process, opts Options) (Report, error) {
	reference, err := world.New(ctx, newGame(), world.Options{Seed: opts.Seed, Limits: opts.Limits})
	if err != nil {
		return Report{}, err
	}
	defer reference.Close()
	opts = opts.WithDefaults(reference.Game())
	d := &determinism{
		opts: opts, newGame: newGame, process: process,
		reference: reference, players: newPlayers(reference, opts), activity: watchActivity(reference),
		variants: variants(newGame, opts.Seed),
	}
	for _, v := range d.variants {
		defer v.close()
	}
	reference.Probe.Workers = 1
	opts.passOnPrints(reference)
	warnings := slices.Concat(gamefile.Lint(reference.Game()), reference.Lint(), repeatData(ctx, reference))
	for reference.Tick() < opts.Ticks {
		s, err := d.record(ctx)
		if err != nil {
			return assertionReport(reference, err)
		}
		v, found, err := d.compare(ctx, s)
		if err != nil {
			return Report{}, err
		}
		if found != nil {
			return d.failure(ctx, v, found), nil
		}
		if err := d.findUnordered(ctx, s); err != nil {
			return Report{}, err
		}
	}
	late := reference.Lint() // only now are the components known, and only a variant has drawn
	for _, v := range d.variants {
		if v.draws && v.w != nil {
			late = append(late, v.w.Lint()...)
		}
	}
	for _, warning := range late {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return d.success(append(warnings, d.activity.warnings()...)), nil
}

func (d *determinism) ticked() {
	d.ticksDone++
	d.opts.Progress(min(d.ticksDone, passes*d.opts.Ticks), passes*d.opts.Ticks)
}

// record runs the reference on by one stretch.
func (d *determinism) record(ctx context.Context) (*stretch, error) {
	reference := d.reference
	reference.History().Keep(historyBytes)
	s := &stretch{Seed: d.opts.Seed, Limits: d.opts.Limits, First: reference.Tick(), Hash: reference.Hash()}
	if s.First > 0 {
		s.Start = reference.Snapshot()
	}
	for reference.Tick() < d.opts.Ticks && len(s.Steps) < stretchTicks && reference.History().Bytes() < stretchBytes {
		next, err := d.recordTick(ctx)
		if err != nil {
			return nil, err
		}
		s.Steps = append(s.Steps, next)
		d.sawComponents = d.sawComponents || slices.ContainsFunc(reference.ColumnUse(), func(u world.ColumnUse) bool { return u.Updates })
		d.ticked()
	}
	return s, nil
}

func (d *determinism) recordTick(ctx context.Context) (step, error) {
	inputs, err := d.players.next(ctx)
	if err != nil {
		return step{}, err
	}
	var hashes []uint64
	accepted, err := d.players.step(ctx, inputs, func(inputs []world.Input) error {
		hashes = nil // a tick that fails is run again, with fewer inputs
		return traced(ctx, d.reference, inputs, func(system string) {
			hashes = append(hashes, d.reference.Hash())
			d.activity.afterSystem(system)
		})
	})
	if err != nil {
		return step{}, err
	}
	d.opts.passOnPrints(d.reference)
	return step{Inputs: accepted, SystemHashes: hashes, Hash: d.reference.Hash()}, d.reference.Assert(ctx)
}

// slice is the part of a stretch from one step up to another.
func (d *determinism) slice(s *stretch, start, end int) *stretch {
	part := *s
	part.Steps = s.Steps[start:end]
	if start > 0 {
		part.First = s.First + int64(start)
		part.Hash = s.Steps[start-1].Hash
		part.Start = snapshot.OfTick(d.reference, part.First).Bytes()
	}
	return &part
}

// compare runs a stretch in every other way, and returns the first that differs from the reference.
func (d *determinism) compare(ctx context.Context, s *stretch) (*variant, *finding, error) {
	laterAt := time.Now().Add(wallClockGap)
	for _, v := range d.variants {
		if v.forComponents && !d.sawComponents {
			d.ticksDone += int64(len(s.Steps))
			continue
		}
		if v.late {
			time.Sleep(time.Until(laterAt))
		}
		found, err := v.run(ctx, s, d.newGame, d.ticked)
		if found != nil && s.First == 0 && v.before != nil && !v.late {
			// The cause may be that the wall clock has moved on, and not this variant. If so, a plain run differs now too.
			plain := secondRun()
			again, _ := plain.run(ctx, s, d.newGame, func() {})
			plain.close()
			if again != nil {
				return plain, again, nil
			}
		}
		if found != nil || err != nil {
			return v, found, err
		}
	}
	// Each process starts from a snapshot, since nothing else meets the middle of a game with unset package variables.
	const processes = 3
	for i := range processes {
		part := d.slice(s, i*len(s.Steps)/processes, (i+1)*len(s.Steps)/processes)
		if found, err := d.process.run(ctx, part); found != nil || err != nil {
			return freshProcess(), found, err
		}
		d.ticksDone += int64(len(part.Steps))
	}
	return nil, nil, nil
}

// findUnordered reverses every scan that has no ORDER BY. Each system that then
// differs is noted and no longer reversed, so that later ones show too.
func (d *determinism) findUnordered(ctx context.Context, s *stretch) error {
	for start := 0; start < len(s.Steps); {
		reversed := &variant{before: d.reversing}
		found, err := reversed.run(ctx, d.slice(s, start, len(s.Steps)), d.newGame, d.ticked)
		reversed.close()
		if found == nil || err != nil || slices.Contains(d.unordered, found.System) {
			return err
		}
		d.unordered = append(d.unordered, found.System)
		start = max(int(found.Tick-s.First)-1, 0)
	}
	return nil
}

func (d *determinism) reversing(_ context.Context, v *variant, _ *stretch) error {
	v.w.Probe.Reversed = func(system string) bool { return !slices.Contains(d.unordered, system) }
	return nil
}

func (d *determinism) failure(ctx context.Context, v *variant, found *finding) Report {
	r := Report{Tick: found.Tick, Hash: event.Hash(d.reference.Hash()), System: found.System, Cause: v.cause}
	r.Sides = [2]string{"the first run", "the other"}
	r.Message = fmt.Sprintf("on tick %d, system %q gives another result in %s", found.Tick, found.System, v.name)
	if found.Failure != "" {
		r.Message += ": " + found.Failure
		return r
	}
	if want := snapshot.OfTick(d.reference, found.Tick); want != nil {
		var err error
		r.Difference, err = diff.Snapshots(ctx, want, snapshot.FromBytes(found.Snapshot), d.opts.Limits, found.Tables...)
		if err != nil {
			r.Warnings = append(r.Warnings, "the worlds could not be compared: "+err.Error())
		}
	}
	return r
}

func (d *determinism) success(warnings []string) Report {
	r := Report{OK: true, Warnings: warnings, Tick: d.reference.Tick(), Hash: event.Hash(d.reference.Hash())}
	r.Message = d.reference.Game().Name +
		" is the same in a second run, after restores, on many cores, at other speeds and in fresh processes"
	if d.sawComponents {
		r.Message += ", and without column operations"
	}
	const openOrder = "system %q depends on a row order that its SQL leaves open; " +
		"peers agree, but a new index or SQLite version may change the game: add ORDER BY"
	for _, system := range d.unordered {
		r.Warnings = append(r.Warnings, fmt.Sprintf(openOrder, system))
	}
	if d.players.uiFailure != nil {
		r.Warnings = append(r.Warnings, "a random press failed: "+d.players.uiFailure.Error())
	}
	if d.players.rejection != nil {
		r.Warnings = append(r.Warnings, "inputs failed a tick, so a host would reject them: "+d.players.rejection.Error())
	}
	return r
}
