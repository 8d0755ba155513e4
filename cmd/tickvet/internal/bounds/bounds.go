// Package bounds tells whether a float is visibly within the range of the integer that it is converted to.
// Beyond that range, and for NaN, each kind of CPU gives its own result.
package bounds

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// Fits tells whether x, as it is in a block, converts to an integer type alike on every CPU.
func Fits(x ssa.Value, at *ssa.BasicBlock, integer types.Type) bool {
	got := newReader(nil, 0).valueIn(x, at).through(math.Trunc)
	room := capacity(integer)
	return !got.nan && got.low >= room.low && got.high <= room.high
}

var sizes = types.SizesFor("gc", "amd64")

// capacity is what an integer type holds. For a type parameter, it is what all of its integer types hold.
func capacity(integer types.Type) interval {
	room := anything
	for _, t := range code.Underlying(integer) {
		if !code.MayBe(t, types.IsInteger) {
			continue
		}
		count := math.Ldexp(1, 8*int(sizes.Sizeof(t)))
		low := -count / 2
		if code.MayBe(t, types.IsUnsigned) {
			low = 0
		}
		room = between(max(room.low, low), min(room.high, math.Floor(below(low+count))))
	}
	return room
}

// unknown is a number of which only the type is known. A game's integers are counts and scores, so they are taken to
// fit in 32 bits. Otherwise int(float64(health) * 1.5) would be a fault.
func unknown(t types.Type) interval {
	if code.MayBe(t, types.IsFloat) || !code.MayBe(t, types.IsInteger) {
		return anything
	}
	room := capacity(t)
	return between(max(room.low, math.MinInt32), min(room.high, math.MaxInt32))
}

// reader works out intervals within one call of a function.
type reader struct {
	arguments map[*ssa.Parameter]interval
	depth     int
	values    map[ssa.Value]interval
	memory    map[addressIn]interval
}

func newReader(arguments map[*ssa.Parameter]interval, depth int) *reader {
	return &reader{arguments: arguments, depth: depth, values: map[ssa.Value]interval{}, memory: map[addressIn]interval{}}
}

// value is what v may be where it is computed.
func (r *reader) value(v ssa.Value) interval {
	if known, ok := r.values[v]; ok {
		return known
	}
	r.values[v] = unknown(v.Type()) // what a loop finds when it comes back to v
	r.values[v] = r.compute(v)
	return r.values[v]
}

func (r *reader) compute(v ssa.Value) interval {
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value != nil && (v.Value.Kind() == constant.Int || v.Value.Kind() == constant.Float) {
			return between(v.Float64(), v.Float64())
		}
	case *ssa.Parameter:
		if argument, ok := r.arguments[v]; ok {
			return argument
		}
	case *ssa.ChangeType:
		return r.valueIn(v.X, v.Block())
	case *ssa.Convert:
		return converted(r.valueIn(v.X, v.Block()), v.Type())
	case *ssa.MultiConvert:
		return converted(r.valueIn(v.X, v.Block()), v.Type())
	case *ssa.Phi:
		all := nothing
		for i, edge := range v.Edges {
			from := v.Block().Preds[i]
			all = all.or(r.narrow(r.valueIn(edge, from), like(edge), from, v.Block()))
		}
		return all
	case *ssa.UnOp:
		switch v.Op {
		case token.SUB:
			return converted(r.valueIn(v.X, v.Block()).negated(), v.Type())
		case token.MUL:
			return r.storedBefore(v, v.X, unknown(v.Type()))
		}
	case *ssa.BinOp:
		return converted(r.arithmetic(v), v.Type())
	case *ssa.Call:
		return r.call(v)
	}
	return unknown(v.Type())
}

// converted is a number after it was put into a type, where an integer may wrap round.
func converted(x interval, to types.Type) interval {
	if code.MayBe(to, types.IsFloat) {
		return x
	}
	x = x.through(math.Trunc)
	if room := capacity(to); x.nan || x.low < room.low || x.high > room.high {
		return unknown(to)
	}
	return x
}

func (r *reader) arithmetic(v *ssa.BinOp) interval {
	x, y := r.valueIn(v.X, v.Block()), r.valueIn(v.Y, v.Block())
	switch v.Op {
	case token.ADD:
		return x.plus(y)
	case token.SUB:
		return x.plus(y.negated())
	case token.MUL:
		if code.Same(v.X, v.Y) {
			return x.abs().times(x.abs())
		}
		return x.times(y)
	case token.QUO:
		return x.over(y)
	case token.REM:
		return x.remainder(y)
	case token.AND:
		if y.low >= 0 {
			return between(0, y.high)
		}
	}
	return anything
}
