package structs

// One value, on its way into a struct or out of it.

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/tickbase/tickbase/world/dmath"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// field is where one column lives in a Go value.
type field struct {
	name   string // as in Position.X
	column string // as matchName gives it
	index  []int
	offset uintptr
	typ    reflect.Type
	kind   reflect.Kind
	isID   bool
}

// owner leads to the struct that declares the field.
func (f *field) owner() []int { return f.index[:len(f.index)-1] }

func (f *field) cannotHold(cell sqlite.Cell) error {
	return fmt.Errorf("field %s is a %s, and cannot hold %s", f.name, f.typ, cell.Describe())
}

// set stores a cell at p, and reports whether the field can hold it. Only a number takes NULL, as 0.
func (f *field) set(p unsafe.Pointer, cell sqlite.Cell, bytes string) bool {
	if hasBytes := cell.Kind == sqlite.Text || cell.Kind == sqlite.Blob; hasBytes != f.holdsBytes() {
		return false
	}
	switch f.kind {
	case reflect.String:
		*(*string)(p) = cell.In(bytes)
	case reflect.Slice:
		*(*[]byte)(p) = []byte(cell.In(bytes))
	case reflect.Float64:
		*(*float64)(p) = cell.Float()
	case reflect.Float32:
		*(*float32)(p) = float32(cell.Float())
	case reflect.Bool:
		*(*bool)(p) = cell.Float() != 0
	default:
		n, whole := wholeNumber(cell)
		f.setInt(p, n)
		return whole && f.int(p) == n
	}
	return true
}

func (f *field) holdsBytes() bool { return f.kind == reflect.String || f.kind == reflect.Slice }

func wholeNumber(cell sqlite.Cell) (int64, bool) {
	if cell.Kind != sqlite.Float {
		return cell.Int(), true
	}
	x := cell.Float()
	return dmath.Int(x), x == math.Trunc(x) && math.Abs(x) < 0x1p63
}

func (f *field) setInt(p unsafe.Pointer, n int64) {
	switch f.typ.Size() {
	case 1:
		*(*int8)(p) = int8(n)
	case 2:
		*(*int16)(p) = int16(n)
	case 4:
		*(*int32)(p) = int32(n)
	default:
		*(*int64)(p) = n
	}
}

func (f *field) int(p unsafe.Pointer) int64 {
	var n int64
	size := f.typ.Size()
	switch size {
	case 1:
		n = int64(*(*int8)(p))
	case 2:
		n = int64(*(*int16)(p))
	case 4:
		n = int64(*(*int32)(p))
	default:
		return *(*int64)(p)
	}
	if f.kind >= reflect.Uint {
		n &= 1<<(8*size) - 1
	}
	return n
}

// change returns the field's value if it is no longer what old was read as, else a Keep cell.
func (f *field) change(p unsafe.Pointer, old sqlite.Cell, bytes string, into *sqlite.Values) sqlite.Cell {
	switch f.kind {
	case reflect.Float64:
		if x := *(*float64)(p); math.Float64bits(x) != math.Float64bits(old.Float()) {
			return sqlite.FloatCell(x)
		}
	case reflect.Float32:
		if x := *(*float32)(p); math.Float32bits(x) != math.Float32bits(float32(old.Float())) {
			return sqlite.FloatCell(float64(x))
		}
	case reflect.Bool:
		if b := *(*bool)(p); b != (old.Float() != 0) {
			return sqlite.BoolCell(b)
		}
	case reflect.String:
		if text := *(*string)(p); text != old.In(bytes) {
			return into.Intern(sqlite.Text, text)
		}
	case reflect.Slice:
		if blob := *(*[]byte)(p); string(blob) != old.In(bytes) {
			return into.Intern(sqlite.Blob, string(blob))
		}
	default:
		if was, _ := wholeNumber(old); f.int(p) != was && !f.isID {
			return sqlite.IntCell(f.int(p))
		}
	}
	return sqlite.Cell{Kind: sqlite.Keep}
}

// CellOf is the cell of a number, bool, string, []byte or nil. Its bytes go into values.
func CellOf(v reflect.Value, values *sqlite.Values) (sqlite.Cell, bool) {
	switch {
	case !v.IsValid():
		return sqlite.Cell{Kind: sqlite.Null}, true
	case v.CanInt():
		return sqlite.IntCell(v.Int()), true
	case v.CanUint():
		return sqlite.IntCell(int64(v.Uint())), true
	case v.CanFloat():
		return sqlite.FloatCell(v.Float()), true
	case v.Kind() == reflect.Bool:
		return sqlite.BoolCell(v.Bool()), true
	case v.Kind() == reflect.String:
		return values.Intern(sqlite.Text, v.String()), true
	case isBytes(v.Type()):
		return values.Intern(sqlite.Blob, string(v.Bytes())), true
	}
	return sqlite.Cell{}, false
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}
