package columns

// #include "columns.h"
import "C"

import (
	"fmt"
	"math"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// NullReal is how a REAL column stores NULL. It is a NaN, which SQLite has no other use for.
const NullReal uint64 = C.TB_NULL_REAL

// Column is one of a component's own columns.
type Column struct {
	Name, Type    string
	Real, NotNull bool
	// Default is a Null cell, and DefaultSQL empty, if there is none.
	Default    sqlite.Cell
	DefaultSQL string

	// nullLane is 0 but for an INTEGER column that may be NULL.
	lane, nullLane int32
}

// IsNull reports whether a cell would be stored as NULL.
func IsNull(cell sqlite.Cell) bool {
	return cell.Kind == sqlite.Null || cell.Kind == sqlite.Float && math.IsNaN(cell.Float())
}

// Convert gives the bits that the column stores for a number or NULL, as write.c does, if it takes that.
func (c *Column) Convert(cell sqlite.Cell) (bits uint64, fits bool) {
	x := cell.Float()
	switch {
	case IsNull(cell) && c.Real:
		return NullReal, !c.NotNull
	case IsNull(cell):
		return 0, !c.NotNull
	case c.Real && x == 0:
		return 0, true
	case c.Real:
		return math.Float64bits(x), true
	case cell.Kind == sqlite.Integer:
		return cell.Bits, true
	case math.Abs(x) < 0x1p63 && x == math.Trunc(x):
		return uint64(int64(x)), true
	}
	return 0, false
}

// Refusal is the error of a cell that does not fit.
func (c *Column) Refusal(table string, cell sqlite.Cell) error {
	if IsNull(cell) {
		return fmt.Errorf("NOT NULL constraint failed: %s.%s", table, c.Name)
	}
	return fmt.Errorf("cannot store REAL value in %s column %s.%s", c.Type, table, c.Name)
}

// cell is the value of stored bits that are not NULL.
func (c *Column) cell(bits uint64) sqlite.Cell {
	if c.Real {
		return sqlite.Cell{Bits: bits, Kind: sqlite.Float}
	}
	return sqlite.Cell{Bits: bits, Kind: sqlite.Integer}
}

// Values shows some of a column's rows.
type Values struct {
	Column *Column
	Bits   []uint64
	// Nulls is nil but for an INTEGER column that may be NULL.
	Nulls []bool
}

// Cell is one value.
func (v *Values) Cell(i int) sqlite.Cell {
	if v.Column.Real && v.Bits[i] == NullReal || v.Nulls != nil && v.Nulls[i] {
		return sqlite.Cell{Kind: sqlite.Null}
	}
	return v.Column.cell(v.Bits[i])
}

// Set changes one value of a draft. It is false if the cell does not fit.
func (v *Values) Set(i int, cell sqlite.Cell) (fits bool) {
	v.Bits[i], fits = v.Column.Convert(cell)
	if v.Nulls != nil {
		v.Nulls[i] = IsNull(cell)
	}
	return fits
}
