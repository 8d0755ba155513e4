package columns

// Reading and writing the columns of a cursor's batch.

/*
#include "columns.h"
#cgo nocallback tb_draft
#cgo nocallback tb_copy_runs
*/
import "C"

import (
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Room is memory for a column of one batch.
type Room struct {
	Bits  []uint64
	Flags []bool
}

// Fit makes room for that many rows.
func (r *Room) Fit(rows int) {
	if len(r.Bits) < rows {
		r.Bits, r.Flags = make([]uint64, rows), make([]bool, rows)
	}
}

// inPlace is true if the batch is one run of one chunk.
func (c *Cursor) inPlace() bool { return !c.picked && len(c.spans) == 1 }

// Read shows a column of the batch: in place if it can, and else in room. The values must not be changed.
func (c *Cursor) Read(table int, column *Column, room *Room) Values {
	return c.show(table, column, room, false, true)
}

// Edit is Read for a column that has been drafted. Changes count after [Cursor.Save]. With blank, all must be written.
func (c *Cursor) Edit(table int, column *Column, room *Room, blank bool) Values {
	return c.show(table, column, room, true, !blank)
}

func (c *Cursor) show(table int, column *Column, room *Room, drafts, filled bool) Values {
	v := Values{Column: column}
	v.Bits = showLane(c, table, column.lane, room.Bits, drafts, filled)
	if column.nullLane != 0 {
		v.Nulls = showLane(c, table, column.nullLane, room.Flags, drafts, filled)
	}
	return v
}

func (c *Cursor) chunkOf(table int, s span, draft bool) chunk {
	if draft {
		return chunk{c.pass.edits[table][s.piece].draft}
	}
	return c.base(table, s)
}

func showLane[T any](c *Cursor, table int, lane int32, room []T, drafts, filled bool) []T {
	if c.inPlace() {
		return laneOf[T](c.chunkOf(table, c.spans[0], drafts), lane)[c.spans[0].first:][:c.count]
	}
	if filled && !c.picked {
		c.copyRuns(table, lane, unsafe.Pointer(&room[:c.count][0]), drafts, false)
	}
	for i, n := 0, 0; filled && c.picked && i < len(c.spans); i, n = i+1, n+c.spans[i].count {
		s := c.spans[i]
		all, part := laneOf[T](c.chunkOf(table, s, drafts), lane), room[n:][:s.count]
		for at, row := range c.picks[table][n:][:len(part)] {
			part[at] = all[row]
		}
	}
	return room[:c.count]
}

// Save takes back what Edit gave.
func (c *Cursor) Save(table int, edited Values) {
	saveLane(c, table, edited.Column.lane, edited.Bits)
	if edited.Nulls != nil {
		saveLane(c, table, edited.Column.nullLane, edited.Nulls)
	}
}

func saveLane[T any](c *Cursor, table int, lane int32, edited []T) {
	if !c.inPlace() && !c.picked {
		c.copyRuns(table, lane, unsafe.Pointer(&edited[0]), true, true)
	}
	for i, n := 0, 0; c.picked && i < len(c.spans); i, n = i+1, n+c.spans[i].count {
		s := c.spans[i]
		all, part := laneOf[T](c.chunkOf(table, s, true), lane), edited[n:][:s.count]
		for at, row := range c.picks[table][n:][:len(part)] {
			all[row] = part[at]
		}
	}
}

// copyRuns copies a lane of the spans to room, or back from it.
func (c *Cursor) copyRuns(table int, lane int32, room unsafe.Pointer, drafts, back bool) {
	spans, width := (*C.tb_span)(unsafe.Pointer(&c.spans[0])), c.pass.tables[table].c.widths[lane]
	C.tb_copy_runs(c.pass.address(table), spans, C.int(len(c.spans)), C.int(lane), C.int(width), (*C.char)(room), flag(drafts), flag(back))
}

// Draft readies columns of a table for [Cursor.Edit]. With blank, every row of the batch must then be written.
func (c *Cursor) Draft(table int, blank bool, columns ...*Column) error {
	p := c.pass
	var room [16]int32
	lanes := room[:0]
	for _, column := range columns {
		lanes = append(lanes, column.lane)
		if column.nullLane != 0 {
			lanes = append(lanes, column.nullLane)
		}
	}
	p.drafting.Lock()
	err := c.takeBlocks(table, lanes)
	if p.sharesPieces { // another worker may write to them as soon as it has the lock
		defer p.drafting.Unlock()
	} else {
		p.drafting.Unlock()
	}
	for i := 0; err == nil && i < len(c.drafted); i += 2 {
		edit, lane := p.edits[table][c.drafted[i]], int(c.drafted[i+1])
		if !blank || !c.covers(int(c.drafted[i]), chunk{edit.base}) {
			copy(p.tables[table].laneBytes(chunk{edit.draft}, lane), p.tables[table].laneBytes(chunk{edit.base}, lane))
		}
	}
	return err
}

// covers reports whether the batch has every row of a chunk in one of its pieces.
func (c *Cursor) covers(piece int, ch chunk) bool {
	at := min(piece-c.spans[0].piece, len(c.spans)-1) // right, unless a piece has no rows left
	return c.spans[at].piece == piece && c.spans[at].count == ch.len()
}

// takeBlocks gives the drafts a block of their own for each lane that has none yet. It lists those in c.drafted, as piece and lane.
func (c *Cursor) takeBlocks(table int, lanes []int32) error {
	edits := c.pass.edits[table]
	c.drafted = c.drafted[:0]
	for _, s := range c.spans {
		edit := edits[s.piece]
		for _, lane := range lanes {
			if edit.draft == nil || (chunk{edit.draft}).lane(lane).block == (chunk{edit.base}).lane(lane).block {
				c.drafted = append(c.drafted, int32(s.piece), lane)
			}
		}
	}
	if len(c.drafted) == 0 {
		return nil
	}
	if C.tb_draft(c.pass.tables[table].c, c.pass.address(table), (*C.int32_t)(&c.drafted[0]), C.int(len(c.drafted)/2)) != 0 {
		return &sqlite.Error{Code: sqlite.CodeNoMemory, Message: "out of memory", Offset: -1}
	}
	return nil
}
