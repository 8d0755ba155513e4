package world

// Moving values between SQL cells and Go structs, by offset rather than by
// reflection, which would cost more than the query.

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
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

type layout struct {
	typ    reflect.Type
	fields []field
}

// matchName is the form in which Go's names and SQL's are compared.
func matchName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// idField is entity_id in that form.
const idField = "entityid"

func isNumber(t reflect.Type) bool {
	k := t.Kind()
	return k >= reflect.Bool && k <= reflect.Uint64 || k == reflect.Float32 || k == reflect.Float64
}

func storable(t reflect.Type) bool { return isNumber(t) || t.Kind() == reflect.String || isBytes(t) }

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) (*layout, error) {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout), nil
	}
	l := &layout{typ: t}
	switch {
	case storable(t):
		l.fields = []field{{name: "the result", typ: t, kind: t.Kind()}}
	case t.Kind() != reflect.Struct:
		return nil, fmt.Errorf("%s cannot hold a row: use a struct, number, bool, string or []byte", t)
	default:
		if err := l.addFields(t, nil, 0); err != nil {
			return nil, err
		}
	}
	for i := range l.fields {
		f := &l.fields[i]
		f.isID = f.column == idField
		isTwin := func(other field) bool { return other.column == f.column && slices.Equal(other.owner(), f.owner()) }
		if slices.ContainsFunc(l.fields[:i], isTwin) {
			return nil, fmt.Errorf("field %s has the column of an earlier field", f.name)
		}
	}
	layouts.Store(t, l)
	return l, nil
}

// addFields adds those of a struct that lies within the layout's type, and those of the structs that it embeds.
func (l *layout) addFields(t reflect.Type, within []int, offset uintptr) error {
	for f := range t.Fields() {
		name, tag := strings.TrimPrefix(t.Name()+"."+f.Name, "."), f.Tag.Get("db")
		column, index := matchName(cmp.Or(tag, f.Name)), slices.Concat(within, f.Index)
		switch {
		case tag == "-" || f.Name == "_":
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			first := len(l.fields)
			if err := l.addFields(f.Type, index, offset+f.Offset); err != nil {
				return err
			}
			for i := first; i < len(l.fields); i++ {
				l.fields[i].column = matchName(tag) + l.fields[i].column
			}
		case !f.IsExported():
			return fmt.Errorf("field %s is not exported: export it, or tag it `db:\"-\"`", name)
		case !storable(f.Type):
			return fmt.Errorf("field %s is a %s: use a number, bool, string or []byte, or embed a struct", name, f.Type)
		default:
			l.fields = append(l.fields, field{name: name, column: column, index: index, offset: offset + f.Offset, typ: f.Type, kind: f.Type.Kind()})
		}
	}
	return nil
}

// forColumns returns the field of each column of a result. Fields of one name, in embedded structs, take its columns in order.
func (l *layout) forColumns(columns []string) ([]field, error) {
	if l.typ.Kind() != reflect.Struct {
		if len(columns) != 1 {
			return nil, fmt.Errorf("%d columns cannot go into one %s: use a struct", len(columns), l.typ)
		}
		return l.fields, nil
	}
	fields := make([]field, len(columns))
	for _, f := range l.fields {
		i := 0
		for i < len(columns) && (matchName(columns[i]) != f.column || fields[i].typ != nil) {
			i++
		}
		if i == len(columns) {
			return nil, fmt.Errorf("field %s has no column: the query gives %s", f.name, strings.Join(columns, ", "))
		}
		fields[i] = f
	}
	for i, f := range fields {
		if f.typ == nil {
			return nil, fmt.Errorf("column %s has no field of its own in %s", columns[i], l.typ)
		}
	}
	return fields, nil
}

// span is a slice of any element type.
type span struct {
	first  unsafe.Pointer
	stride uintptr
}

func spanOf[T any](items []T) span {
	var item T
	return span{first: unsafe.Pointer(unsafe.SliceData(items)), stride: unsafe.Sizeof(item)}
}

func (s span) at(row int, f *field) unsafe.Pointer {
	return unsafe.Add(s.first, uintptr(row)*s.stride+f.offset)
}

// grid is rows of cells, with the bytes that its text and blobs point into.
type grid struct {
	cells []sqlite.Cell
	width int
	bytes string
}

func gridOf(rows *sqlite.Rows) grid {
	return grid{cells: rows.Cells(), width: rows.Width, bytes: rows.Bytes()}
}

func (g grid) len() int { return len(g.cells) / g.width }

// decode fills the span, which must be zero, from the columns that start at firstColumn.
func (s span) decode(fields []field, g grid, firstColumn int) error {
	for row := range g.len() {
		for i, cell := range g.cells[row*g.width+firstColumn:][:len(fields)] {
			if f := &fields[i]; f.kind == reflect.Float64 && cell.Kind == sqlite.Float {
				*(*uint64)(s.at(row, f)) = cell.Bits
			} else if cell.Kind != sqlite.Null && !f.set(s.at(row, f), cell, g.bytes) {
				return f.cannotHold(cell)
			}
		}
	}
	return nil
}

func (f *field) cannotHold(cell sqlite.Cell) error {
	return fmt.Errorf("field %s is a %s, and cannot hold %s", f.name, f.typ, describe(cell))
}

func describe(cell sqlite.Cell) string {
	switch cell.Kind {
	case sqlite.Integer:
		return fmt.Sprint(cell.Int())
	case sqlite.Float:
		return fmt.Sprint(cell.Float())
	}
	return cell.Kind.String()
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
			return boolCell(b)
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
