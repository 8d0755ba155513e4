package dmath_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/tickbase/tickbase/world/dmath"
)

// Package math loses digits in just the places that matter here, such as Acos and Log2 near 1.
// So these tests work out the definitions themselves, with so many bits that cancelling does no harm.

const precision = 256

type number = *big.Float

func exact(x float64) number { return new(big.Float).SetPrec(precision).SetFloat64(x) }
func add(a, b number) number { return exact(0).Add(a, b) }
func sub(a, b number) number { return exact(0).Sub(a, b) }
func mul(a, b number) number { return exact(0).Mul(a, b) }
func div(a, b number) number { return exact(0).Quo(a, b) }
func root(a number) number   { return exact(0).Sqrt(a) }

var (
	one, two = exact(1), exact(2)
	bigPi    = mul(exact(4), bigAtan(one))
)

// taylor sums x^n/n!, with signs that repeat, at x/2^halvings.
func taylor(x number, halvings int, signs ...float64) number {
	x = exact(0).SetMantExp(x, -halvings)
	sum, term := exact(0), one
	for n := range 24 {
		sum = add(sum, mul(exact(signs[n%len(signs)]), term))
		term = div(mul(term, x), exact(float64(n+1)))
	}
	return sum
}

const halvings = 30

func bigExp(x number) number {
	y := taylor(x, halvings, 1)
	for range halvings {
		y = mul(y, y)
	}
	return y
}

func bigTan(x number) number {
	y := div(taylor(x, halvings, 0, 1, 0, -1), taylor(x, halvings, 1, 0, -1, 0))
	for range halvings {
		y = div(add(y, y), sub(one, mul(y, y)))
	}
	return y
}

// bigLn and bigAtan improve a float's guess by Newton's method.
func bigLn(x number) number {
	rough, _ := x.Float64()
	y := exact(math.Log(rough))
	for range 2 {
		y = add(y, sub(div(x, bigExp(y)), one))
	}
	return y
}

func bigAtan(x number) number {
	rough, _ := x.Float64()
	y := exact(math.Atan(rough))
	for range 2 {
		tangent := bigTan(y)
		y = add(y, div(sub(x, tangent), add(one, mul(x, tangent))))
	}
	return y
}

func bigAsin(x number) number { return bigAtan(div(x, root(sub(one, mul(x, x))))) }
func bigSinh(x number) number { return div(sub(bigExp(x), div(one, bigExp(x))), two) }
func bigCosh(x number) number { return div(add(bigExp(x), div(one, bigExp(x))), two) }

// samples are between low and high: spread evenly, spread over all magnitudes, and close to 1 and to quarter turns.
func samples(low, high float64) (xs []float64) {
	random := rand.New(rand.NewPCG(3, 4))
	scattered := func(least, most int) float64 { return math.Ldexp(1+random.Float64(), least+random.IntN(most-least)) }
	for range 150 {
		near, even, quarters := scattered(-52, 0), random.Float64(), float64(1+random.IntN(600_000))*math.Pi/2
		for _, x := range []float64{even, 1 + 3*even, high * even, scattered(-40, 40), scattered(0, 1000), 1 + near, 1 - near, quarters} {
			if low < 0 && random.IntN(2) == 0 {
				x = -x
			}
			if low < x && x < high {
				xs = append(xs, x)
			}
		}
	}
	return xs
}

func TestErrorBoundsAgainstTheDefinitions(t *testing.T) {
	toBase := func(base float64) func(number) number {
		lnBase := bigLn(exact(base))
		return func(x number) number { return div(bigLn(x), lnBase) }
	}
	for name, f := range map[string]struct {
		ours             func(float64) float64
		definition       func(number) number
		low, high, bound float64
	}{
		"tan":     {dmath.Tan, bigTan, -1e6, 1e6, 1e-15},
		"asin":    {dmath.Asin, bigAsin, -1, 1, 1e-15},
		"acos":    {dmath.Acos, func(x number) number { return sub(div(bigPi, two), bigAsin(x)) }, -1, 1, 1e-15},
		"atan":    {dmath.Atan, bigAtan, -1e12, 1e12, 1e-15},
		"degrees": {dmath.Degrees, func(x number) number { return div(mul(x, exact(180)), bigPi) }, -1e300, 1e300, 1e-15},
		"radians": {dmath.Radians, func(x number) number { return div(mul(x, bigPi), exact(180)) }, -1e300, 1e300, 1e-15},
		"log2":    {dmath.Log2, toBase(2), 0, 1e300, 1e-15},
		"log10":   {dmath.Log10, toBase(10), 0, 1e300, 1e-15},
		"log 3":   {func(x float64) float64 { return dmath.Log(3, x) }, toBase(3), 0, 1e300, 2e-15},
		"log 1.1": {func(x float64) float64 { return dmath.Log(1.1, x) }, toBase(1.1), 0, 1e300, 2e-15},
		"sinh":    {dmath.Sinh, bigSinh, -710.4, 710.4, 1e-15},
		"cosh":    {dmath.Cosh, bigCosh, -710.4, 710.4, 1e-15},
		"tanh":    {dmath.Tanh, func(x number) number { return div(bigSinh(x), bigCosh(x)) }, -30, 30, 1e-15},
		"asinh":   {dmath.Asinh, func(x number) number { return bigLn(add(x, root(add(mul(x, x), one)))) }, -1e12, 1e300, 1e-15},
		"acosh":   {dmath.Acosh, func(x number) number { return bigLn(add(x, root(sub(mul(x, x), one)))) }, 1, 1e300, 1e-15},
		"atanh":   {dmath.Atanh, func(x number) number { return div(bigLn(div(add(one, x), sub(one, x))), two) }, -1, 1, 1e-15},
	} {
		worst, at := 0.0, 0.0
		for _, x := range append(samples(f.low, f.high), f.high*0.9999) {
			want := f.definition(exact(x))
			off, _ := div(sub(exact(f.ours(x)), want), want).Float64()
			if math.Abs(off) > worst {
				worst, at = math.Abs(off), x
			}
		}
		t.Logf("%s: %.2g at %v", name, worst, at)
		if worst > f.bound {
			t.Errorf("%s is off by %.2g of its result at %v", name, worst, at)
		}
	}
}

func TestTheLogarithmOfAPowerIsWhole(t *testing.T) {
	for n := -1074; n <= 1023; n++ {
		if x := math.Ldexp(1, n); dmath.Log2(x) != float64(n) || dmath.Log(2, x) != float64(n) {
			t.Errorf("2^%d: %v and %v", n, dmath.Log2(x), dmath.Log(2, x))
		}
	}
	for n := -307; n <= 308; n++ {
		x, err := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		if err != nil || dmath.Log10(x) != float64(n) || dmath.Log(10, x) != float64(n) {
			t.Errorf("10^%d: %v and %v, %v", n, dmath.Log10(x), dmath.Log(10, x), err)
		}
	}
	for base := 2.0; base < 5000; base++ {
		for n, x := 0.0, 1.0; x < 0x1p53; n, x = n+1, x*base {
			if got := dmath.Log(base, x); got != n {
				t.Errorf("%v^%v: %v", base, n, got)
			}
		}
	}
}

func TestASmallArgumentComesBackUnchanged(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"tan": dmath.Tan, "asin": dmath.Asin, "atan": dmath.Atan,
		"sinh": dmath.Sinh, "tanh": dmath.Tanh, "asinh": dmath.Asinh, "atanh": dmath.Atanh,
	} {
		for x := 5e-9; x != 0; x /= -3 {
			if f(x) != x {
				t.Errorf("%s(%v) is %v", name, x, f(x))
			}
		}
	}
}
