package columns

// #include "columns.h"
import "C"

import (
	"bytes"
	"slices"
)

// Cursor stands on one batch of a [Pass]: a part of a chunk, or several chunks that have few rows.
// Tables are numbered as the pass was given them.
type Cursor struct {
	pass *Pass
	// The task goes on from that row of the first table's chunk in that piece, and ends before another.
	piece, row       int
	endPiece, endRow int

	spans []span
	count int
	// Unless the rows are picked, each span has a run of them, which is the same in every table.
	picked bool
	picks  [][]uint16 // for each table, a row of its span's chunk for each row of the batch

	// Memory for join, Keep and Draft.
	kept    [chunkRows]bool
	places  [chunkRows]uint16
	drafted []int32
}

// span is the part of a batch that lies in one piece.
type span struct {
	piece, first, count int // as in tb_span
}

func (c *Cursor) base(table int, s span) chunk { return chunk{c.pass.edits[table][s.piece].base} }

func (c *Cursor) open(t task) {
	c.piece, c.endPiece = t.firstPiece, t.endPiece
	rows := c.base(0, span{piece: t.endPiece - 1}).len()
	c.row, c.endRow = t.part*rows/t.parts, (t.part+1)*rows/t.parts
	for len(c.picks) < len(c.pass.tables) {
		c.picks = append(c.picks, make([]uint16, chunkRows))
	}
}

// next moves to a batch that has rows.
func (c *Cursor) next() bool {
	for c.count = 0; c.count == 0 && c.piece < c.endPiece; {
		c.fill()
		for table := 1; table < len(c.pass.tables); table++ {
			if slices.ContainsFunc(c.spans, func(s span) bool { return !sameIDs(c.base(0, s), c.base(table, s)) }) {
				c.join(table)
			} else if c.picked {
				copy(c.picks[table], c.picks[0][:c.count])
			}
		}
	}
	return c.count > 0
}

// fill takes the first table's next rows.
func (c *Cursor) fill() {
	c.spans, c.picked = c.spans[:0], false
	for c.piece < c.endPiece && c.count < c.pass.batchRows {
		s := span{piece: c.piece, first: c.row}
		end := c.endRow
		if c.piece < c.endPiece-1 {
			end = c.base(0, s).len()
		}
		s.count = min(end-c.row, c.pass.batchRows-c.count)
		if s.count > 0 {
			c.spans = append(c.spans, s)
		}
		c.count, c.row = c.count+s.count, c.row+s.count
		if c.row == end {
			c.piece, c.row = c.piece+1, 0
		}
	}
}

func sameIDs(a, b chunk) bool {
	return a.len() == b.len() && (a.len() == chunkRows || bytes.Equal(bytesOf(a.offsets()), bytesOf(b.offsets())))
}

// pick lists the batch's rows one by one.
func (c *Cursor) pick() {
	for table := 0; !c.picked && table < len(c.pass.tables); table++ {
		picks := c.picks[table]
		for _, s := range c.spans {
			for n := range picks[:s.count] {
				picks[n] = uint16(s.first + n)
			}
			picks = picks[s.count:]
		}
	}
	c.picked = true
}

// join finds the batch's ids in another table, and drops those that it lacks.
func (c *Cursor) join(table int) {
	c.pick()
	n := 0
	for _, s := range c.spans {
		wanted, offsets := c.base(0, s).offsets(), c.base(table, s).offsets()
		at, _ := slices.BinarySearch(offsets, wanted[c.picks[0][n]])
		for end := n + s.count; n < end; n++ {
			offset := wanted[c.picks[0][n]]
			if len(offsets) == chunkRows {
				at = int(offset)
			}
			for at < len(offsets) && offsets[at] < offset {
				at++
			}
			c.picks[table][n], c.kept[n] = uint16(at), at < len(offsets) && offsets[at] == offset
		}
	}
	c.Keep(c.kept[:c.count])
}

// Len is the number of rows in the batch.
func (c *Cursor) Len() int { return c.count }

// Keep drops the batch's rows that are not marked.
func (c *Cursor) Keep(marked []bool) {
	if !slices.Contains(marked, false) {
		return
	}
	count := 0
	for n, keep := range marked {
		c.places[count%chunkRows] = uint16(n) // without a jump, which the CPU would often guess wrong
		count += oneIf(keep)
	}
	// Each span had the batch's places from start on. Those that it keeps move to the places from n on.
	start, n := 0, 0
	for i := range c.spans {
		s := &c.spans[i]
		kept, _ := slices.BinarySearch(c.places[n:count], uint16(start+s.count))
		for _, picks := range c.picks[:len(c.pass.tables)] {
			for at, place := range c.places[n : n+kept] {
				if c.picked {
					picks[n+at] = picks[place]
				} else {
					picks[n+at] = uint16(s.first + int(place) - start)
				}
			}
		}
		start, n, s.count = start+s.count, n+kept, kept
	}
	c.count, c.picked = count, true
	c.spans = slices.DeleteFunc(c.spans, func(s span) bool { return s.count == 0 })
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// IDs fills the start of room with the batch's ids.
func (c *Cursor) IDs(room []int64) []int64 {
	n := 0
	for _, s := range c.spans {
		base, ids := c.base(0, s), room[n:][:s.count]
		firstID, offsets := base.firstID(), base.offsets()
		if c.picked {
			for i, row := range c.picks[0][n:][:len(ids)] {
				ids[i] = firstID + int64(offsets[row])
			}
		} else {
			for i, offset := range offsets[s.first:][:len(ids)] {
				ids[i] = firstID + int64(offset)
			}
		}
		n += s.count
	}
	return room[:n]
}

var counting = func() (numbers [chunkRows]int64) {
	for i := range numbers {
		numbers[i] = int64(i)
	}
	return numbers
}()

// IDsFrom is IDs as a number and what to add to it for each. Where no id is missing, that takes no work. They must not be changed.
func (c *Cursor) IDsFrom(room []int64) (base int64, above []int64) {
	if first := c.spans[0]; c.inPlace() && c.base(0, first).len() == chunkRows {
		return c.base(0, first).firstID(), counting[first.first:][:c.count]
	}
	return 0, c.IDs(room)
}
