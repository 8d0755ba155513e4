package structs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Layout is how a Go type holds a row.
type Layout struct {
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

var layouts sync.Map // reflect.Type to *Layout

// LayoutOf takes a struct, or the type of a single value.
func LayoutOf(t reflect.Type) (*Layout, error) {
	if known, ok := layouts.Load(t); ok {
		return known.(*Layout), nil
	}
	l := &Layout{typ: t}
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
func (l *Layout) addFields(t reflect.Type, within []int, offset uintptr) error {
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

// Fields has the field of each column of a result.
type Fields []field

// ForColumns returns the field of each column of a result. Fields of one name, in embedded structs, take its columns in order.
func (l *Layout) ForColumns(columns []string) (Fields, error) {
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

// Append adds an item for each row. The fields must be those of T.
func Append[T any](items []T, fields Fields, rows *sqlite.Rows) ([]T, error) {
	start := len(items)
	items = slices.Grow(items, rows.Len())[:start+rows.Len()]
	return items, spanOf(items[start:]).decode(fields, gridOf(rows), 0)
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
