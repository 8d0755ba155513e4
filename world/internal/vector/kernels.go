package vector

// One operation on a whole batch of integers. Each returns false for a batch that it cannot do.

import "math"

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

// markTurns finds the ids that leave a remainder of due. A product tells that without a division, for numbers of 32 bits.
func markTurns(out, ids []int64, count, due int64) bool {
	inverse := math.MaxUint64/uint64(count) + 1
	var allBits uint64
	for i, id := range ids[:len(out)] {
		multiple := uint64(id + count - due)
		out[i], allBits = oneIf(multiple*inverse <= inverse-1), allBits|multiple
	}
	return allBits <= math.MaxUint32
}
