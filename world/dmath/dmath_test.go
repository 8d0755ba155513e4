package dmath_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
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

// signedAtan2 mends math.Atan2, which loses y's sign when y/x underflows.
func signedAtan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

var functions = []function{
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
			for _, a := range arguments() {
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
	digest := fnv.New64a()
	for _, f := range functions {
		for _, a := range append(arguments(), [2]float64{math.Float64frombits(0xfff8000000000123), 1}) {
			digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(f.ours(a[0], a[1]))))
		}
	}
	testkit.Equal(t, "digest", fmt.Sprintf("%016x", digest.Sum64()), "d684b0a19ac511e0")
}

func Example() {
	fmt.Println(dmath.Sin(dmath.Pi/2), dmath.Hypot(3, 4), dmath.Pow(10, 15), dmath.Ln(1), dmath.Exp(0), dmath.Exp(710))
	// Output: 1 5 1e+15 0 1 +Inf
}
