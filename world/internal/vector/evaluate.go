package vector

import (
	"math"
	"slices"

	"github.com/tickbase/tickbase/world/internal/columns"
)

type form int

const (
	reals    form = iota // floats, and NULLs
	integers             // with no NULL
	mixed
)

// batch is a node's value for each row.
type batch struct {
	form  form
	bits  []uint64
	whole []bool // if mixed
}

func (b *batch) at(i int) value {
	return value{bits: b.bits[i], whole: b.form == integers || b.form == mixed && b.whole[i]}
}

func (b *batch) floats() []float64 { return columns.As[float64](b.bits) }
func (b *batch) integers() []int64 { return columns.As[int64](b.bits) }

// register is a node's memory.
type register struct {
	result columns.Room
	// converted holds the result as floats, and as truths.
	converted columns.Room
	// filled is how much of both holds a scalar's value.
	filled int
}

// worker evaluates batches, on one goroutine.
type worker struct {
	*run
	cursor    *columns.Cursor
	registers []*register
	edited    columns.Room
	batchRows int
	changes   int
	err       error
}

func (w *worker) stepAside(why string) {
	if w.err == nil {
		w.err = Declined(why)
	}
}

// room is a node's own memory, as a batch.
func (w *worker) room(n *node, f form) batch {
	r := &w.registers[n.number].result
	return batch{form: f, bits: r.Bits[:w.cursor.Len()], whole: r.Flags[:w.cursor.Len()]}
}

// converted takes its memory only now, since most nodes need none.
func (w *worker) converted(n *node) *columns.Room {
	room := &w.registers[n.number].converted
	room.Fit(w.batchRows)
	return room
}

// each fills a node's batch value by value. That is the slow way, which is right for any values.
func (w *worker) each(n *node, at func(i int) value) batch {
	out, wholes := w.room(n, mixed), 0
	for i := range out.bits {
		v := at(i)
		out.bits[i], out.whole[i] = v.bits, v.whole
		wholes += int(oneIf(v.whole))
	}
	if wholes == 0 {
		out.form = reals
	} else if wholes == len(out.bits) {
		out.form = integers
	}
	return out
}

func (w *worker) evaluate(n *node) batch {
	switch n.kind {
	case kindScalar:
		return w.scalar(n)
	case kindColumn:
		return w.column(n)
	case kindID:
		out := w.room(n, integers)
		w.cursor.IDs(out.integers())
		return out
	case kindToReal:
		return batch{form: reals, bits: columns.As[uint64](w.floats(n.args[0]))}
	case kindIsNull:
		a := w.evaluate(n.args[0])
		return w.each(n, func(i int) value { return boolean(a.at(i).isNull()) })
	case kindChoice, kindIfNull:
		return w.choice(n, w.evaluate)
	case kindAbs:
		return w.abs(n)
	case kindMaths:
		return w.maths(n)
	case kindRand:
		return w.rand(n)
	case kindTurn, kindTurnDt:
		return w.turn(n)
	}
	return w.operation(n)
}

// floats is a node's values as floats. One that only picks among its arguments then need not tell 0 from 0.0.
func (w *worker) floats(n *node) []float64 {
	var b batch
	switch n.kind {
	case kindScalar:
		return columns.As[float64](w.converted(n).Bits[:len(w.scalar(n).bits)])
	case kindExtreme:
		b = w.onReals(n)
	case kindChoice, kindIfNull:
		b = w.choice(n, func(arg *node) batch { return batch{form: reals, bits: columns.As[uint64](w.floats(arg))} })
	default:
		b = w.evaluate(n)
	}
	return w.asFloats(n, b)
}

func (w *worker) asFloats(n *node, b batch) []float64 {
	if b.form == reals {
		return b.floats()
	}
	out := columns.As[float64](w.converted(n).Bits[:len(b.bits)])
	for i := range out {
		out[i] = b.at(i).float()
	}
	return out
}

func (w *worker) truths(n *node) []bool {
	b := w.evaluate(n)
	out := w.converted(n).Flags[:len(b.bits)]
	if b.form == integers {
		for i, bits := range b.bits {
			out[i] = bits != 0
		}
		return out
	}
	for i := range out {
		out[i] = b.at(i).isTrue()
	}
	return out
}

func (w *worker) scalar(n *node) batch {
	r, v := w.registers[n.number], w.scalars[n.scalar]
	for floats := w.converted(n).Bits; r.filled < w.cursor.Len(); r.filled++ {
		r.result.Bits[r.filled], floats[r.filled] = v.bits, math.Float64bits(v.float())
	}
	if v.whole {
		return w.room(n, integers)
	}
	return w.room(n, reals)
}

func (w *worker) column(n *node) batch {
	values := w.cursor.Read(n.table, n.column, &w.registers[n.number].result)
	switch {
	case n.column.Real:
		return batch{form: reals, bits: values.Bits}
	case !slices.Contains(values.Nulls, true):
		return batch{form: integers, bits: values.Bits}
	}
	return w.each(n, func(i int) value {
		if values.Nulls[i] {
			return null
		}
		return value{bits: values.Bits[i], whole: true}
	})
}

func (w *worker) onReals(n *node) batch {
	out := w.room(n, reals)
	n.operator.reals.combine(out.floats(), w.floats(n.args[0]), w.floats(n.args[1]))
	return out
}

func (w *worker) operation(n *node) batch {
	op := n.operator
	if n.real && op.reals != noKernel {
		return w.onReals(n)
	}
	out := w.room(n, integers)
	var a, b batch
	if left, right := n.args[0], n.args[1]; op.tests != nil && left.exact && right.exact && (left.real || right.real) {
		x, y := w.floats(left), w.floats(right)
		if op.tests(out.integers(), x, y) {
			return out
		}
		a, b = batch{form: reals, bits: columns.As[uint64](x)}, batch{form: reals, bits: columns.As[uint64](y)}
	} else {
		a, b = w.evaluate(left), w.evaluate(right)
	}
	if a.form == integers && b.form == integers && op.integers != nil && op.integers(out.integers(), a.integers(), b.integers()) {
		return out
	}
	return w.each(n, func(i int) value { return op.each(a.at(i), b.at(i)) })
}

// choice is iif or ifnull. Both sides are worked out for all rows.
func (w *worker) choice(n *node, evaluate func(*node) batch) batch {
	a, b := evaluate(n.args[len(n.args)-2]), evaluate(n.args[len(n.args)-1])
	first := w.converted(n).Flags[:len(a.bits)]
	if n.kind == kindChoice {
		first = w.truths(n.args[0])
	} else {
		for i := range first {
			first[i] = !a.at(i).isNull()
		}
	}
	if a.form != b.form || a.form == mixed {
		return w.each(n, func(i int) value {
			if first[i] {
				return a.at(i)
			}
			return b.at(i)
		})
	}
	out := w.room(n, a.form)
	for i, takesFirst := range first {
		chosen, other := b.bits[i], a.bits[i]
		if takesFirst {
			chosen = other
		}
		out.bits[i] = chosen
	}
	return out
}
