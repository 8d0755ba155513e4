package dmath

import "math"

const (
	ln2 = 0x1.62e42fefa39efp-1
	// Above huge, 1 is lost beside x².
	huge = 0x1p27
	// Above oneSided, e^-x is lost beside e^x.
	oneSided = 20
)

// Sinh is the hyperbolic sine, within a relative error of 1e-15.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size < 1 { // e^x - e^-x would cancel, so this takes the sine's series at -x²
		z := float64(-x * x)
		return MulAdd(float64(x*z), series(z, sinTerms), x)
	}
	return canonical(math.Copysign(halfSum(size, -1), x))
}

// Cosh is the hyperbolic cosine, within a relative error of 1e-15.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if size < 1 { // the series never dips below 1
		z := float64(-x * x)
		return MulAdd(z, series(z, cosTerms), 1)
	}
	return canonical(halfSum(size, 1))
}

// halfSum is (e^x + sign × e^-x) / 2, for an x of at least 1.
func halfSum(x, sign float64) float64 {
	if x > 709 { // e^x overflows a little before its half does
		root := Exp(float64(x * 0.5))
		return float64(float64(root*0.5) * root)
	}
	grown := Exp(x)
	return float64((grown + sign/grown) * 0.5)
}

// Tanh is the hyperbolic tangent, within a relative error of 1e-15, and never beyond ±1.
func Tanh(x float64) float64 {
	if math.Abs(x) > oneSided {
		return math.Copysign(1, x)
	}
	return canonical(Sinh(x) / Cosh(x))
}

// Asinh is the inverse of [Sinh], within a relative error of 1e-15.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < tiny:
		return float64(x)
	case size > huge:
		return math.Copysign(Ln(size)+ln2, x)
	}
	// This is ln(x + √(x² + 1)), with the 1 taken out of the root so that a small x keeps its digits.
	square := float64(x * x)
	return canonical(math.Copysign(lnOnePlus(size+square/(math.Sqrt(square+1)+1)), x))
}

// Acosh is the inverse of [Cosh], within a relative error of 1e-15. It is NaN below 1.
func Acosh(x float64) float64 {
	x = float64(x)
	switch {
	case x < 1:
		return math.NaN()
	case x == 1:
		return 0
	case x > huge:
		return Ln(x) + ln2
	}
	excess := x - 1
	return canonical(lnOnePlus(excess + math.Sqrt(float64(excess*(x+1)))))
}

// Atanh is the inverse of [Tanh], within a relative error of 1e-15. It is infinite at ±1, and NaN beyond.
func Atanh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < tiny:
		return float64(x)
	case size > 1:
		return math.NaN()
	case size == 1:
		return math.Copysign(math.Inf(1), x)
	}
	return canonical(math.Copysign(float64(lnOnePlus((size+size)/(1-size))*0.5), x))
}
