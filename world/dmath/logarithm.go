package dmath

// Logarithms to other bases than e. They rest on Ln, in power.go.

import "math"

const (
	// log₁₀ 2 in two parts; products of the first with an exponent are exact.
	log10Of2High = 0x1.34413509p-2
	log10Of2Low  = 0x1.ef3fde623e256p-35
	log10OfE     = 0x1.bcb7b1526e50ep-2
	log2OfE      = 0x1.71547652b82fep0
)

// Log2 is the logarithm to base 2, within a relative error of 1e-15, and exact for powers of two.
// It is NaN for zero and below.
func Log2(x float64) float64 {
	m, e := nearOne(x)
	return canonical(MulAdd(Ln(m), log2OfE, e))
}

// Log10 is the logarithm to base 10, within a relative error of 1e-15, and whole for the powers of ten
// from 1e-307 to 1e308. It is NaN for zero and below.
func Log10(x float64) float64 {
	m, e := nearOne(x)
	return canonical(MulAdd(e, log10Of2High, MulAdd(e, log10Of2Low, float64(Ln(m)*log10OfE))))
}

// nearOne writes x as m × 2^e, with m between √½ and √2, so that only a small part of a logarithm is rounded.
func nearOne(x float64) (m, e float64) {
	if x <= 0 || math.IsInf(x, 1) {
		return x, 0
	}
	m, exponent := math.Frexp(x)
	if m < 0.7071 {
		return m + m, float64(exponent - 1)
	}
	return m, float64(exponent)
}

// Log is the logarithm of x to a base, within a relative error of 2e-15. It is exact where a whole x below 2^53 is
// a power of a whole base. As in SQLite, it is NaN unless the base is above 1 and x above 0.
func Log(base, x float64) float64 {
	switch {
	case base <= 1:
		return math.NaN()
	case base == 10:
		return Log10(x)
	}
	quotient := Log2(x) / Log2(base)
	// The quotient of two rounded numbers can just miss a whole answer, and floor() would then be out by one.
	whole := math.Floor(quotient + 0.5)
	if math.Abs(quotient-whole) < float64(math.Abs(whole)*1e-15) && Pow(base, whole) == x {
		return whole
	}
	return canonical(quotient)
}

// lnOnePlus is ln(1 + x), for an x that the sum does not lose altogether. The second factor makes up for its rounding.
func lnOnePlus(x float64) float64 {
	sum := 1 + x
	return float64(Ln(sum) * (x / (sum - 1)))
}
