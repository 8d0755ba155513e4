package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/world"
)

const (
	// A stretch ends once the reference's history is this long, well within what it may keep.
	stretchBytes = 128 << 20
	stretchTicks = 20_000
	historyBytes = 1 << 30
	// passes counts the reference, the variants, the fresh processes and the reversed rows.
	passes = 7
)

type determinism struct {
	opts     Options
	newGame  func() world.Game
	process  Process
	ref      *world.World
	players  *players
	variants []*variant
	// unordered are the systems known to depend on row order.
	unordered []string
	done      int64
}

// Run plays a game once, noting the hash after every system, and then holds
// other runs of the same inputs against that. An error is a game that does not run at all.
func Run(ctx context.Context, newGame func() world.Game, process Process, opts Options) (Report, error) {
	ref, err := world.New(ctx, newGame(), world.Options{Seed: opts.Seed, Limits: opts.Limits})
	if err != nil {
		return Report{}, err
	}
	defer ref.Close()
	opts = opts.withDefaults(ref.Game())
	d := &determinism{opts: opts, newGame: newGame, process: process, ref: ref, players: newPlayers(ref, opts), variants: variants(newGame, opts.Seed)}
	for _, v := range d.variants {
		defer v.close()
	}
	ref.Probe.Workers = 1
	warnings := ref.Lint()
	for ref.Tick() < opts.Ticks {
		s, err := d.record(ctx)
		if err != nil {
			return Report{}, err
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
	return d.success(warnings), nil
}

func (d *determinism) ticked() {
	d.done++
	d.opts.Progress(min(d.done, passes*d.opts.Ticks), passes*d.opts.Ticks)
}

// record runs the reference on by one stretch.
func (d *determinism) record(ctx context.Context) (*stretch, error) {
	ref := d.ref
	ref.History().Keep(historyBytes)
	s := &stretch{Seed: d.opts.Seed, Limits: d.opts.Limits, First: ref.Tick(), Hash: ref.Hash()}
	if s.First > 0 {
		s.Start = ref.Snapshot()
	}
	for ref.Tick() < d.opts.Ticks && len(s.Steps) < stretchTicks && ref.History().Bytes() < stretchBytes {
		var next step
		inputs, err := d.players.next(ctx)
		if err == nil {
			next.Inputs, err = d.players.step(ctx, inputs, func(inputs []world.Input) error {
				next.Marks = nil
				return traced(ctx, ref, inputs, func(string) { next.Marks = append(next.Marks, ref.Hash()) })
			})
		}
		if err != nil {
			return nil, err
		}
		next.Hash = ref.Hash()
		s.Steps = append(s.Steps, next)
		d.ticked()
	}
	return s, nil
}

// from is the part of a stretch from one index to another.
func (d *determinism) from(s *stretch, start, end int) *stretch {
	part := *s
	if part.Steps = s.Steps[start:end]; start > 0 {
		part.First, part.Hash = s.First+int64(start), s.Steps[start-1].Hash
		part.Start = d.ref.History().Snapshot(part.First)
	}
	return &part
}

func (d *determinism) compare(ctx context.Context, s *stretch) (*variant, *finding, error) {
	laterAt := time.Now().Add(wallClockGap)
	for _, v := range d.variants {
		if v.late {
			time.Sleep(time.Until(laterAt))
		}
		found, err := v.run(ctx, s, d.newGame, d.ticked)
		if found != nil && s.First == 0 && v.before != nil && !v.late {
			// The wall clock may just have moved on. If so, a plain run differs now too.
			control := variants(d.newGame, s.Seed)[0]
			again, _ := control.run(ctx, s, d.newGame, func() {})
			if control.close(); again != nil {
				return control, again, nil
			}
		}
		if found != nil || err != nil {
			return v, found, err
		}
	}
	// Several processes, each from a snapshot: only they start with cold package variables in mid-game.
	const processes = 3
	fresh := &variant{name: "a fresh process", cause: "the system keeps a cache in a package variable, or reads something of its process or machine; keep state in a table and caches in world.Derive"}
	for i := range processes {
		part := d.from(s, i*len(s.Steps)/processes, (i+1)*len(s.Steps)/processes)
		if found, err := d.process.run(ctx, part); found != nil || err != nil {
			return fresh, found, err
		}
		d.done += int64(len(part.Steps))
	}
	return nil, nil, nil
}

// findUnordered reverses every scan that has no ORDER BY. Each system that then
// differs is noted, and run forward from there on, so that later ones show too.
func (d *determinism) findUnordered(ctx context.Context, s *stretch) error {
	for start := 0; start < len(s.Steps); {
		reversed := &variant{before: d.reversing}
		found, err := reversed.run(ctx, d.from(s, start, len(s.Steps)), d.newGame, d.ticked)
		if reversed.close(); found == nil || err != nil || slices.Contains(d.unordered, found.System) {
			return err
		}
		d.unordered, start = append(d.unordered, found.System), max(int(found.Tick-s.First)-1, 0)
	}
	return nil
}

func (d *determinism) reversing(_ context.Context, v *variant, _ *stretch) error {
	v.w.Probe.Reversed = func(system string) bool { return !slices.Contains(d.unordered, system) }
	return nil
}

func (d *determinism) failure(ctx context.Context, v *variant, found *finding) Report {
	r := Report{Tick: found.Tick, Hash: event.Hash(d.ref.Hash()), System: found.System, Cause: v.cause, Sides: [2]string{"the first run", "the other"}}
	r.Message = fmt.Sprintf("on tick %d, system %q gives another result in %s", found.Tick, found.System, v.name)
	if found.Failure != "" {
		r.Message += ": " + found.Failure
		return r
	}
	if want := d.ref.History().Snapshot(found.Tick); want != nil {
		var err error
		if r.Difference, err = diff.Snapshots(ctx, want, found.Snapshot, d.opts.Limits, found.Tables...); err != nil {
			r.Warnings = append(r.Warnings, "the worlds could not be compared: "+err.Error())
		}
	}
	return r
}

func (d *determinism) success(warnings []string) Report {
	r := Report{OK: true, Warnings: warnings, Tick: d.ref.Tick(), Hash: event.Hash(d.ref.Hash())}
	r.Message = d.ref.Game().Name + " is the same in a second run, after restores, on many cores, at other speeds and in fresh processes"
	for _, system := range d.unordered {
		r.Warnings = append(r.Warnings, fmt.Sprintf("system %q depends on a row order that its SQL leaves open; peers agree, but a new index or SQLite version may change the game: add ORDER BY", system))
	}
	if d.players.rejection != nil {
		r.Warnings = append(r.Warnings, "inputs failed a tick, so a host would reject them: "+d.players.rejection.Error())
	}
	return r
}
