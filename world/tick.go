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
	err := w.store.Transact(ctx, w.limits.tick(), func() error { return w.runTick(tick, inputs) })
	if err != nil {
		placed := w.placed(err, "")
		placed.Tick = tick
		return placed
	}
	w.tick = tick
	w.hasInputRows = len(inputs) > 0
	w.store.Remember(tick)
	return nil
}

// Try reports whether [World.Step] would fail, and leaves the world as it was.
func (w *World) Try(ctx context.Context, inputs ...Input) error {
	return w.store.Try(false, func() error { return w.Step(ctx, inputs...) })
}

// TryBriefly is [World.Try] within a fraction of the limits, though never less than
// a few times what the last tick took. It finds an input that runs away without waiting for it.
func (w *World) TryBriefly(ctx context.Context, inputs ...Input) error {
	return w.store.Try(true, func() error { return w.Step(ctx, inputs...) })
}

// placed returns the Error within err. If there is none, it makes one that blames the given system.
func (w *World) placed(err error, system string) *Error {
	known, ok := errors.AsType[*Error](err)
	if !ok {
		known, _ = errors.AsType[*Error](w.blame(system, err))
	}
	return known
}

func (w *World) runTick(tick int64, inputs []Input) error {
	if err := w.writeTime(tick, 1); err != nil {
		return err
	}
	if w.hasInputRows {
		w.enterSystem(inputName, tick, 1, nil) // a game's triggers can fire here too, through a foreign key
		if err := w.store.Exec(w.store.CachedOwn("DELETE FROM input"), nil); err != nil {
			return err
		}
	}
	var late []Input
	if len(inputs) > 0 {
		var err error
		w.enterSystem(inputName, tick, 1, nil)
		late, err = w.applyInputs(inputs)
		if err != nil {
			return err
		}
	}
	if err := w.runSystems(tick, inputs); err != nil {
		return err
	}
	for _, release := range late {
		if err := w.applyInput(release); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) runSystems(tick int64, inputs []Input) error {
	for i := range inputs {
		if s := w.onAction[inputs[i].Action]; s != nil && inputs[i].isRow() {
			if err := w.runSystem(s, tick, inputs, i); err != nil {
				return err
			}
		}
	}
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
		if err := w.runSystem(s, tick, inputs, 0); err != nil {
			return err
		}
	}
	if every != 1 {
		return w.writeTime(tick, 1)
	}
	return nil
}

// runSystem runs a system; an On system for the input at the given index.
func (w *World) runSystem(s *system, tick int64, inputs []Input, index int) error {
	if err := w.probeBefore(s.name); err != nil {
		return err
	}
	start := time.Now()
	c := w.enterSystem(s.name, tick, s.every, inputs)
	var err error
	if s.run != nil {
		c.schedule = s.schedule
		err = c.call(s.name, s.run)
	} else {
		if s.action != "" {
			c.named = inputs[index].param
			w.store.Conn.SkipDraws(uint64(index) << 32) // so that each input gets its own random()
		}
		err = w.blame(s.name, c.run(s.script, nil, nil, nil))
	}
	*s.cost += time.Since(start)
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
	stream := sqlite.NewStream(w.store.Seed, tick, name)
	w.store.Conn.Enter(sqlite.Scope{Stream: stream, Tick: tick, Every: every, Hz: w.game.Hz})
	return stream
}

func (w *World) writeTime(tick int64, every int) error {
	delta, uptime := clock.Seconds(int64(every), w.game.Hz), clock.Seconds(tick, w.game.Hz)
	return w.store.Exec(w.setTime, w.args.Reset().Add(sqlite.IntCell(tick), sqlite.FloatCell(delta), sqlite.FloatCell(uptime)))
}
