package btree

import (
	"encoding/binary"
	"math"
	"sort"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// RowID stands for the rowid in a list of columns.
const RowID = -1

// Cursor moves forward through a rowid table.
type Cursor struct {
	image []byte
	root  uint32
	// slots maps each stored column to its place among those wanted, or to -1.
	slots []int
	// idSlots are the places that want the rowid.
	idSlots []int

	leaf         []byte
	index, count int
	bound        int64 // no rowid on the leaf is higher
	id           int64
	start        int // of the row's record on the leaf; a slice would cost a write barrier for each row
	overflows    bool
}

// NewCursor reads the given columns of a table, which must all differ, into the cells from firstSlot on.
func NewCursor(image []byte, root uint32, columns []int, firstSlot int) *Cursor {
	c := &Cursor{image: image, root: root}
	for i, column := range columns {
		slot := firstSlot + i
		for len(c.slots) <= column {
			c.slots = append(c.slots, -1)
		}
		if column == RowID {
			c.idSlots = append(c.idSlots, slot)
		} else {
			c.slots[column] = slot
		}
	}
	return c
}

// From moves to the first row at or after an id, and returns that row's id.
// Each call must ask for a higher id than the last.
func (c *Cursor) From(id int64) (int64, bool) {
	for seek := id; ; seek = c.bound + 1 {
		if c.leaf == nil || seek > c.bound {
			c.descend(seek)
		}
		for ; c.index < c.count; c.index++ {
			cell := c.leaf[binary.BigEndian.Uint16(c.leaf[leafHeaderBytes+2*c.index:]):]
			size, sizeBytes := varint(cell)
			rowid, idBytes := varint(cell[sizeBytes:])
			if rowid >= id {
				c.id = rowid
				c.start = len(c.leaf) - len(cell) + sizeBytes + idBytes
				c.overflows = size > maxLocalInTable
				if rowid == id {
					c.index++ // the next call asks for a higher id
				}
				return rowid, true
			}
		}
		if c.bound == math.MaxInt64 {
			return 0, false
		}
	}
}

// descend moves to the start of the leaf on which an id belongs.
func (c *Cursor) descend(id int64) {
	c.bound = math.MaxInt64
	for data := pageAt(c.image, c.root); ; {
		count := int(binary.BigEndian.Uint16(data[cellCountAt:]))
		if data[0] != tableInterior {
			c.leaf = data
			c.index, c.count = 0, count
			return
		}
		cell := func(i int) []byte { return data[binary.BigEndian.Uint16(data[interiorHeaderBytes+2*i:]):] }
		key := func(i int) int64 { key, _ := varint(cell(i)[4:]); return key }
		child := data[lastChildAt:]
		if i := sort.Search(count, func(i int) bool { return key(i) >= id }); i < count {
			child, c.bound = cell(i), key(i)
		}
		data = pageAt(c.image, binary.BigEndian.Uint32(child))
	}
}

// Read fills cells, which belong to values, from the current row. It is false
// for a row that needs SQLite: one that overflows, or that predates an added column.
func (c *Cursor) Read(cells []sqlite.Cell, values *sqlite.Values) bool {
	if c.overflows {
		return false
	}
	record := c.leaf[c.start:]
	headerSize, head := varint(record)
	at := int(headerSize) // head moves through the serial types, and at through their values
	var skipped sqlite.Cell
	for _, slot := range c.slots {
		if head >= int(headerSize) {
			return false
		}
		serial, cell := int64(record[head]), &skipped
		head++
		if serial >= 0x80 {
			var used int
			serial, used = varint(record[head-1:])
			head += used - 1
		}
		if slot >= 0 {
			cell = &cells[slot]
		}
		switch serial {
		case serialFloat:
			cell.Bits, cell.Size, cell.Kind = binary.BigEndian.Uint64(record[at:]), 0, sqlite.Float
			at += 8
		case serialNull:
			cell.Bits, cell.Size, cell.Kind = 0, 0, sqlite.Null
		default:
			at += readOther(cell, serial, record[at:], slot >= 0, values)
		}
	}
	for _, slot := range c.idSlots {
		cells[slot] = sqlite.IntCell(c.id)
	}
	return true
}

// readOther reads an integer, text or a blob, and returns its size.
func readOther(cell *sqlite.Cell, serial int64, body []byte, wanted bool, values *sqlite.Values) (size int) {
	switch {
	case serial < serialFloat:
		size = integerSizes[serial]
		n := int64(int8(body[0]))
		for _, b := range body[1:size] {
			n = n<<8 | int64(b)
		}
		*cell = sqlite.IntCell(n)
	case serial < serialBytes:
		*cell = sqlite.IntCell(serial - serialZero)
	default:
		size = int(serial-serialBytes) / 2
		if wanted {
			kind := sqlite.Blob - sqlite.Kind(serial&1) // Text comes just before Blob
			*cell = values.Intern(kind, unsafe.String(unsafe.SliceData(body), len(body[:size])))
		}
	}
	return size
}
