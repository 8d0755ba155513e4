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
	// ownRows counts the taps and presses of the peer's own player in the ticks so far.
	ownRows int
	over    bool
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
		w.predicting = false
		p.end()
	}()
	return w.store.Suppose(func() { look(p) })
}

func (p *Prediction) end() {
	p.w.tick, p.w.hasInputRows = p.from, p.hadInputRows
	p.ownRows, p.over = 0, true
}

// Tick is the number of the last tick that ran.
func (p *Prediction) Tick() int64 { return p.w.tick }

// Step runs the next tick. It goes on without inputs that fail, since the host will reject those.
// After an error the prediction stands at the tick before or, if that could not be kept, at the real one.
func (p *Prediction) Step(ctx context.Context, inputs ...Input) error {
	failed, err := p.try(ctx, inputs)
	kept := inputs
	if err != nil && slices.ContainsFunc(inputs, Input.isRow) {
		kept = withoutFailed(inputs, failed)
		_, err = p.try(ctx, kept)
	}
	if err != nil {
		return p.w.inTick(err, p.w.tick+1)
	}
	p.w.tick++
	p.w.hasInputRows = len(kept) > 0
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
	w := p.w
	run := &tickRun{tick: w.tick + 1, inputs: inputs, failed: make([]bool, len(inputs))}
	if p.over || !w.store.Conn.InTransaction() { // outside a transaction, the tick would commit
		p.end()
		return run.failed, errPredictionEnd
	}
	undone, err := w.store.Attempt(func() error {
		err := w.store.Bounded(ctx, predictedTick, func() error { return w.runTick(run) })
		if len(run.faults) > 0 {
			return errInputsFailed
		}
		return cmp.Or(err, w.store.CheckDeferredKeys())
	})
	if err != nil && !undone {
		p.end()
		err = errors.Join(err, w.store.Undo())
	}
	return run.failed, err
}

// View is [Local.View], of the world as it is predicted. The inputs that have run in it are no longer pending.
func (p *Prediction) View(ctx context.Context, read func(*View) error) error {
	l, w := p.local, p.w
	if p.over {
		return l.View(ctx, w, read)
	}
	if err := w.store.Flush(); err != nil { // local reads the world's image, and not its connection's cache
		return err
	}
	return l.db.SupposeLocal(func() error {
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
