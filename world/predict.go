package world

// Running ticks ahead, to draw them and take them back.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/store"
)

// predictedTick bounds one predicted tick. It is small, since an input that the host will reject as a runaway runs here first.
var predictedTick = store.Budget{Steps: 5e6, Time: 100 * time.Millisecond}

var (
	errUnforeseeable = guard.Refuse("changing the schema in a predicted tick", "drawing could not follow it")
	errInputsFailed  = errors.New("some inputs have failed")
	errPredictionEnd = errors.New("the prediction is over")
)

// Prediction is a world that runs ahead of its log. A session makes one; a game needs only [Game.Predict].
type Prediction struct {
	local *Local
	w     *World
	// from is the world's real tick, and hadInputRows its real hasInputRows.
	from         int64
	hadInputRows bool
	// ran has the inputs of each tick so far, and ownRows counts the taps and presses that the peer's own player gave them.
	ran     [][]Input
	ownRows int
	// broken is why the prediction is of no more use.
	broken error
}

// Predict lets a function run ticks and look at them, and then leaves the world and the database local as they were.
// Those ticks print nothing, and count toward no cost. Meanwhile, use the world only through the Prediction.
func (l *Local) Predict(ctx context.Context, w *World, look func(*Prediction)) error {
	if err := l.prepare(ctx, w); err != nil { // or a predicted world could leave its mark on local
		return err
	}
	p := &Prediction{local: l, w: w, from: w.tick, hadInputRows: w.hasInputRows}
	w.predicting = true
	defer func() {
		w.predicting, p.broken = false, errPredictionEnd
		p.rewind()
	}()
	return w.store.Suppose(func() { look(p) })
}

func (p *Prediction) rewind() { p.w.tick, p.w.hasInputRows = p.from, p.hadInputRows }

// Tick is the number of the last tick that ran.
func (p *Prediction) Tick() int64 { return p.w.tick }

// Step runs the next tick. It goes on without inputs that fail, since the host will reject those.
// After an error the prediction stands at the tick before.
func (p *Prediction) Step(ctx context.Context, inputs ...Input) error {
	failed, err := p.try(ctx, inputs)
	if err != nil && slices.ContainsFunc(inputs, Input.isRow) {
		_, err = p.try(ctx, withoutFailed(inputs, failed))
	}
	if err != nil {
		return p.w.inTick(err, p.w.tick+1)
	}
	for _, in := range inputs {
		if in.isRow() && in.Player == p.local.Player {
			p.ownRows++
		}
	}
	return nil
}

// withoutFailed leaves out all taps and presses, if it is not known which have failed.
func withoutFailed(inputs []Input, failed []bool) (kept []Input) {
	known := slices.Contains(failed, true)
	for place, in := range inputs {
		if !failed[place] && (known || !in.isRow()) {
			kept = append(kept, in)
		}
	}
	return kept
}

// try runs a tick, or else leaves no trace of it.
func (p *Prediction) try(ctx context.Context, inputs []Input) (failed []bool, err error) {
	run := &tickRun{tick: p.w.tick + 1, inputs: inputs, failed: make([]bool, len(inputs))}
	if err := p.usable(); err != nil {
		return run.failed, err
	}
	undone, err := p.w.store.Attempt(func() error { return p.run(ctx, run) })
	if err == nil {
		p.ran = append(p.ran, inputs)
	} else if !undone {
		p.broken = p.startOver(ctx)
	}
	return run.failed, err
}

func (p *Prediction) usable() error {
	if p.broken == nil && !p.w.store.Conn.InTransaction() { // a tick would then commit
		p.broken = errPredictionEnd
	}
	return p.broken
}

func (p *Prediction) run(ctx context.Context, run *tickRun) error {
	w := p.w
	err := w.store.Bounded(ctx, predictedTick, func() error { return w.runTick(run) })
	if len(run.faults) > 0 {
		return errInputsFailed
	}
	if err := cmp.Or(err, w.store.CheckDeferredKeys()); err != nil {
		return err
	}
	w.tick, w.hasInputRows = run.tick, len(run.inputs) > 0
	return nil
}

// startOver runs the ticks so far again, after a failure that has taken them all back, as ROLLBACK does.
func (p *Prediction) startOver(ctx context.Context) error {
	p.rewind()
	if err := p.w.store.StartOver(); err != nil {
		return err
	}
	for _, inputs := range p.ran {
		if err := p.run(ctx, &tickRun{tick: p.w.tick + 1, inputs: inputs}); err != nil {
			return err
		}
	}
	return nil
}

// View is [Local.View], of the world as it is predicted. The table pending lacks the inputs that have run in it.
func (p *Prediction) View(ctx context.Context, read func(*View) error) error {
	l, w := p.local, p.w
	if err := p.usable(); err != nil {
		return err
	}
	if err := w.store.Flush(); err != nil { // local reads the world's image, and not its connection's cache
		return err
	}
	return l.db.InLocalTransaction(func() error {
		return l.View(ctx, w, func(v *View) error {
			if p.ownRows == 0 {
				return read(v)
			}
			const applied = "DELETE FROM local.pending WHERE rowid IN (SELECT rowid FROM local.pending ORDER BY rowid LIMIT ?)"
			if err := l.own(applied, []any{p.ownRows}, nil); err != nil {
				return err
			}
			return read(v)
		})
	})
}
