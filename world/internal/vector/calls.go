package vector

import (
	"math"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Evaluating the functions for a batch.

// maxTurns is as in tick.c.
const maxTurns = 1_000_000_000

func (w *worker) abs(n *node) batch {
	a := w.evaluate(n.args[0])
	if a.form == reals {
		out := w.room(n, reals)
		for i, x := range a.floats() {
			out.floats()[i] = math.Abs(x)
			if x == 0 { // SQLite keeps the sign of -0.0
				out.floats()[i] = x
			}
		}
		return out
	}
	return w.each(n, func(i int) value {
		v := a.at(i)
		if v == integer(math.MinInt64) {
			w.stepAside("abs() overflows")
		}
		if v.float() < 0 {
			return subtract(integer(0), v)
		}
		return v
	})
}

func (w *worker) maths(n *node) batch {
	f := n.maths
	if f.keepsIntegers && !n.args[0].real {
		a := w.evaluate(n.args[0])
		return w.each(n, func(i int) value {
			if v := a.at(i); v.whole {
				return v
			}
			return float(f.one(a.at(i).float()))
		})
	}
	out := w.room(n, reals)
	results, xs := out.floats(), w.floats(n.args[0])
	if len(n.args) == 1 {
		for i, x := range xs {
			results[i] = x
			if !math.IsNaN(x) {
				results[i] = f.one(x)
			}
		}
		return out
	}
	for i, y := range w.floats(n.args[1]) {
		results[i] = math.NaN()
		if !math.IsNaN(xs[i]) && !math.IsNaN(y) {
			results[i] = f.two(xs[i], y)
		}
	}
	return out
}

func (w *worker) rand(n *node) batch {
	out := w.room(n, reals)
	streams := columns.As[sqlite.Stream](out.bits)
	for i := range streams {
		streams[i] = w.scope.Stream
	}
	for _, key := range n.args {
		if text, isText := w.text(key); isText {
			for i, s := range streams {
				streams[i] = s.Bytes(w.cells[key.scalar].Kind, text)
			}
			continue
		}
		keys := w.evaluate(key)
		for i, s := range streams {
			if v := keys.at(i); v.whole {
				streams[i] = s.Int(v.integer())
			} else {
				streams[i] = s.Float(v.float())
			}
		}
	}
	for i, s := range streams {
		out.bits[i] = math.Float64bits(s.Unit())
	}
	return out
}

func (w *worker) turn(n *node) batch {
	counts := w.evaluate(n.args[0])
	var ids batch
	if n.kind == kindTurn {
		ids = w.evaluate(n.args[1])
	}
	every, hz := int64(w.scope.Every), float64(w.scope.Hz)
	if count := counts.at(0).integer(); n.args[0].kind == kindScalar && ids.form == integers && count >= 1 && count <= maxTurns {
		if out := w.room(n, integers); markTurns(out.integers(), ids.integers(), count, w.scope.Tick/every%count) {
			return out
		}
	}
	var lastCount, due int64
	return w.each(n, func(i int) value {
		count := counts.at(i).integer()
		switch {
		case count < 1 || count > maxTurns:
			w.stepAside("a number of turns is out of range")
			return null
		case n.kind == kindTurnDt:
			return float(float64(count*every) / hz)
		case ids.at(i).isNull():
			return null
		case count != lastCount:
			lastCount, due = count, w.scope.Tick/every%count
		}
		group := ids.at(i).integer() % count
		return boolean(group == due || group+count == due)
	})
}
