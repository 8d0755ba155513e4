package world

// How a loop's rows leave the database and return to it.

import (
	"math"
	"reflect"
	"slices"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/internal/btree"
	"github.com/tickbase/tickbase/internal/sqlite"
	"github.com/tickbase/tickbase/internal/store"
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
	err := l.ctx.run(db.Cached(joinSQL(l.components, args != nil), store.Parse), args, &l.rows, nil)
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
		cursors[i], width = btree.NewCursor(image, comp.root, comp.stored), width+len(comp.fields)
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
		out.Cells = slices.Grow(out.Cells, width)[:start+width]
		row := out.Cells[start:]
		row[0], row = sqlite.IntCell(id), row[1:]
		for i, cursor := range cursors {
			if !cursor.Read(row, out) {
				return false
			}
			row = row[len(l.components[i].fields):]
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
	st := db.Cached(comp.updateSQL(u), store.Own).Statements[0]
	if err := db.Prepare(st); err != nil {
		return err
	}
	if err := l.ctx.permits(st); err != nil { // its triggers are the game's
		return err
	}
	return l.ctx.failed(db.RunFed(st, &l.ranges, &l.feed, 1+len(comp.fields)))
}

// collectChanges puts the changed rows in the feed, and their ids in ranges.
func (l *loop) collectChanges(fields []field, items span, firstColumn int) update {
	g, u := l.grid, update{all: math.MaxUint64}
	feed, ranges := l.feed.Reset(), l.ranges.Reset()
	width, used := 1+len(fields), 0
	feed.Cells = slices.Grow(feed.Cells, g.len()*width)[:g.len()*width]
	for row := range g.len() {
		id, fed := g.cells[row*g.width], feed.Cells[used:used+width]
		changed := items.changes(row, fields, g.cells[row*g.width+firstColumn:], g.bytes, fed[1:], feed)
		if changed == 0 {
			continue
		}
		fed[0], used, u.some, u.all = id, used+width, u.some|changed, u.all&changed
		if last := len(ranges.Cells) - 1; last > 0 && id.Bits-ranges.Cells[last].Bits <= maxGap {
			u.gaps = u.gaps || id.Bits-ranges.Cells[last].Bits > 1
			ranges.Cells[last] = id
		} else {
			ranges.Add(id, id)
		}
	}
	feed.Cells = feed.Cells[:used]
	return u
}

// changes compares one item with the cells that it was read from, and returns the set of changed fields.
func (s span) changes(row int, fields []field, old []sqlite.Cell, bytes string, fed []sqlite.Cell, feed *sqlite.Values) (changed uint64) {
	old, fed = old[:len(fields)], fed[:len(fields)]
	for i := range fields {
		f, cell := &fields[i], &fed[i]
		if f.kind != reflect.Float64 || old[i].Kind != sqlite.Float {
			*cell = f.change(s.at(row, f), old[i], bytes, feed)
		} else if cell.Bits, cell.Kind = *(*uint64)(s.at(row, f)), sqlite.Float; cell.Bits == old[i].Bits { // the common case, without a call
			cell.Kind = sqlite.Keep
		}
		if cell.Kind != sqlite.Keep {
			changed |= 1 << (i & (maxFields - 1))
		}
	}
	return changed
}
