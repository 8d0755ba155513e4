package columns

/*
#include "columns.h"
#cgo nocallback tb_find
*/
import "C"

import (
	"slices"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Table is the rows of one component.
type Table struct {
	Definition
	store *Store
	c     *C.tb_table // nil once it is freed, which only an empty one is

	// sum is the hash at a version of the table.
	sum      uint64
	summedAt C.i64
}

func (s *Store) newTable(d Definition) (*Table, error) {
	c := C.tb_new_table(s.c)
	if c == nil {
		return nil, s.conn.Failure(sqlite.CodeNoMemory)
	}
	addLane := func(width C.uchar) int32 {
		c.widths[c.lane_count] = width
		c.row_bytes += C.i64(width)
		c.lane_count++
		return int32(c.lane_count - 1)
	}
	addLane(2)
	d.Columns = slices.Clone(d.Columns)
	for i := range d.Columns {
		column := &d.Columns[i]
		column.lane = addLane(8)
		if !column.Real && !column.NotNull {
			column.nullLane = addLane(1)
		}
		c.columns[i] = C.tb_column{
			name: C.CString(column.Name), _type: C.CString(column.Type), real: flag(column.Real), not_null: flag(column.NotNull),
			lane: C.int(column.lane), null_lane: C.int(column.nullLane),
			fallback: C.tb_cell{bits: C.uint64_t(column.Default.Bits), kind: C.uint32_t(column.Default.Kind)},
		}
	}
	c.name, c.declaration, c.column_count = C.CString(d.Name), C.CString(d.declaration()), C.int(len(d.Columns))
	return &Table{Definition: d, store: s, c: c}, nil
}

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}

// Len is the number of rows.
func (t *Table) Len() int { return int(t.c.rows) }

func (t *Table) entries() []C.tb_entry {
	if t.c == nil {
		return nil
	}
	return view[C.tb_entry](&t.c.entries)
}

// Hash is the sum of the chunks' hashes.
func (t *Table) Hash() uint64 {
	if t.summedAt == t.c.version {
		return t.sum
	}
	t.sum, t.summedAt = 0, t.c.version
	entries := t.entries()
	for i := range entries {
		if entries[i].hash == 0 {
			entries[i].hash = t.hash(chunk{entries[i].chunk})
		}
		t.sum += uint64(entries[i].hash)
	}
	return t.sum
}

// Row is one row of a table, until the table changes.
type Row struct {
	chunk chunk
	index int
}

// Find looks up an entity's row.
func (t *Table) Find(id int64) (row Row, found bool) {
	place := int(C.tb_find(t.c, C.i64(id)))
	if place < 0 {
		return Row{}, false
	}
	return Row{chunk: chunk{t.entries()[place/chunkRows].chunk}, index: place % chunkRows}, true
}

// Cell is the row's value in one of its table's columns.
func (r Row) Cell(column *Column) sqlite.Cell {
	values := r.chunk.values(column)
	return values.Cell(r.index)
}

// Sources says, for each column of a table, which cell of a row it is written from; 0 for none.
type Sources []int32

func (s Sources) c() *C.int32_t { return (*C.int32_t)(unsafe.SliceData(s)) }

// Update writes rows of that width, all or none. Each starts with its id.
// A Keep cell leaves its column alone, or in place of the id its row.
func (t *Table) Update(rows []sqlite.Cell, width int, sources Sources) error {
	return t.store.failure(C.tb_update_rows(t.c, cCells(rows), C.i64(len(rows)/width), C.i64(width), sources.c()))
}

func cCells(cells []sqlite.Cell) *C.tb_cell {
	return (*C.tb_cell)(unsafe.Pointer(unsafe.SliceData(cells)))
}

// Add inserts one such row, or overwrites its columns if the table has it.
func (t *Table) Add(row []sqlite.Cell, sources Sources) error {
	return t.store.failure(C.tb_add(t.c, cCells(row), sources.c()))
}

// OnConflict is what an update does about a NULL for a column that takes none.
type OnConflict C.int

// They are as in an OR clause.
const (
	Abort   OnConflict = C.SQLITE_ABORT
	Ignore  OnConflict = C.SQLITE_IGNORE
	Replace OnConflict = C.SQLITE_REPLACE
)

// UpdateFrom is Update with the rows of a query. Of several with one id, the last counts. It sets changes().
func (t *Table) UpdateFrom(query *sqlite.Stmt, args *sqlite.Values, sources Sources, onConflict OnConflict) error {
	stmt, err := query.Bind(args)
	if err != nil {
		return err
	}
	return t.store.failure(C.tb_update_from(t.c, (*C.sqlite3_stmt)(stmt), sources.c(), C.int(onConflict)))
}
