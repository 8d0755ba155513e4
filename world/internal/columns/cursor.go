package columns

/*
#include "columns.h"
#cgo noescape tb_draft
#cgo nocallback tb_draft
*/
import "C"

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// BatchRows is the most rows of a batch: few enough for several columns of them to stay in the fastest cache.
const BatchRows = 512

// Cursor stands on one batch of a [Pass]. Tables are numbered as the pass was given them.
type Cursor struct {
	pass  *Pass
	piece int
	// from and to are the rows of the first table that are still to come.
	from, to int
	sides    []side
	// aligned is true if all tables have the same ids in this piece.
	aligned bool

	// The batch has count rows. Unless picked, they start at row first of every table.
	count, first int
	picked       bool
	kept         [BatchRows]bool
}

// side is one table's part in a cursor.
type side struct {
	base  chunk
	picks [BatchRows]uint16
	// reached is how far the search for the first table's ids has come.
	reached int
}

func (c *Cursor) open(piece, part int) {
	p := c.pass
	c.piece, c.aligned = piece, true
	c.sides = slices.Grow(c.sides[:0], len(p.tables))[:len(p.tables)]
	for i := range c.sides {
		c.sides[i].base, c.sides[i].reached = chunk{p.edits[i][piece].base}, 0
		c.aligned = c.aligned && (i == 0 || sameIDs(c.sides[0].base, c.sides[i].base))
	}
	rows := c.sides[0].base.len()
	c.from, c.to = part*rows/p.parts, (part+1)*rows/p.parts
}

func sameIDs(a, b chunk) bool {
	return a.len() == b.len() && (a.len() == chunkRows || bytes.Equal(bytesOf(a.offsets()), bytesOf(b.offsets())))
}

// next moves to a batch that has rows.
func (c *Cursor) next() bool {
	for c.count = 0; c.count == 0 && c.from < c.to; {
		c.first, c.count, c.picked = c.from, min(c.to-c.from, BatchRows), false
		c.from += c.count
		for i := 1; !c.aligned && i < len(c.sides); i++ {
			c.join(&c.sides[i])
		}
	}
	return c.count > 0
}

// pick lists the batch's rows one by one.
func (c *Cursor) pick() {
	for i := 0; !c.picked && i < len(c.sides); i++ {
		picks := c.sides[i].picks[:c.count]
		for n := range picks {
			picks[n] = uint16(c.first + n)
		}
	}
	c.picked = true
}

// join finds the batch's ids in another table, and drops those that it lacks.
func (c *Cursor) join(other *side) {
	c.pick()
	wanted, offsets, at := c.sides[0].base.offsets(), other.base.offsets(), other.reached
	for n, row := range c.sides[0].picks[:c.count] {
		for at < len(offsets) && offsets[at] < wanted[row] {
			at++
		}
		other.picks[n], c.kept[n] = uint16(at), at < len(offsets) && offsets[at] == wanted[row]
	}
	other.reached = at
	c.Keep(c.kept[:c.count])
}

// Len is the number of rows in the batch.
func (c *Cursor) Len() int { return c.count }

// Keep drops the batch's rows that are not marked.
func (c *Cursor) Keep(marked []bool) {
	if !slices.Contains(marked, false) {
		return
	}
	c.pick()
	for i := range c.sides {
		picks, kept := &c.sides[i].picks, 0
		for n, keep := range marked {
			picks[kept] = picks[n]
			if keep {
				kept++
			}
		}
		c.count = kept
	}
}

// IDs fills the start of room with the batch's ids.
func (c *Cursor) IDs(room []int64) []int64 {
	base, ids := c.sides[0].base, room[:c.count]
	firstID, offsets := base.firstID(), base.offsets()
	if c.picked {
		for n, row := range c.sides[0].picks[:c.count] {
			ids[n] = firstID + int64(offsets[row])
		}
		return ids
	}
	for n, offset := range offsets[c.first:][:len(ids)] {
		ids[n] = firstID + int64(offset)
	}
	return ids
}

// Room is memory for a column of one batch.
type Room struct {
	Bits  [BatchRows]uint64
	Flags [BatchRows]bool
}

// Read shows a column of the batch: in place if it can, and else in room. The values must not be changed.
func (c *Cursor) Read(table int, column *Column, room *Room) Values {
	return c.rowsOf(c.sides[table].base, table, column, room)
}

func (c *Cursor) rowsOf(ch chunk, table int, column *Column, room *Room) Values {
	all := ch.values(column)
	if !c.picked {
		return all.part(c.first, c.count)
	}
	v := room.values(all, c.count)
	picks := c.sides[table].picks[:c.count]
	gather(v.Bits, all.Bits, picks)
	if v.Nulls != nil {
		gather(v.Nulls, all.Nulls, picks)
	}
	return v
}

func (v Values) part(first, count int) Values {
	v.Bits = v.Bits[first:][:count]
	if v.Nulls != nil {
		v.Nulls = v.Nulls[first:][:count]
	}
	return v
}

func (r *Room) values(like Values, count int) Values {
	v := Values{Column: like.Column, Bits: r.Bits[:count]}
	if like.Nulls != nil {
		v.Nulls = r.Flags[:count]
	}
	return v
}

func gather[T any](to, from []T, picks []uint16) {
	for n, row := range picks {
		to[n] = from[row]
	}
}

func scatter[T any](to, from []T, picks []uint16) {
	for n, row := range picks {
		to[row] = from[n]
	}
}

// Draft readies columns of a table for [Cursor.Edit].
func (c *Cursor) Draft(table int, columns ...*Column) error {
	t, edit := c.pass.tables[table], &c.pass.edits[table][c.piece]
	if c.pass.parts > 1 {
		c.pass.pieces[c.piece].drafting.Lock()
		defer c.pass.pieces[c.piece].drafting.Unlock()
	}
	var room [16]int32
	lanes := room[:0]
	for _, column := range columns {
		if edit.draft != nil && (chunk{edit.draft}).lane(column.lane).block != (chunk{edit.base}).lane(column.lane).block {
			continue
		}
		if column.nullLane != 0 {
			lanes = append(lanes, column.nullLane)
		}
		lanes = append(lanes, column.lane)
	}
	if len(lanes) == 0 {
		return nil
	}
	draft := C.tb_draft(t.c, edit.base, edit.draft, (*C.int32_t)(unsafe.SliceData(lanes)), C.int(len(lanes)))
	if draft == nil {
		return &sqlite.Error{Code: sqlite.CodeNoMemory, Message: "out of memory", Offset: -1}
	}
	if edit.draft == nil { // other workers may be reading it
		edit.draft = draft
	}
	return nil
}

// Edit shows a drafted column of the batch: in place if it can, and else in room. Changes count after [Cursor.Save].
func (c *Cursor) Edit(table int, column *Column, room *Room) Values {
	return c.rowsOf(chunk{c.pass.edits[table][c.piece].draft}, table, column, room)
}

// Save takes back what Edit gave.
func (c *Cursor) Save(table int, edited Values) {
	if !c.picked {
		return
	}
	all, picks := chunk{c.pass.edits[table][c.piece].draft}.values(edited.Column), c.sides[table].picks[:c.count]
	scatter(all.Bits, edited.Bits, picks)
	if all.Nulls != nil {
		scatter(all.Nulls, edited.Nulls, picks)
	}
}
