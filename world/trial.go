package world

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickbase/tickbase/world/internal/store"
)

// Trial is what [World.Try] found.
type Trial struct {
	// Faults are the inputs whose own work failed; [Error.Input] gives the place of each.
	// If there are any, the rest of the tick was not tried: try again without them.
	Faults []*Error
	// Err is why the tick failed, if no one input is known to be the cause.
	Err error
	// Load is the share of its steps or its time that a tick which ran has used, whichever is more.
	Load float64
}

// Try finds out whether [World.Step] would fail, and leaves the world as it was. It goes on past an input
// that fails, where it can, so one trial finds many. Share, from 0 to 1, is how much of the limits on steps
// and time it may use: a small one finds what runs away without waiting for it.
func (w *World) Try(ctx context.Context, share float64, inputs ...Input) Trial {
	run := &tickRun{tick: w.tick + 1, inputs: inputs, failed: make([]bool, len(inputs))}
	whole := w.limits.tick()
	budget := whole.Share(share)
	var trial Trial
	work := func() error {
		start := time.Now()
		err := w.runTick(run)
		steps := budget.Steps - w.store.Conn.StepsLeft()
		took := time.Since(start)
		trial.Load = max(float64(steps)/float64(whole.Steps), float64(took)/float64(whole.Time))
		if err == nil && took > budget.Time { // the watchdog looks only now and then, and may catch the real tick
			return budget.TimeIsUp()
		}
		return err
	}
	err := w.store.Try(func() error { return w.store.Transact(ctx, budget, work) })
	trial.Faults = run.faults
	if err == nil {
		return trial
	}
	failure := w.inTick(err, run.tick)
	if _, known := failure.Input(); known {
		trial.Faults = append(trial.Faults, failure)
	} else if len(trial.Faults) == 0 {
		trial.Err = failure
	}
	return trial
}

// forInput does one input's own work, which is that of handler, if it is not nil.
// It blames a failure on that input and, in a trial, goes on without it if it can.
func (w *World) forInput(run *tickRun, place int, handler *store.Script, work func() error) error {
	var blamed, undone bool
	alone := func() (err error) {
		blamed, err = w.store.Alone(work)
		blamed = blamed && err != nil
		return err
	}
	var err error
	if in := run.inputs[place]; run.failed != nil && in.Kind != Join && in.Kind != Leave && in.Kind != Release {
		undone, err = w.store.Attempt(alone)
	} else {
		err = alone() // what follows depends on a join, a leave or a release, so no run goes on without one
	}
	if err == nil {
		return w.store.Stopped() // the inputs so far may be too much together
	}
	cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if !blamed || seesOtherInputs(run.inputs, place, handler) || cancelled {
		return err
	}
	fault := w.inTick(err, run.tick)
	fault.input = place + 1
	if !undone {
		return fault
	}
	run.failed[place] = true
	run.faults = append(run.faults, fault)
	return nil
}

// seesOtherInputs reports whether a handler may have failed because of inputs that come later, or have failed
// themselves: all are in the built-in tables before any handler runs.
func seesOtherInputs(inputs []Input, place int, handler *store.Script) bool {
	reads := func(table string) bool {
		return slices.ContainsFunc(handler.Statements, func(st *store.Statement) bool { return slices.Contains(st.Reads, table) })
	}
	isPress := func(in Input) bool { return in.Kind == Press }
	othersPress := func() bool {
		return slices.ContainsFunc(inputs[:place], isPress) || slices.ContainsFunc(inputs[place+1:], isPress)
	}
	return handler != nil && (reads("input") || reads("held") && othersPress())
}
