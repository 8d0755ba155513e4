package outline

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/bounds"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// computed is an instruction that gives a value.
type computed interface {
	ssa.Instruction
	ssa.Value
}

func (w *writer) conversion(v computed, from ssa.Value) {
	switch {
	case code.MayBe(v.Type(), types.IsFloat):
		// It rounds, so no product gets through.
	case code.MayBe(v.Type(), types.IsInteger) && code.MayBe(from.Type(), types.IsFloat):
		if !bounds.Fits(from, v.Block(), v.Type()) {
			w.emit(Step{Op: UnboundedConversion, Name: types.TypeString(v.Type(), (*types.Package).Name)})
		}
	default:
		w.define(v, Step{Op: Copy, From: w.all(from)})
	}
}

func (w *writer) arithmetic(v *ssa.BinOp) {
	if code.MayBe(v.Type(), types.IsComplex) && (v.Op == token.MUL || v.Op == token.QUO) {
		w.emit(Step{Op: ComplexProduct})
	}
	if !code.MayBe(v.Type(), types.IsFloat) {
		return
	}
	x, y := constantSize(v.X), constantSize(v.Y)
	switch {
	case v.Op == token.ADD || v.Op == token.SUB:
		w.emit(Step{Op: Sum, From: w.all(v.X, v.Y)})
	case y == 1 || x == 1 && v.Op == token.MUL: // the compiler drops the operation
		w.define(v, Step{Op: Copy, From: w.all(v.X, v.Y)})
	case v.Op == token.MUL && !scalesExactly(x) && !scalesExactly(y):
		w.define(v, Step{Op: Product})
	}
}

// constantSize is a constant without its sign, or NaN for any other value.
func constantSize(v ssa.Value) float64 {
	fixed, ok := v.(*ssa.Const)
	if !ok || fixed.Value == nil || fixed.Value.Kind() == constant.Complex {
		return math.NaN()
	}
	return math.Abs(fixed.Float64())
}

// scalesExactly tells whether a factor is zero or a power of two, so that its product needs no rounding.
func scalesExactly(factor float64) bool {
	fraction, _ := math.Frexp(factor)
	return fraction == 0 || fraction == 0.5
}
