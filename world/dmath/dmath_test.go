package dmath_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

type function struct {
	sql        string
	ours, math func(x, y float64) float64
	// bound is the error allowed at x, given the true result.
	bound func(x, result float64) float64
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func relative(bound float64) func(x, result float64) float64 {
	return func(_, result float64) float64 { return bound * math.Abs(result) }
}

func angular(x, _ float64) float64 {
	if math.Abs(x) <= 1e6 {
		return 1e-15
	}
	return math.Abs(x) * 1e-16
}

// tangential is the error of the angle times the slope. Beyond 1e12 the slope itself can change within that error.
func tangential(x, result float64) float64 {
	if math.Abs(x) > 1e12 {
		return math.Inf(1)
	}
	return angular(x, result) * (1 + result*result)
}

// signedAtan2 mends math.Atan2, which loses y's sign when y/x underflows.
func signedAtan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

var firstFunctions = []function{
	{"sqrt(?1)", unary(dmath.Sqrt), unary(math.Sqrt), relative(0)},
	{"floor(?1)", unary(dmath.Floor), unary(math.Floor), relative(0)},
	{"ceil(?1)", unary(dmath.Ceil), unary(math.Ceil), relative(0)},
	{"sin(?1)", unary(dmath.Sin), unary(math.Sin), angular},
	{"cos(?1)", unary(dmath.Cos), unary(math.Cos), angular},
	{"exp(?1)", unary(dmath.Exp), unary(math.Exp), relative(1e-15)},
	{"ln(?1)", unary(dmath.Ln), unary(math.Log), relative(1e-15)},
	{"atan2(?1, ?2)", dmath.Atan2, signedAtan2, func(_, _ float64) float64 { return 1e-15 }},
	{"hypot(?1, ?2)", dmath.Hypot, math.Hypot, relative(1e-15)},
	{"pow(?1, ?2)", dmath.Pow, math.Pow, relative(1e-12)},
}

// laterFunctions have a digest of their own. Their loose bounds allow for package math's errors; accuracy_test.go has the tight ones.
var laterFunctions = []function{
	{"ceiling(?1)", unary(dmath.Ceil), unary(math.Ceil), relative(0)},
	{"trunc(?1)", unary(dmath.Trunc), unary(math.Trunc), relative(0)},
	{"mod(?1, ?2)", dmath.Mod, math.Mod, relative(0)},
	{"power(?1, ?2)", dmath.Pow, math.Pow, relative(1e-12)},
	{"tan(?1)", unary(dmath.Tan), unary(math.Tan), tangential},
	{"asin(?1)", unary(dmath.Asin), unary(math.Asin), relative(1e-12)},
	{"acos(?1)", unary(dmath.Acos), unary(math.Acos), relative(1e-12)},
	{"atan(?1)", unary(dmath.Atan), unary(math.Atan), relative(1e-15)},
	{"degrees(?1)", unary(dmath.Degrees), func(x, _ float64) float64 { return x / math.Pi * 180 }, relative(1e-15)},
	{"radians(?1)", unary(dmath.Radians), func(x, _ float64) float64 { return x / 180 * math.Pi }, relative(1e-15)},
	{"log2(?1)", unary(dmath.Log2), func(x, _ float64) float64 { return logAsInSQLite(2, x) }, relative(1e-15)},
	{"log10(?1)", unary(dmath.Log10), func(x, _ float64) float64 { return logAsInSQLite(10, x) }, relative(1e-15)},
	{"log(?1)", unary(dmath.Log10), func(x, _ float64) float64 { return logAsInSQLite(10, x) }, relative(1e-15)},
	{"log(?1, ?2)", dmath.Log, logAsInSQLite, relative(2e-15)},
	{"sinh(?1)", unary(dmath.Sinh), unary(math.Sinh), relative(1e-15)},
	{"cosh(?1)", unary(dmath.Cosh), unary(math.Cosh), relative(1e-15)},
	{"tanh(?1)", unary(dmath.Tanh), unary(math.Tanh), relative(1e-15)},
	{"asinh(?1)", unary(dmath.Asinh), unary(math.Asinh), relative(1e-15)},
	{"acosh(?1)", unary(dmath.Acosh), unary(math.Acosh), relative(1e-15)},
	{"atanh(?1)", unary(dmath.Atanh), unary(math.Atanh), relative(1e-15)},
}

var functions = slices.Concat(firstFunctions, laterFunctions)

func logAsInSQLite(base, x float64) float64 {
	if base <= 1 || x <= 0 {
		return math.NaN()
	}
	return math.Log(x) / math.Log(base)
}

// arguments are the same on every CPU: special values, then all magnitudes.
func arguments() (pairs [][2]float64) {
	special := []float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, 2, -3, 10, 709.7, -745, 1025, 1e6,
		5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1),
	}
	for _, x := range special {
		for _, y := range special {
			pairs = append(pairs, [2]float64{x, y})
		}
	}
	random := rand.NewPCG(1, 2)
	draw := func(exponents uint64) float64 {
		return math.Float64frombits(random.Uint64()&^(0x7ff<<52) | (1023-exponents/2+random.Uint64()%exponents)<<52)
	}
	for _, exponents := range []uint64{4, 18, 44, 2000} {
		for range 1500 {
			pairs = append(pairs, [2]float64{draw(exponents), draw(exponents)}, [2]float64{draw(exponents), math.Floor(draw(18))})
		}
	}
	return pairs
}

// borders are where a function changes its method, each with its neighbours; and powers, whose logarithms are whole.
func borders() (pairs [][2]float64) {
	for _, x := range []float64{0x1p-27, 0.5, 0.7071, 1, 20, 709, 710.4, 0x1p27, dmath.Pi / 2} {
		for _, near := range []float64{math.Nextafter(x, 0), x, math.Nextafter(x, math.Inf(1))} {
			pairs = append(pairs, [2]float64{near, 3}, [2]float64{-near, 3})
		}
	}
	for base := 2.0; base < 20; base++ {
		for n := -12.0; n <= 12; n++ {
			pairs = append(pairs, [2]float64{base, dmath.Pow(base, n)})
		}
	}
	return pairs
}

func TestErrorBoundsAgainstMath(t *testing.T) {
	for _, f := range functions {
		for _, a := range arguments() {
			got, want := f.ours(a[0], a[1]), f.math(a[0], a[1])
			// Package math is itself off near the ends of the range, and Ln(0) is NULL as in SQLite.
			extreme := func(x float64) bool { return x != 0 && math.Abs(x) < 1e-300 || math.Abs(x) > 1e300 }
			if extreme(want) || extreme(a[0]) || extreme(a[1]) || got == want || math.IsNaN(got) && math.IsNaN(want) {
				continue
			}
			if !(math.Abs(got-want) <= f.bound(a[0], want)) {
				t.Errorf("%s at %v: %v, want %v", f.sql, a, got, want)
			}
		}
	}
}

func TestSQLGivesTheSameBits(t *testing.T) {
	w, err := world.New(t.Context(), world.Game{Name: "maths"}, world.Options{})
	testkit.Must(t, err)
	defer w.Close()
	for _, f := range functions {
		testkit.Must(t, w.View(t.Context(), func(v *world.View) error {
			for _, a := range append(arguments(), borders()...) {
				rows, err := v.Query("SELECT "+f.sql+", ?2", a[0], a[1])
				testkit.Must(t, err)
				got, isNumber := rows.Values[0][0].(float64)
				if !isNumber {
					got = math.NaN()
				}
				if want := f.ours(a[0], a[1]); math.Float64bits(got) != math.Float64bits(want) {
					t.Errorf("%s at %v: %x in SQL, %x in Go", f.sql, a, got, want)
				}
			}
			return nil
		}))
	}
}

func TestIntGivesTheSameBitsAsSQLAndStopsAtTheEnds(t *testing.T) {
	for x, want := range map[float64]int64{
		2.9: 2, -2.9: -2, 0x1p63 - 1024: 1<<63 - 1024, 0x1p63: math.MaxInt64, 1e300 / 80: math.MaxInt64, math.Inf(1): math.MaxInt64,
		-0x1p63: math.MinInt64, -1e300: math.MinInt64, math.Inf(-1): math.MinInt64, math.NaN(): 0,
	} {
		testkit.Equal(t, fmt.Sprint(x), dmath.Int(x), want)
	}
	w, err := world.New(t.Context(), world.Game{Name: "maths"}, world.Options{})
	testkit.Must(t, err)
	defer w.Close()
	testkit.Must(t, w.View(t.Context(), func(v *world.View) error {
		for _, a := range arguments() {
			cast, err := world.Select[int64](v, "SELECT CAST(? AS INTEGER)", a[0])
			testkit.Must(t, err)
			testkit.Equal(t, fmt.Sprint(a[0]), dmath.Int(a[0]), cast[0])
		}
		// A system may go on after the error, and so see what the field was left with.
		tooLarge, err := world.Select[int64](v, "SELECT 1e300")
		testkit.ErrorHas(t, err, "cannot hold")
		testkit.Equal(t, "a field that cannot hold its value", tooLarge[0], math.MaxInt64)
		return nil
	}))
}

// "make cross" runs this on other CPUs. A new digest would break every recording.
func TestVectors(t *testing.T) {
	testkit.Equal(t, "the first functions", digestOf(firstFunctions, arguments()), "d684b0a19ac511e0")
	testkit.Equal(t, "the later functions", digestOf(laterFunctions, append(arguments(), borders()...)), "b4d8f997dc2488bc")
}

func digestOf(functions []function, pairs [][2]float64) string {
	digest := fnv.New64a()
	for _, f := range functions {
		for _, a := range append(pairs, [2]float64{math.Float64frombits(0xfff8000000000123), 1}) {
			digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(f.ours(a[0], a[1]))))
		}
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

func Example() {
	fmt.Println(dmath.Sin(dmath.Pi/2), dmath.Hypot(3, 4), dmath.Pow(10, 15), dmath.Ln(1), dmath.Exp(0), dmath.Exp(710))
	// Output: 1 5 1e+15 0 1 +Inf
}

// This can fail only on a CPU that fuses, as under "make cross".
func TestMulAddGivesTheSameBitsWhenItsLastArgumentIsAProduct(t *testing.T) {
	for _, x := range []float64{1 + 0x1p-30, 0.1} {
		testkit.Equal(t, "x*x less itself", dmath.MulAdd(-x, x, x*x), 0)
	}
}
