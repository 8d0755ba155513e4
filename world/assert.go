package world

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/panics"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Assertion is something that must be true at the end of every tick. Make one with [AssertSQL] or [AssertGo].
type Assertion struct {
	name string
	sql  string
	run  func(*View) error
}

// AssertSQL demands that read-only queries return no row.
func AssertSQL(name, sql string) Assertion { return Assertion{name: name, sql: sql} }

// AssertGo demands that a function returns no error.
func AssertGo(name string, check func(*View) error) Assertion {
	return Assertion{name: name, run: check}
}

// assertion is an Assertion made ready for one world.
type assertion struct {
	Assertion
	script *store.Script
	// since words when it began to fail, if it failed on the tick failedOn.
	since    string
	failedOn int64
}

func (a *assertion) section() string { return assertName + " " + a.name }

func (w *World) checkAssertions() error {
	reader := scope{w: w, readOnly: true}
	for _, a := range w.assertions {
		if err := reader.check(a.script, ""); err != nil {
			return w.blame(a.section(), err)
		}
	}
	return nil
}

// Assert tries the game's assertions, right after a tick. The first that fails is an [*Error] that wraps [ErrAssertion].
// That shows the rows and, if the world's [History] has the tick before, names the system since which it has failed.
func (w *World) Assert(ctx context.Context) error {
	for i := range w.assertions {
		a := &w.assertions[i]
		var failure error
		err := w.bounded(ctx, w.newView(), func(v *View) error {
			failure = a.try(v)
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		if failure == nil {
			continue
		}
		if a.failedOn == 0 || a.failedOn < w.tick-1 {
			a.since = w.findStartOfFailure(ctx, i)
		}
		a.failedOn = w.tick
		return w.inTick(w.blame(a.section(), fmt.Errorf("%w%s: %w", ErrAssertion, a.since, failure)), w.tick)
	}
	return nil
}

func (a *assertion) try(v *View) error {
	if a.run != nil {
		return panics.Catch(func() error { return a.run(v) })
	}
	return v.run(a.script, nil, &v.w.rows, func(st *store.Statement) error {
		if v.w.rows.Len() == 0 {
			return nil
		}
		return errors.New(showRows(st.Columns, &v.w.rows, 0))
	})
}

// findStartOfFailure runs the last tick again on a copy, and tries an assertion after each system.
// So one that holds costs a tick only its own queries. The result is empty if it cannot tell.
func (w *World) findStartOfFailure(ctx context.Context, index int) (since string) {
	before := w.History().Freeze(w.tick - 1)
	if before == nil {
		return ""
	}
	limits := w.limits
	limits.TickSteps += int64(len(w.systems)+len(w.lastInputs)+1) * min(limits.QuerySteps, limits.TickSteps)
	limits.TickTime = limits.restore().Time
	again, err := before.Restore(ctx, w.game, Options{Limits: limits})
	if err != nil {
		return ""
	}
	defer again.Close()
	look := func(moment string) {
		v := again.newView()
		defer v.expire()
		v.Tick = w.tick
		if again.assertions[index].try(v) == nil {
			since = ""
		} else if since == "" {
			since = " since " + moment
		}
	}
	_ = again.View(ctx, func(*View) error {
		look("before this tick began")
		return nil
	})
	again.Probe.AfterInputs = func() { look(fmt.Sprint("the time and the inputs of tick ", w.tick)) }
	again.Probe.AfterSystem = func(system string) { look(fmt.Sprintf("system %q of tick %d", system, w.tick)) }
	if again.Step(ctx, w.lastInputs...) != nil {
		return ""
	}
	return since
}
