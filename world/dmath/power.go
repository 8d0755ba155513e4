package dmath

import "math"

// ln 2 in two parts; products of the first with an exponent are exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = 0x1.a39ef35793c76p-33
	// maxSquared is the highest whole exponent that Pow multiplies out.
	maxSquared = 1024
)

var expTerms = []float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

// Exp is e to the power x, within a relative error of 1e-15.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return math.NaN()
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	k := math.Floor(MulAdd(x, 0x1.71547652b82fep0, 0.5))
	r := MulAdd(-k, ln2Low, MulAdd(-k, ln2High, x))
	half := int64(k) / 2 // two steps, since 2^k alone may not fit
	return float64(float64(series(r, expTerms)*twoTo(half)) * twoTo(int64(k)-half))
}

func twoTo(n int64) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// Ln is the natural logarithm, within a relative error of 1e-15.
// It is NaN for zero and below.
func Ln(x float64) float64 {
	if math.IsNaN(x) || x <= 0 {
		return math.NaN()
	}
	if math.IsInf(x, 1) {
		return float64(x)
	}
	m, e := math.Frexp(x)
	if m < 0.7071 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1)
	z := float64(s * s)
	half := MulAdd(float64(s*z), oddSeries(z, 11), s)
	return MulAdd(float64(e), ln2High, MulAdd(float64(e), ln2Low, half+half))
}

// Pow is x to the power y, within a relative error of 1e-12. With a whole y
// from 0 to 1024, a whole result below 2^53 is exact.
func Pow(x, y float64) float64 {
	whole := y == math.Floor(y)
	switch {
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && !whole:
		return math.NaN()
	case whole && math.Abs(y) <= maxSquared:
		return wholePower(x, int(y))
	case y == 0.5:
		return math.Sqrt(x)
	}
	var size float64
	switch {
	case math.Abs(x) == 1:
		size = 1
	case x != 0:
		size = Exp(float64(y * Ln(math.Abs(x))))
	case y < 0:
		size = math.Inf(1)
	}
	if x < 0 && math.Abs(math.Mod(y, 2)) == 1 {
		return -size
	}
	return size
}

func wholePower(x float64, n int) float64 {
	product := 1.0
	for left := max(n, -n); left > 0; left >>= 1 {
		if left&1 != 0 {
			product = float64(product * x)
		}
		x = float64(x * x)
	}
	if n < 0 {
		return 1 / product
	}
	return product
}
