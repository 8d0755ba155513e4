package sqlite

// #include "shim.h"
import "C"

import (
	"fmt"
	"math"
	"unsafe"
)

// Kind is the storage class of a value.
type Kind uint32

// The kinds. Keep is no value: it tells a fed UPDATE to leave a cell alone.
const (
	Keep Kind = iota
	Integer
	Float
	Text
	Blob
	Null
)

func (k Kind) String() string {
	return [...]string{"nothing", "an integer", "a real number", "text", "a blob", "NULL"}[k]
}

// Cell is one value, laid out as tb_cell. Text and blobs point into separate bytes.
type Cell struct {
	Bits uint64
	Size uint32
	Kind Kind
}

// IntCell holds an integer.
func IntCell(n int64) Cell { return Cell{Bits: uint64(n), Kind: Integer} }

// FloatCell holds a float. SQLite stores NaN as NULL.
func FloatCell(x float64) Cell { return Cell{Bits: math.Float64bits(x), Kind: Float} }

// BoolCell holds 1 or 0.
func BoolCell(b bool) Cell {
	if b {
		return IntCell(1)
	}
	return IntCell(0)
}

// Describe gives a number as text, and of any other cell its kind.
func (c Cell) Describe() string {
	switch c.Kind {
	case Integer:
		return fmt.Sprint(c.Int())
	case Float:
		return fmt.Sprint(c.Float())
	}
	return c.Kind.String()
}

// Int is the value of an Integer cell.
func (c Cell) Int() int64 { return int64(c.Bits) }

// Float is the value of a Float or Integer cell, and 0 for Null.
func (c Cell) Float() float64 {
	if c.Kind == Integer {
		return float64(c.Int())
	}
	return math.Float64frombits(c.Bits)
}

// In is the content of a Text or Blob cell, given its result's Bytes.
func (c Cell) In(bytes string) string { return bytes[c.Bits : c.Bits+uint64(c.Size)] }

// Values are cells on their way into SQLite.
type Values struct {
	Cells []Cell
	bytes []byte
}

// Reset empties the values and keeps their memory.
func (v *Values) Reset() *Values {
	v.Cells, v.bytes = v.Cells[:0], v.bytes[:0]
	return v
}

// Add appends cells.
func (v *Values) Add(cells ...Cell) *Values {
	v.Cells = append(v.Cells, cells...)
	return v
}

// First is the values up to that many cells.
func (v *Values) First(count int) *Values { return &Values{Cells: v.Cells[:count], bytes: v.bytes} }

// Intern returns a Text or Blob cell that is valid in v until Reset.
func (v *Values) Intern(kind Kind, content string) Cell {
	content = content[:min(len(content), MaxValueBytes+1)] // enough for SQLite to refuse it
	v.bytes = append(v.bytes, content...)
	return Cell{Bits: uint64(len(v.bytes) - len(content)), Size: uint32(len(content)), Kind: kind}
}

// Bytes copies out what Intern was given.
func (v *Values) Bytes() string { return string(v.bytes) }

func (v *Values) cellData() *C.tb_cell {
	return (*C.tb_cell)(unsafe.Pointer(unsafe.SliceData(v.Cells)))
}

func (v *Values) byteData() *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(v.bytes))) }

// Rows is a whole result, in C memory that the next run reuses.
type Rows struct {
	Width int
	c     *C.tb_rows
}

func (r *Rows) reset(width int) *C.tb_rows {
	if r.c == nil {
		r.c = (*C.tb_rows)(C.calloc(1, C.sizeof_tb_rows))
	}
	r.Width = width
	r.c.cells.size, r.c.bytes.size = 0, 0
	return r.c
}

// Clear leaves no rows, as a statement without a result does. Nil rows stay nil.
func (r *Rows) Clear() {
	if r != nil {
		r.reset(0)
	}
}

// Len is the number of rows.
func (r *Rows) Len() int { return len(r.Cells()) / max(r.Width, 1) }

// Cells shows all cells in place, row after row.
func (r *Rows) Cells() []Cell { return view[Cell](&r.c.cells) }

// Row shows one row in place.
func (r *Rows) Row(i int) []Cell { return r.Cells()[i*r.Width : (i+1)*r.Width] }

// Bytes copies out the content of all text and blob cells at once.
func (r *Rows) Bytes() string { return string(view[byte](&r.c.bytes)) }

// Values copies out every row as nil, int64, float64, string and []byte.
func (r *Rows) Values() [][]any {
	bytes, all := r.Bytes(), make([]any, len(r.Cells()))
	for i, cell := range r.Cells() {
		switch cell.Kind {
		case Integer:
			all[i] = cell.Int()
		case Float:
			all[i] = cell.Float()
		case Text:
			all[i] = cell.In(bytes)
		case Blob:
			all[i] = []byte(cell.In(bytes))
		}
	}
	rows := make([][]any, r.Len())
	for i := range rows {
		rows[i] = all[i*r.Width : (i+1)*r.Width : (i+1)*r.Width]
	}
	return rows
}

// Free releases the memory.
func (r *Rows) Free() {
	if r.c != nil {
		C.tb_release(&r.c.cells)
		C.tb_release(&r.c.bytes)
		C.free(unsafe.Pointer(r.c))
		r.c = nil
	}
}
