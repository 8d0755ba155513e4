package vector

import (
	"math"

	"github.com/tickbase/tickbase/world/dmath"
)

// maths is a function of one float, of two, or of either. Package dmath gives the bits of SQL's.
type maths struct {
	one           func(x float64) float64
	two           func(x, y float64) float64
	keepsIntegers bool
}

var mathsFunctions = map[string]*maths{
	"sqrt": {one: dmath.Sqrt}, "hypot": {two: dmath.Hypot}, "mod": {two: dmath.Mod}, "round": {one: round},
	"floor": {one: dmath.Floor, keepsIntegers: true}, "trunc": {one: dmath.Trunc, keepsIntegers: true},
	"ceil": {one: dmath.Ceil, keepsIntegers: true}, "ceiling": {one: dmath.Ceil, keepsIntegers: true},
	"sin": {one: dmath.Sin}, "cos": {one: dmath.Cos}, "tan": {one: dmath.Tan},
	"asin": {one: dmath.Asin}, "acos": {one: dmath.Acos}, "atan": {one: dmath.Atan}, "atan2": {two: dmath.Atan2},
	"degrees": {one: dmath.Degrees}, "radians": {one: dmath.Radians},
	"exp": {one: dmath.Exp}, "pow": {two: dmath.Pow}, "power": {two: dmath.Pow},
	"ln": {one: dmath.Ln}, "log2": {one: dmath.Log2}, "log10": {one: dmath.Log10}, "log": {one: dmath.Log10, two: dmath.Log},
	"sinh": {one: dmath.Sinh}, "cosh": {one: dmath.Cosh}, "tanh": {one: dmath.Tanh},
	"asinh": {one: dmath.Asinh}, "acosh": {one: dmath.Acosh}, "atanh": {one: dmath.Atanh},
}

// round is SQLite's, which adds a half and so is not math.Round.
func round(x float64) float64 {
	if math.Abs(x) > 0x1p52 {
		return x
	}
	return float64(int64(x + math.Copysign(0.5, x)))
}

func (c *compiler) call(name string, given []*expression) *node {
	args := func() []*node {
		nodes := make([]*node, len(given))
		for i, e := range given {
			nodes[i] = c.compile(e)
		}
		return nodes
	}
	count, f := len(given), mathsFunctions[name]
	switch {
	case f != nil && (f.one != nil && count == 1 || f.two != nil && count == 2):
		return c.add(node{kind: kindMaths, maths: f}, args()...)
	case (name == "min" || name == "max") && count >= 2:
		return fold(args(), func(a, b *node) *node { return c.apply(name, a, b) })
	case (name == "ifnull" || name == "coalesce") && count >= 2:
		return fold(args(), func(a, b *node) *node { return c.add(node{kind: kindIfNull}, a, b) })
	case (name == "iif" || name == "if") && count >= 2:
		return c.cases(given, c.compile)
	case name == "nullif" && count == 2:
		return c.choose(c.apply("=", c.compile(given[0]), c.compile(given[1])), c.scalar("NULL"), c.compile(given[0]))
	case name == "sign" && count == 1:
		return c.apply("-", c.apply(">", c.compile(given[0]), c.scalar("0")), c.apply("<", c.compile(given[0]), c.scalar("0")))
	case name == "abs" && count == 1:
		return c.add(node{kind: kindAbs}, args()...)
	case name == "rand":
		return c.add(node{kind: kindRand}, args()...)
	case name == "turn" && count == 2:
		return c.add(node{kind: kindTurn}, args()...)
	case name == "turn_dt" && count == 1:
		return c.add(node{kind: kindTurnDt}, args()...)
	case name == "round":
		return c.decline("it uses round() with digits on a column")
	}
	return c.decline("it uses " + name + "() on a column")
}

func fold(nodes []*node, combine func(a, b *node) *node) *node {
	result := nodes[0]
	for _, next := range nodes[1:] {
		result = combine(result, next)
	}
	return result
}
