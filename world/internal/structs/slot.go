package structs

// Moving one field of a batch of items from its column, and back.

import (
	"reflect"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// slot is a field in a loop over columns. Its methods take a span that starts at the field of the first item.
type slot struct {
	field  *field
	column *columns.Column
	// component and table are their places in the loop.
	component, table int
}

// idColumn stands for entity_id.
var idColumn = &columns.Column{Name: columns.Key, Type: "INTEGER", NotNull: true}

func (s span) item(row int) unsafe.Pointer { return unsafe.Add(s.first, uintptr(row)*s.stride) }
func (s span) word(row int) *uint64        { return (*uint64)(s.item(row)) }

func (f *field) isInteger() bool { return f.kind >= reflect.Int && f.kind <= reflect.Uint64 }

// plain is true if the field has the bits that are stored, NULL aside.
func (s slot) plain() bool {
	if s.column.Real {
		return s.field.kind == reflect.Float64
	}
	return s.field.isInteger() && s.field.typ.Size() == 8
}

func (s slot) mayNotHold() bool { return s.field.isInteger() && !s.plain() }

func (s slot) check(values columns.Values) error {
	var room uint64
	for row := range values.Bits {
		if cell := values.Cell(row); !s.field.set(unsafe.Pointer(&room), cell, "") {
			return s.field.cannotHold(cell)
		}
	}
	return nil
}

// nullBits are what stands for NULL in the column, and reads as 0.
func (s slot) nullBits() uint64 {
	if s.column.Real {
		return columns.NullReal
	}
	return 0
}

func zeroIfNull(bits, null uint64) uint64 {
	if bits == null {
		return 0
	}
	return bits
}

func (s slot) load(items span, values columns.Values) {
	switch null := s.nullBits(); {
	case !s.plain():
		for row := range values.Bits {
			s.field.set(items.item(row), values.Cell(row), "")
		}
	default:
		for row, bits := range values.Bits {
			*items.word(row) = zeroIfNull(bits, null)
		}
	}
}

// firstChange is the first row whose field is not as it was loaded, or else their number.
func (s slot) firstChange(items span, old columns.Values) int {
	if !s.plain() {
		for row := range old.Bits {
			if s.field.change(items.item(row), old.Cell(row), "", nil).Kind != sqlite.Keep {
				return row
			}
		}
		return len(old.Bits)
	}
	null := s.nullBits()
	for row, bits := range old.Bits {
		if *items.word(row) != zeroIfNull(bits, null) {
			return row
		}
	}
	return len(old.Bits)
}

// store writes the changed fields, from one row on, and tells of each that does not fit.
func (s slot) store(items span, old, edited columns.Values, from int, misfit func(row int, cell sqlite.Cell)) {
	takesAnyBits := s.plain() && !s.column.Real && edited.Nulls == nil
	for row := from; row < len(old.Bits); row++ {
		if takesAnyBits {
			if bits := *items.word(row); bits != old.Bits[row] {
				edited.Bits[row] = bits
			}
			continue
		}
		cell := s.field.change(items.item(row), old.Cell(row), "", nil)
		if cell.Kind != sqlite.Keep && (s.column.Real && !survivesRounding(cell) || !edited.Set(row, cell)) {
			misfit(row, cell)
		}
	}
}
