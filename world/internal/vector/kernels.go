package vector

// One operation on a whole batch. Each result goes through memory before the next operation reads it,
// so no CPU can fuse a product into a sum.

import (
	"math"

	"github.com/tickbase/tickbase/world/internal/columns"
)

func addReals(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] + b[i]
	}
}

func subtractReals(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] - b[i]
	}
}

func multiplyReals(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] * b[i]
	}
}

func divideReals(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] / b[i]
		if b[i] == 0 {
			out[i] = math.NaN()
		}
	}
}

func lesserReals(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = pick(a[i] < b[i] || a[i] != a[i], a[i], b[i])
	}
}

func greaterReals(out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = pick(a[i] >= b[i] || a[i] != a[i], a[i], b[i])
	}
}

// pick chooses without a jump, which the CPU would often guess wrong.
func pick(first bool, a, b float64) float64 {
	chosen := math.Float64bits(b)
	if first {
		chosen = math.Float64bits(a)
	}
	return math.Float64frombits(chosen)
}

func addIntegers(out, a, b []int64) bool {
	var overflow int64
	for i := range out {
		sum := a[i] + b[i]
		out[i], overflow = sum, overflow|(sum^a[i])&(sum^b[i])
	}
	return overflow >= 0
}

func subtractIntegers(out, a, b []int64) bool {
	var overflow int64
	for i := range out {
		difference := a[i] - b[i]
		out[i], overflow = difference, overflow|(a[i]^b[i])&(difference^a[i])
	}
	return overflow >= 0
}

func multiplyIntegers(out, a, b []int64) bool {
	for i := range out {
		if !productFits(a[i], b[i]) {
			return false
		}
		out[i] = a[i] * b[i]
	}
	return true
}

func divideIntegers(out, a, b []int64) bool {
	for i := range out {
		if b[i] == 0 || a[i] == math.MinInt64 {
			return false
		}
		out[i] = a[i] / b[i]
	}
	return true
}

func remainderIntegers(out, a, b []int64) bool {
	for i := range out {
		if b[i] == 0 {
			return false
		}
		out[i] = a[i] % b[i]
	}
	return true
}

func lesserIntegers(out, a, b []int64) bool {
	for i := range out {
		out[i] = min(a[i], b[i])
	}
	return true
}

func greaterIntegers(out, a, b []int64) bool {
	for i := range out {
		out[i] = max(a[i], b[i])
	}
	return true
}

func andIntegers(out, a, b []int64) bool {
	for i := range out {
		out[i] = oneIf(a[i] != 0) & oneIf(b[i] != 0)
	}
	return true
}

func orIntegers(out, a, b []int64) bool {
	for i := range out {
		out[i] = oneIf(a[i]|b[i] != 0)
	}
	return true
}

// compareAll gives the result for below, equal or above. It is false if a value is NULL, which is none of those.
func compareAll[T int64 | float64](out []int64, a, b []T, results [3]int64) bool {
	a, b = a[:len(out)], b[:len(out)]
	byOrder, ordered := [4]int64{0, results[0], results[2], results[1]}, int64(1)
	for i := range out {
		notAbove, notBelow := oneIf(a[i] <= b[i]), oneIf(a[i] >= b[i])
		out[i] = byOrder[(notAbove|notBelow<<1)&3]
		ordered &= notAbove | notBelow
	}
	return ordered != 0
}

// storeReals puts values in the form that a column keeps, and reports whether any is NULL.
func storeReals(stored []uint64, values []float64) (anyNull bool) {
	stored = stored[:len(values)]
	for i, x := range values {
		stored[i] = math.Float64bits(x + 0) // -0.0 + 0 is 0.0
		if x != x {
			stored[i], anyNull = columns.NullReal, true
		}
	}
	return anyNull
}
