package bounds

import (
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/world/dmath"
)

// maxDepth is how many calls deep a result is followed.
const maxDepth = 4

func calleeOf(call *ssa.Call) code.Symbol {
	if callee := call.Call.StaticCallee(); callee != nil {
		if declared, ok := callee.Object().(*types.Func); ok {
			return code.SymbolOf(declared)
		}
	}
	return code.Symbol{}
}

func (r *reader) call(call *ssa.Call) interval {
	var args []interval
	for _, arg := range call.Call.Args {
		args = append(args, r.valueIn(arg, call.Block()))
	}
	result, known := anything, false
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		result, known = ofBuiltin(builtin.Name(), args)
	}
	switch callee := calleeOf(call); callee.Package {
	case "math", code.Dmath:
		result, known = ofMaths(callee.Name, args)
	case code.World, "math/rand", "math/rand/v2":
		result, known = fixed[callee.Local()]
	}
	if known {
		return result
	}
	return r.returned(call, args)
}

// returned reads a function of the same package, such as a game's own clamp.
func (r *reader) returned(call *ssa.Call, args []interval) interval {
	callee := call.Call.StaticCallee()
	if callee != nil && callee.Origin() != nil {
		callee = callee.Origin()
	}
	if callee == nil || callee.Blocks == nil || r.depth == maxDepth || !code.MayBe(call.Type(), types.IsNumeric) {
		return unknown(call.Type())
	}
	arguments := map[*ssa.Parameter]interval{}
	for i, parameter := range callee.Params {
		arguments[parameter] = args[i]
	}
	inner, all := newReader(arguments, r.depth+1), nothing
	for _, block := range callee.Blocks {
		if exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			all = all.or(inner.valueIn(exit.Results[0], block))
		}
	}
	return all
}

var (
	fraction = between(0, below(1))
	// A tick takes at least a millisecond, and no system waits for a day.
	step = between(0.001, 24*60*60)

	// fixed has the results that do not depend on the arguments.
	fixed = map[string]interval{
		"Ctx.Rand": fraction, "Rand.Float64": fraction, "Rand.Float32": fraction, "Float64": fraction, "Float32": fraction,
		"Ctx.Dt": step, "Turn.Dt": step,
		"Ctx.Uptime": between(0, math.MaxInt32), "Ctx.Tick": between(0, math.MaxInt32),
	}

	// rising has the functions that never fall, and have an answer for every number.
	rising = map[string]func(float64) float64{
		"Exp": math.Exp, "Atan": math.Atan, "Tanh": math.Tanh, "Degrees": dmath.Degrees, "Radians": dmath.Radians,
		"Floor": math.Floor, "Ceil": math.Ceil, "Trunc": math.Trunc, "Round": math.Round, "RoundToEven": math.RoundToEven,
	}
)

func ofBuiltin(name string, args []interval) (result interval, known bool) {
	switch name {
	case "len", "cap":
		return between(0, math.MaxInt32), true
	case "min":
		return fold(args, math.Min), true
	case "max":
		return fold(args, math.Max), true
	}
	return anything, false
}

func fold(args []interval, operation func(x, y float64) float64) interval {
	result := args[0]
	for _, arg := range args[1:] {
		result = result.combine(arg, operation)
	}
	return result
}

// ofMaths knows the functions of math and dmath.
func ofMaths(name string, args []interval) (result interval, known bool) {
	if function, ok := rising[name]; ok {
		return args[0].through(function), true
	}
	switch name {
	case "Min":
		return fold(args, math.Min), true
	case "Max":
		return fold(args, math.Max), true
	case "Abs":
		return args[0].abs(), true
	case "Sqrt":
		return args[0].root(), true
	case "Hypot":
		return args[0].abs().combine(args[1].abs(), math.Hypot), true
	case "Mod":
		return args[0].remainder(args[1]), true
	case "MulAdd", "FMA":
		return args[0].times(args[1]).plus(args[2]), true
	case "Sin", "Cos":
		return interval{low: -1, high: 1, nan: args[0].nan}, true
	case "Atan2":
		return interval{low: -math.Pi, high: math.Pi, nan: args[0].nan || args[1].nan}, true
	case "Asin", "Acos":
		return interval{low: -math.Pi, high: math.Pi, nan: args[0].nan || args[0].abs().high > 1}, true
	case "Copysign":
		return args[0].or(args[0].negated()), true
	case "Ln", "Log2", "Log10", "Log":
		return logarithm(name, args), true
	case "NaN":
		return interval{nan: true}, true
	}
	return anything, false
}

// logarithm knows that dmath.Log takes its base first, and that math.Log takes none.
func logarithm(name string, args []interval) interval {
	switch {
	case len(args) == 2:
		return args[1].ln().over(args[0].ln()).or(interval{nan: args[0].low <= 1})
	case name == "Log2":
		return args[0].ln().over(between(math.Ln2, math.Ln2))
	case name == "Log10":
		return args[0].ln().over(between(math.Ln10, math.Ln10))
	}
	return args[0].ln()
}
