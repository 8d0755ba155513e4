package world

// How a loop's rows leave the database and return to it.

import (
	"math"
	"reflect"
	"slices"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// maxGap is the most ids that a bulk UPDATE walks past rather than seeking anew.
const maxGap = 16

// read fills the grid straight from the pages where it can, else by a query.
func (l *loop) read(turn clock.Turn) error {
	db := l.ctx.w.store
	if err := db.Stopped(); err != nil {
		return l.ctx.failed(err)
	}
	if err := db.Flush(); err != nil {
		return l.ctx.failed(err)
	}
	if l.scan(db.Conn.Image(), turn) {
		return nil
	}
	var args []any
	if turn.Groups > 1 {
		args = []any{turn.Groups, turn.Group}
	}
	err := l.ctx.run(db.Cached(joinSQL(l.components, args != nil)), args, &l.rows, nil)
	if err == nil {
		l.grid = gridOf(&l.rows)
	}
	return err
}

func (l *loop) scan(image []byte, turn clock.Turn) bool {
	cursors, width := make([]*btree.Cursor, len(l.components)), 1
	for i, comp := range l.components {
		if comp.root == 0 {
			return false
		}
		cursors[i], width = btree.NewCursor(image, comp.root, comp.stored, width), width+len(comp.fields)
	}
	out := l.scanned.Reset()
entities:
	for id, more := cursors[0].From(math.MinInt64); more && id < math.MaxInt64; id, more = cursors[0].From(id + 1) {
		if !turn.Has(id) {
			continue
		}
		for _, cursor := range cursors[1:] {
			if found, ok := cursor.From(id); !ok || found != id {
				continue entities
			}
		}
		start := len(out.Cells)
		if start+width > cap(out.Cells) {
			out.Cells = slices.Grow(out.Cells, width)
		}
		out.Cells = out.Cells[:start+width]
		row := out.Cells[start:]
		row[0].Bits, row[0].Size, row[0].Kind = uint64(id), 0, sqlite.Integer
		for _, cursor := range cursors {
			if !cursor.Read(row, out) {
				return false
			}
		}
	}
	l.grid = grid{out.Cells, width, out.Bytes()}
	return true
}

func (l *loop) writeBack(comp *component, items span, firstColumn int) error {
	if l.ctx.fatal != nil {
		return l.ctx.fatal
	}
	u := l.collectChanges(comp.fields, items, firstColumn)
	if u.some == 0 {
		return nil
	}
	db := l.ctx.w.store
	st := db.CachedOwn(comp.updateSQL(u)).Statements[0]
	if err := db.Prepare(st); err != nil {
		return err
	}
	if err := l.ctx.permits(st); err != nil { // its triggers are the game's
		return err
	}
	return l.ctx.failed(db.RunFed(st, &l.ranges, &l.feed, l.grid.width))
}

// collectChanges turns a component's part of the grid into the feed for its
// UPDATE, in place, and puts the ids of the changed rows in ranges.
func (l *loop) collectChanges(fields []field, items span, firstColumn int) update {
	g, u := l.grid, update{firstColumn: firstColumn, all: math.MaxUint64}
	l.feed.Reset().Cells = g.cells
	ranges := l.ranges.Reset()
	var lastID uint64
	for row := range g.len() {
		cells := g.cells[row*g.width:]
		id, changed := &cells[0], items.changes(row, fields, cells[firstColumn:], g.bytes, &l.feed)
		if id.Kind = sqlite.Keep; changed == 0 {
			continue
		}
		id.Kind = sqlite.Integer
		if gap := id.Bits - lastID; u.some != 0 && gap <= maxGap {
			u.gaps = u.gaps || gap > 1
			ranges.Cells[len(ranges.Cells)-1].Bits = id.Bits
		} else {
			ranges.Add(*id, *id)
		}
		lastID, u.some, u.all = id.Bits, u.some|changed, u.all&changed
	}
	return u
}

// changes replaces the cells that an item was read from by its new values, or by Keep, and returns the set of changed fields.
func (s span) changes(row int, fields []field, cells []sqlite.Cell, bytes string, feed *sqlite.Values) (changed uint64) {
	cells = cells[:len(fields)]
	for i := range fields {
		f, cell := &fields[i], &cells[i]
		if f.kind != reflect.Float64 || cell.Kind != sqlite.Float {
			if *cell = f.change(s.at(row, f), *cell, bytes, feed); cell.Kind == sqlite.Keep {
				continue
			}
		} else if bits := *(*uint64)(s.at(row, f)); bits != cell.Bits { // the common case, without a call
			cell.Bits = bits
		} else {
			cell.Kind = sqlite.Keep
			continue
		}
		changed |= 1 << (i & (maxFields - 1))
	}
	return changed
}
