package structs

// A loop that has an ordinary table reads all its rows first, visits them, and then writes back what changed.

import (
	"math"
	"reflect"
	"slices"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// maxGap is the most ids that a bulk UPDATE walks past rather than seeking anew.
const maxGap = 16

func (l *loop) overRows() error {
	if err := l.read(l.Turn); err != nil {
		return err
	}
	workers, count := l.hire(), l.grid.len()
	spans, column := make([]span, len(l.components)), 1
	for i, comp := range l.components {
		spans[i] = span{first: l.newItems(comp, count).UnsafePointer(), stride: comp.item.Size()}
		if err := spans[i].decode(comp.fields, l.grid, column); err != nil {
			return err
		}
		column += len(comp.fields)
	}
	l.ids = l.ids[:0]
	for row := range slices.Chunk(l.grid.cells, l.grid.width) {
		l.ids = append(l.ids, row[0].Int())
	}
	tasks := min(count, 1)
	if l.isParallel() {
		tasks = min(count, workers*columns.TasksPerWorker)
	}
	l.share(workers, tasks, func(worker, task int) {
		b, from := &l.workers[worker].batch, task*count/tasks
		b.IDs, b.items, b.Task = l.ids[from:(task+1)*count/tasks], b.items[:0], &l.tasks[task]
		b.FirstID = 0
		for _, items := range spans {
			b.items = append(b.items, items.item(from))
		}
		l.Visit(b)
	})
	column = 1
	for i := 0; i < len(l.components) && l.System != nil; i++ {
		if err := l.writeBack(l.components[i], spans[i], column); err != nil {
			return err
		}
		column += len(l.components[i].fields)
	}
	return l.access.scope.Fatal()
}

// newItems gives zero ones. A system may keep pointers to those of a loop over ordinary tables alone.
func (l *loop) newItems(comp *Component, count int) reflect.Value {
	allOrdinary := !slices.ContainsFunc(l.components, func(c *Component) bool { return !c.isOrdinary() })
	if l.System != nil && allOrdinary {
		return reflect.MakeSlice(reflect.SliceOf(comp.item), count, count)
	}
	return l.workers[0].lender.take(comp.item, count)
}

// read fills the grid straight from the pages where it can, else by a query.
func (l *loop) read(turn clock.Turn) error {
	db := l.access.tables.db
	if db.Conn.InTransaction() {
		if err := db.Flush(); err != nil {
			return l.access.scope.Failed(err)
		}
	}
	if l.scan(db.Conn.Image(), turn) {
		return nil
	}
	args, byTurn := l.access.tables.cells.Reset(), turn.Groups > 1
	if byTurn {
		args.Add(sqlite.IntCell(turn.Groups), sqlite.IntCell(turn.Group))
	}
	err := l.access.scope.Run(joinSQL(l.components, byTurn), args, &l.rows)
	if err == nil {
		l.grid = gridOf(&l.rows)
	}
	return err
}

// scan fills the grid from the pages. It is false if a table or a row needs SQLite.
func (l *loop) scan(image []byte, turn clock.Turn) bool {
	cursors := make([]*btree.Cursor, len(l.components))
	width := 1 // the id comes first
	for i, comp := range l.components {
		if comp.root == 0 {
			return false
		}
		cursors[i] = btree.NewCursor(image, comp.root, comp.stored, width)
		width += len(comp.fields)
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
	l.grid = grid{cells: out.Cells, width: width, bytes: out.Bytes()}
	return true
}

func (l *loop) writeBack(comp *Component, items span, firstColumn int) error {
	if err := l.access.scope.Fatal(); err != nil {
		return err
	}
	u := l.collectChanges(comp.fields, items, firstColumn)
	if u.some == 0 {
		return nil
	}
	if err := l.checkConversions(comp, firstColumn); err != nil {
		return err
	}
	db := l.access.tables.db
	if !comp.isOrdinary() {
		db.Use.Note(0, "a loop also visits an ordinary table")
		return l.access.scope.Failed(db.Located(comp.columnar.Update(l.grid.cells, l.grid.width, comp.sourcesFrom(firstColumn))))
	}
	st := db.CachedOwn(comp.updateSQL(u)).Statements[0]
	if err := db.Prepare(st); err != nil {
		return err
	}
	if err := l.access.scope.Permits(st); err != nil { // the statement is Tickbase's own, but it may fire the game's triggers
		return err
	}
	return l.access.scope.Failed(db.RunFed(st, &l.ranges, &l.feed, l.grid.width))
}

// collectChanges turns a component's part of the grid into the feed for its
// UPDATE, in place, and puts the ids of the changed rows in ranges.
func (l *loop) collectChanges(fields []field, items span, firstColumn int) update {
	g := l.grid
	u := update{firstColumn: firstColumn, all: math.MaxUint64}
	l.feed.Reset().Cells = g.cells
	ranges := l.ranges.Reset()
	var lastID uint64
	for row := range g.len() {
		cells := g.cells[row*g.width:]
		id := &cells[0]
		changed := items.changes(row, fields, cells[firstColumn:], g.bytes, &l.feed)
		if changed == 0 {
			id.Kind = sqlite.Keep
			continue
		}
		id.Kind = sqlite.Integer
		if gap := id.Bits - lastID; u.some != 0 && gap <= maxGap {
			u.gaps = u.gaps || gap > 1
			ranges.Cells[len(ranges.Cells)-1].Bits = id.Bits
		} else {
			ranges.Add(*id, *id)
		}
		lastID = id.Bits
		u.some |= changed
		u.all &= changed
	}
	return u
}

// changes replaces the cells that an item was read from by its new values, or by Keep.
// It returns a bit for each field that changed.
func (s span) changes(row int, fields []field, cells []sqlite.Cell, bytes string, feed *sqlite.Values) (changed uint64) {
	cells = cells[:len(fields)]
	for i := range fields {
		f, cell := &fields[i], &cells[i]
		if f.kind != reflect.Float64 || cell.Kind != sqlite.Float {
			*cell = f.change(s.at(row, f), *cell, bytes, feed)
			if cell.Kind == sqlite.Keep {
				continue
			}
		} else if bits := *(*uint64)(s.at(row, f)); bits != cell.Bits { // the common case, without a call
			cell.Bits = bits
		} else {
			cell.Kind = sqlite.Keep
			continue
		}
		changed |= 1 << (i & (maxFields - 1)) // the mask spares the compiler a check of the shift
	}
	return changed
}
