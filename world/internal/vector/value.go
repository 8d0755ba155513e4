package vector

// What each operator gives for one pair of values, as SQLite's machine has it. The kernels are only shortcuts to this.

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/tickbase/tickbase/world/dmath"
	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// value is an integer or a float. A NaN is NULL, as any that SQLite meets becomes.
type value struct {
	bits  uint64
	whole bool
}

var null = value{bits: columns.NullReal}

func integer(n int64) value { return value{bits: uint64(n), whole: true} }
func float(x float64) value { return value{bits: math.Float64bits(x)} }
func boolean(b bool) value  { return integer(oneIf(b)) }

func oneIf(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (v value) isNull() bool { return !v.whole && math.IsNaN(math.Float64frombits(v.bits)) }
func (v value) isTrue() bool { return !v.isNull() && v.float() != 0 }

func (v value) float() float64 {
	if v.whole {
		return float64(int64(v.bits))
	}
	return math.Float64frombits(v.bits)
}

// integer is 0 for NULL.
func (v value) integer() int64 {
	if v.whole {
		return int64(v.bits)
	}
	return dmath.Int(v.float())
}

func (v value) cell() sqlite.Cell {
	if v.whole {
		return sqlite.IntCell(v.integer())
	}
	return sqlite.FloatCell(v.float())
}

// operator is one of two arguments. Any kernel may be missing.
type operator struct {
	kind     kind
	each     func(a, b value) value
	reals    realKernel
	tests    func(out []int64, a, b []float64) bool
	integers func(out, a, b []int64) bool
}

var operators = map[string]*operator{
	"+":   {kind: kindArithmetic, each: add, reals: addReals, integers: addIntegers},
	"-":   {kind: kindArithmetic, each: subtract, reals: subtractReals, integers: subtractIntegers},
	"*":   {kind: kindArithmetic, each: multiply, reals: multiplyReals, integers: multiplyIntegers},
	"/":   {kind: kindArithmetic, each: divide, reals: divideReals, integers: divideIntegers},
	"%":   {kind: kindArithmetic, each: remainder, integers: remainderIntegers},
	"min": {kind: kindExtreme, each: lesser, reals: lesserReals, integers: lesserIntegers},
	"max": {kind: kindExtreme, each: greater, reals: greaterReals, integers: greaterIntegers},
	"=":   comparison(false, true, false),
	"==":  comparison(false, true, false),
	"<>":  comparison(true, false, true),
	"!=":  comparison(true, false, true),
	"<":   comparison(true, false, false),
	"<=":  comparison(true, true, false),
	">":   comparison(false, false, true),
	">=":  comparison(false, true, true),
	"is":  {kind: kindTest, each: is, integers: comparison(false, true, false).integers},
	"and": {kind: kindTest, each: and, integers: andIntegers},
	"or":  {kind: kindTest, each: or, integers: orIntegers},
	"&":   onBits(func(a, b int64) int64 { return a & b }),
	"|":   onBits(func(a, b int64) int64 { return a | b }),
	"<<":  onBits(shiftLeft),
	">>":  onBits(func(a, b int64) int64 { return shiftLeft(a, -max(b, -64)) }),
}

// Where integers overflow, SQLite goes on in floats.

func add(a, b value) value {
	if x, y := int64(a.bits), int64(b.bits); a.whole && b.whole && ((x+y)^x)&((x+y)^y) >= 0 {
		return integer(x + y)
	}
	return float(a.float() + b.float())
}

func subtract(a, b value) value {
	if x, y := int64(a.bits), int64(b.bits); a.whole && b.whole && (x^y)&((x-y)^x) >= 0 {
		return integer(x - y)
	}
	return float(a.float() - b.float())
}

func multiply(a, b value) value {
	if x, y := int64(a.bits), int64(b.bits); a.whole && b.whole && productFits(x, y) {
		return integer(x * y)
	}
	return float(a.float() * b.float())
}

func productFits(x, y int64) bool {
	high, low := bits.Mul64(uint64(x), uint64(y))
	signedHigh := int64(high) - x>>63&y - y>>63&x
	return signedHigh == int64(low)>>63
}

func divide(a, b value) value {
	switch x, y := int64(a.bits), int64(b.bits); {
	case b.float() == 0:
		return null
	case a.whole && b.whole && (x != math.MinInt64 || y != -1):
		return integer(x / y)
	}
	return float(a.float() / b.float())
}

// remainder is that of the two as integers, even where it gives a float.
func remainder(a, b value) value {
	switch {
	case a.isNull() || b.integer() == 0:
		return null
	case a.whole && b.whole:
		return integer(a.integer() % b.integer())
	}
	return float(float64(a.integer() % b.integer()))
}

// compare is exact also between an integer and a float. Neither may be NULL.
func compare(a, b value) int {
	switch {
	case a.whole && b.whole:
		return cmp.Compare(a.integer(), b.integer())
	case a.whole == b.whole || a.float() != b.float():
		return cmp.Compare(a.float(), b.float())
	case a.float() == 0x1p63: // which no integer reaches, though the highest round to it
		return int(oneIf(b.whole) - oneIf(a.whole))
	}
	return cmp.Compare(a.integer(), b.integer())
}

// comparison makes the operator that is true for a left side that is below, equal to or above the right.
func comparison(below, equal, above bool) *operator {
	results := [3]int64{oneIf(below), oneIf(equal), oneIf(above)}
	return &operator{
		kind: kindTest,
		each: func(a, b value) value {
			if a.isNull() || b.isNull() {
				return null
			}
			return integer(results[compare(a, b)+1])
		},
		tests:    func(out []int64, a, b []float64) bool { return compareAll(out, a, b, results) },
		integers: func(out, a, b []int64) bool { return compareAll(out, a, b, results) },
	}
}

func is(a, b value) value {
	if a.isNull() || b.isNull() {
		return boolean(a.isNull() == b.isNull())
	}
	return boolean(compare(a, b) == 0)
}

// Of two that are equal, such as 1 and 1.0, min gives the second and max the first.

func lesser(a, b value) value {
	if a.isNull() || !b.isNull() && compare(a, b) < 0 {
		return a
	}
	return b
}

func greater(a, b value) value {
	if a.isNull() || !b.isNull() && compare(a, b) >= 0 {
		return a
	}
	return b
}

func and(a, b value) value {
	switch {
	case a.float() == 0 || b.float() == 0:
		return integer(0)
	case a.isNull() || b.isNull():
		return null
	}
	return integer(1)
}

func or(a, b value) value {
	switch {
	case a.isTrue() || b.isTrue():
		return integer(1)
	case a.isNull() || b.isNull():
		return null
	}
	return integer(0)
}

func onBits(op func(a, b int64) int64) *operator {
	return &operator{kind: kindTest, each: func(a, b value) value {
		if a.isNull() || b.isNull() {
			return null
		}
		return integer(op(a.integer(), b.integer()))
	}}
}

// shiftLeft shifts right by a negative count.
func shiftLeft(n, count int64) int64 {
	if count < 0 {
		return n >> -max(count, -64)
	}
	return n << count
}
