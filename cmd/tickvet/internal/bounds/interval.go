package bounds

import (
	"go/token"
	"math"
)

// interval is what a number may be. Both ends belong to it.
type interval struct {
	low, high float64
	nan       bool
}

var (
	// anything has no NaN, since neither tables nor inputs hold one. Only the arithmetic in sight brings it in.
	anything = interval{low: math.Inf(-1), high: math.Inf(1)}
	nothing  = interval{low: math.Inf(1), high: math.Inf(-1)}
)

func between(low, high float64) interval { return interval{low: low, high: high} }

func (a interval) has(x float64) bool { return a.low <= x && x <= a.high }

func (a interval) or(b interval) interval {
	return interval{low: min(a.low, b.low), high: max(a.high, b.high), nan: a.nan || b.nan}
}

func (a interval) negated() interval { return interval{low: -a.high, high: -a.low, nan: a.nan} }

func (a interval) abs() interval {
	return interval{low: max(0, a.low, -a.high), high: max(-a.low, a.high), nan: a.nan}
}

// through applies a function that never falls.
func (a interval) through(rising func(float64) float64) interval {
	return interval{low: rising(a.low), high: rising(a.high), nan: a.nan}
}

// combine applies an operation whose extremes lie at the ends of its operands.
func (a interval) combine(b interval, operation func(x, y float64) float64) interval {
	result := nothing
	for _, x := range []float64{a.low, a.high} {
		for _, y := range []float64{b.low, b.high} {
			// An infinite end only stands for "huge", so 0 × ∞ and its kin say nothing that the other ends do not.
			if end := operation(x, y); !math.IsNaN(end) {
				result = result.or(between(end, end))
			}
		}
	}
	if result == nothing {
		result = between(0, 0)
	}
	result.nan = a.nan || b.nan
	return result
}

func (a interval) plus(b interval) interval {
	return a.combine(b, func(x, y float64) float64 { return x + y })
}

func (a interval) times(b interval) interval {
	return a.combine(b, func(x, y float64) float64 { return x * y })
}

func (a interval) over(b interval) interval {
	if b.has(0) {
		return interval{low: anything.low, high: anything.high, nan: a.nan || b.nan || a.has(0)}
	}
	return a.combine(b, func(x, y float64) float64 { return x / y })
}

func (a interval) remainder(b interval) interval {
	most := below(b.abs().high)
	return interval{low: max(-most, min(a.low, 0)), high: min(most, max(a.high, 0)), nan: a.nan || b.nan}
}

func (a interval) root() interval {
	return interval{low: math.Sqrt(max(a.low, 0)), high: math.Sqrt(max(a.high, 0)), nan: a.nan || a.low < 0}
}

func (a interval) ln() interval {
	return interval{low: math.Log(max(a.low, 0)), high: math.Log(max(a.high, 0)), nan: a.nan || a.low <= 0}
}

var (
	opposite = map[token.Token]token.Token{
		token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS, token.EQL: token.NEQ, token.NEQ: token.EQL,
	}
	mirrored = map[token.Token]token.Token{
		token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ, token.EQL: token.EQL, token.NEQ: token.NEQ,
	}
)

// given narrows a by the outcome of "a comparison b".
func (a interval) given(comparison token.Token, b interval, outcome bool) interval {
	// With a NaN, only != is true.
	if outcome != (comparison == token.NEQ) {
		a.nan = false
	}
	if !outcome {
		comparison = opposite[comparison]
	}
	switch comparison {
	case token.LSS:
		a.high = min(a.high, below(b.high))
	case token.LEQ:
		a.high = min(a.high, b.high)
	case token.GTR:
		a.low = max(a.low, -below(-b.low))
	case token.GEQ:
		a.low = max(a.low, b.low)
	case token.EQL:
		a.low, a.high = max(a.low, b.low), min(a.high, b.high)
	}
	return a
}

func below(x float64) float64 { return math.Nextafter(x, math.Inf(-1)) }
