package world

import (
	"context"
	"errors"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Step runs the next tick with the given inputs, in their order. If it fails,
// with an [*Error], the world is exactly as it was.
func (w *World) Step(ctx context.Context, inputs ...Input) error {
	tick := w.tick + 1
	err := w.transact(ctx, w.limits.tick(), func() error { return w.runTick(&tickRun{tick: tick, inputs: inputs}) })
	if err != nil {
		return w.inTick(err, tick)
	}
	w.tick = tick
	w.hasInputRows = len(inputs) > 0
	if len(w.assertions) > 0 {
		w.lastInputs = append(w.lastInputs[:0], inputs...)
	}
	w.store.Remember(tick)
	return nil
}

// tickRun is one run of a tick.
type tickRun struct {
	tick   int64
	inputs []Input
	// In a trial, failed marks the inputs that the run has gone on without, and faults says why.
	failed []bool
	faults []*Error
}

func (r *tickRun) without(place int) bool { return r.failed != nil && r.failed[place] }

// inTick returns the Error within err, with its tick.
func (w *World) inTick(err error, tick int64) *Error {
	placed := w.placed(err, "")
	placed.Tick = tick
	return placed
}

// placed returns the Error within err. If there is none, it makes one that blames the given system.
func (w *World) placed(err error, system string) *Error {
	known, ok := errors.AsType[*Error](err)
	if !ok {
		known, _ = errors.AsType[*Error](w.blame(system, err))
	}
	return known
}

func (w *World) runTick(run *tickRun) error {
	w.followProbe()
	if err := w.writeTime(run.tick, 1); err != nil {
		return err
	}
	if w.hasInputRows {
		w.enterSystem(inputName, run.tick, 1, nil) // a game's triggers can fire here too, through a foreign key
		if err := w.store.Exec(w.store.CachedOwn("DELETE FROM input"), nil); err != nil {
			return err
		}
	}
	late, err := w.applyInputs(run)
	if err != nil {
		return err
	}
	if err := w.probeInputs(); err != nil {
		return err
	}
	if err := w.runHandlers(run); err != nil {
		return err
	}
	if len(run.faults) > 0 {
		return nil // the other systems would see the rows of inputs that failed
	}
	if err := w.runSystems(run.tick, run.inputs); err != nil {
		return err
	}
	for _, place := range late {
		if err := w.applyInputAt(run, place); err != nil {
			return err
		}
	}
	return nil
}

// runHandlers runs the On system of each input.
func (w *World) runHandlers(run *tickRun) error {
	number := uint64(0) // the place that an input has once those that failed are gone
	for place := range run.inputs {
		in := &run.inputs[place]
		if s := w.onAction[in.Action]; s != nil && in.isRow() && !run.without(place) {
			handle := func() error { return w.runSystem(s, run.tick, run.inputs, in, number) }
			if err := w.forInput(run, place, s.script, handle); err != nil {
				return err
			}
		}
		if !run.without(place) {
			number++
		}
	}
	return nil
}

func (w *World) runSystems(tick int64, inputs []Input) error {
	every := 1
	for i := range w.systems {
		s := &w.systems[i]
		if s.action != "" || !s.schedule.Due(tick) {
			continue
		}
		if s.every != every {
			every = s.every
			if err := w.writeTime(tick, every); err != nil {
				return err
			}
		}
		if err := w.runSystem(s, tick, inputs, nil, 0); err != nil {
			return err
		}
	}
	if every != 1 {
		return w.writeTime(tick, 1)
	}
	return nil
}

// runSystem runs a system; an On system for one input, which has that number in its tick.
func (w *World) runSystem(s *system, tick int64, inputs []Input, in *Input, number uint64) error {
	if err := w.probeBefore(s.name); err != nil {
		return err
	}
	start := time.Now()
	c := w.enterSystem(s.name, tick, s.every, inputs)
	w.store.Use = &s.use
	var err error
	if s.run != nil {
		c.schedule = s.schedule
		err = c.call(s.name, s.run)
	} else {
		if s.action != "" {
			c.named = in.param
			w.store.Conn.SkipDraws(number << 32) // so that each input gets its own random()
		}
		err = w.blame(s.name, c.run(s.script, nil, nil, nil))
	}
	w.store.Use = nil
	if !w.predicting {
		*s.cost += time.Since(start)
	}
	if err != nil {
		return err
	}
	return w.probeAfter(s.name)
}

// enterSystem wipes what the connection remembers of earlier statements, which a restored peer would lack.
func (w *World) enterSystem(name string, tick int64, every int, inputs []Input) *Ctx {
	w.store.Conn.ForgetLastWrite()
	c := &Ctx{scope: scope{w: w, every: every, inTick: true}, tick: tick, inputs: inputs}
	c.stream = w.enter(name, tick, every)
	return c
}

// enter tells SQL's rand, random and turn who is running, and returns the same randomness for Go.
func (w *World) enter(name string, tick int64, every int) sqlite.Stream {
	w.printer.turnTo(w.store.Conn, name, tick)
	stream := sqlite.NewStream(w.store.Seed, tick, name)
	w.store.Conn.Enter(sqlite.Scope{Stream: stream, Tick: tick, Every: every, Hz: w.game.Hz})
	return stream
}

func (w *World) writeTime(tick int64, every int) error {
	delta, uptime := clock.Seconds(int64(every), w.game.Hz), clock.Seconds(tick, w.game.Hz)
	return w.store.Exec(w.setTime, w.args.Reset().Add(sqlite.IntCell(tick), sqlite.FloatCell(delta), sqlite.FloatCell(uptime)))
}
