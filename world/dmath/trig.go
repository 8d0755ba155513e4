package dmath

import "math"

// π/2 in three parts. The first two end in 20 zero bits, so their products
// with a count of quarter turns are exact.
const (
	quarterHigh = 0x1.921fb544p0
	quarterMid  = 0x1.0b4611a6p-34
	quarterLow  = 0x1.3198a2e037073p-69
	maxReduced  = 1e6
)

// Taylor terms, after the leading x and 1.
var (
	sinTerms = []float64{
		1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6,
	}
	cosTerms = []float64{
		1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2,
	}
)

// Sin is the sine of x radians, within 1e-15 for |x| up to a million, and
// within |x|×1e-16 beyond.
func Sin(x float64) float64 { return sine(x, 0) }

// Cos is the cosine of x radians, as accurate as [Sin].
func Cos(x float64) float64 { return sine(x, 1) }

func sine(x float64, extraQuarters int64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return math.NaN()
	}
	if math.Abs(x) > maxReduced {
		x = math.Mod(x, 2*Pi)
	}
	k := math.Floor(MulAdd(x, 0x1.45f306dc9c883p-1, 0.5))
	r := MulAdd(-k, quarterLow, MulAdd(-k, quarterMid, MulAdd(-k, quarterHigh, x)))
	z := float64(r * r)
	quarters := int64(k) + extraQuarters
	var y float64
	if quarters&1 == 0 {
		y = MulAdd(float64(r*z), series(z, sinTerms), r)
	} else {
		y = MulAdd(z, series(z, cosTerms), 1)
	}
	if quarters&2 != 0 {
		return -y
	}
	return y
}

// Tan is the tangent of x radians, within a relative error of 1e-15 for |x| up to a million.
// Beyond, it is the tangent of an angle within |x|×1e-16 of x.
func Tan(x float64) float64 {
	if math.Abs(x) < tiny {
		return float64(x)
	}
	return canonical(Sin(x) / Cos(x))
}

// Degrees converts from radians, within a relative error of 1e-15.
func Degrees(radians float64) float64 { return canonical(float64(radians * (180 / Pi))) }

// Radians converts from degrees, within a relative error of 1e-15.
func Radians(degrees float64) float64 { return canonical(float64(degrees * (Pi / 180))) }

// Asin is the angle in [-π/2, π/2] whose sine is x, within a relative error of 1e-15. It is NaN beyond ±1.
func Asin(x float64) float64 { return Atan2(x, otherLeg(x)) }

// Acos is the angle in [0, π] whose cosine is x, within a relative error of 1e-15. It is NaN beyond ±1.
func Acos(x float64) float64 { return Atan2(otherLeg(x), x) }

// otherLeg is √(1 - x²). Near ±1 it multiplies two factors, since the subtraction would magnify the rounding of x².
func otherLeg(x float64) float64 {
	x = float64(x)
	if math.Abs(x) < 0.5 {
		return math.Sqrt(MulAdd(-x, x, 1))
	}
	return math.Sqrt(float64((1 - x) * (1 + x)))
}

// Atan is the angle in [-π/2, π/2] whose tangent is x, within a relative error of 1e-15.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 is the angle of the point (x, y) in [-π, π], within 1e-15.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	across, up := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case up == 0:
	case up == across:
		angle = Pi / 4
	case up < across:
		angle = atan(up / across)
	default:
		angle = Pi/2 - atan(across/up)
	}
	if math.Signbit(x) {
		angle = Pi - angle
	}
	return math.Copysign(angle, y)
}

// atan takes t in [0, 1].
func atan(t float64) float64 {
	base := 0.0
	if t > 0.4142 {
		base, t = Pi/4, (t-1)/(t+1)
	}
	z := float64(t * t)
	return base + MulAdd(float64(-t*z), oddSeries(-z, 21), t)
}
