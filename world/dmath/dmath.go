package dmath

// The maths files in world/internal/sqlite do the same steps in the same order for SQL.
// Recordings depend on every bit: neither copy may change its results.
//
// An argument may be the caller's own product, and Go may inline any function.
// So an argument goes through float64() before it is added or returned.

import "math"

// Pi is π, rounded to a float64.
const Pi float64 = math.Pi

// tiny is where x³ is lost beside x, so that below it a function such as tan gives x itself.
const tiny = 0x1p-27

// MulAdd is a*b + c with the product rounded first, as SQL computes it.
// It rounds c too, which may be the caller's own product.
func MulAdd(a, b, c float64) float64 { return float64(a*b) + float64(c) }

// Floor rounds down. It is exact.
func Floor(x float64) float64 { return canonical(math.Floor(x)) }

// Ceil rounds up. It is exact.
func Ceil(x float64) float64 { return canonical(math.Ceil(x)) }

// Trunc rounds towards zero. It is exact.
func Trunc(x float64) float64 { return canonical(math.Trunc(x)) }

// Mod is what is left of x after taking out a whole number of y. It has the sign of x, and is exact.
func Mod(x, y float64) float64 { return canonical(math.Mod(x, y)) }

// Int drops the fraction, as SQL's CAST(x AS INTEGER) does. Beyond the range of an int64 it gives
// the nearest end, and for NaN 0. There Go's own int64(x) differs between CPUs.
func Int(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= 0x1p63:
		return math.MaxInt64
	case x <= -0x1p63:
		return math.MinInt64
	}
	return int64(x)
}

// Sqrt is the square root, correctly rounded.
func Sqrt(x float64) float64 { return canonical(math.Sqrt(x)) }

// Hypot is the length of (x, y), within a relative error of 1e-15.
func Hypot(x, y float64) float64 {
	scale := 1.0
	switch longer := max(math.Abs(x), math.Abs(y)); {
	case longer > 0x1p500:
		scale = 0x1p600
	case longer < 0x1p-500:
		scale = 0x1p-600
	}
	x, y = x/scale, y/scale
	return canonical(float64(math.Sqrt(float64(x*x)+float64(y*y)) * scale))
}

// canonical hides the sign and payload of a NaN, which differ between CPUs.
func canonical(x float64) float64 {
	if math.IsNaN(x) {
		return math.NaN()
	}
	return x
}

// series evaluates a polynomial whose highest term comes first.
func series(x float64, terms []float64) float64 {
	sum := 0.0
	for _, term := range terms {
		sum = MulAdd(sum, x, term)
	}
	return sum
}

// oddSeries is 1/3 + z/5 + z²/7 + …, the tail shared by atan and atanh.
func oddSeries(z float64, terms int) float64 {
	sum := 0.0
	for n := terms; n >= 1; n-- {
		sum = MulAdd(sum, z, 1/float64(2*n+1))
	}
	return sum
}
