package checker

import (
	"context"
	"errors"

	"github.com/tickbase/tickbase/world"
)

// step is one tick of the reference run. Its fields are exported for the fresh process.
type step struct {
	Inputs []world.Input
	// SystemHashes holds the hash after each system.
	SystemHashes []uint64
	Hash         uint64
}

// finding is where another run first differed from the reference.
type finding struct {
	Tick   int64
	System string
	// Tables are those that the system wrote.
	Tables []string
	// Snapshot is the run's world after the tick, unless the tick ended in a Failure.
	Snapshot []byte
	Failure  string
}

// traced runs a tick and calls after at the end of each system, when the world's hash is up to date.
func traced(ctx context.Context, w *world.World, inputs []world.Input, after func(system string)) error {
	w.Probe.AfterSystem = after
	defer func() { w.Probe.AfterSystem = nil }()
	return w.Step(ctx, inputs...)
}

// repeat runs a tick of the reference on another world. It returns nil if the two agree.
func repeat(ctx context.Context, w *world.World, want step) *finding {
	found := finding{Tick: w.Tick() + 1}
	systemsRun := 0
	before := w.TableHashes()
	err := traced(ctx, w, want.Inputs, func(system string) {
		if found.System != "" {
			return
		}
		tables := w.TableHashes()
		if systemsRun >= len(want.SystemHashes) || w.Hash() != want.SystemHashes[systemsRun] {
			found.System = system
			found.Tables = before.Differing(tables)
		}
		systemsRun++
		before = tables
	})
	if fault, ok := errors.AsType[*world.Error](err); ok {
		found.Failure = fault.Error()
		if found.System == "" {
			found.System = fault.System
		}
		return &found
	}
	if w.Hash() == want.Hash {
		return nil
	}
	found.Snapshot = w.Snapshot()
	return &found
}

// stretch is some ticks of the reference, short enough for its history to hold them all.
type stretch struct {
	Seed   uint64
	Limits world.Limits
	// First is the tick before the steps, with its hash and its world. Start is nil for tick 0.
	First int64
	Hash  uint64
	Start []byte
	Steps []step
}

// open makes a world at the start of the stretch, with fresh systems.
func (s *stretch) open(ctx context.Context, newGame func() world.Game) (w *world.World, found *finding, err error) {
	opts := world.Options{Seed: s.Seed, Limits: s.Limits}
	if s.Start == nil {
		w, err = world.New(ctx, newGame(), opts)
	} else {
		w, err = world.Restore(ctx, newGame(), s.Start, opts)
	}
	if err != nil {
		return nil, nil, err
	}
	w.Probe.Workers = 1
	if w.Hash() != s.Hash {
		found = &finding{Tick: s.First, System: "@setup", Snapshot: w.Snapshot()}
	}
	return w, found, nil
}
