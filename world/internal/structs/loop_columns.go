package structs

// A loop over component tables fills a batch of items from their columns, visits it, and puts what changed in drafts.

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// loopWorker is what one goroutine of a loop keeps to itself.
type loopWorker struct {
	*loop
	lender lender
	batch  Batch
	// borrowed are the slices that the batch's items are in.
	borrowed []reflect.Value

	// turnRoom holds the batch's ids, and whose turn it is.
	turnRoom     columns.Room
	read, edited columns.Room
	floatWork    floatWork
	misfits      []misfit
	err          error
}

// misfit is a value that its column does not take.
type misfit struct {
	id   int64
	slot slot
	cell sqlite.Cell
}

func (l *loop) overColumns() error {
	l.bindSlots()
	l.pass.Start(l.tables, math.MinInt64, math.MaxInt64)
	defer l.pass.End()
	if !l.InReadOnly && !l.isParallel() {
		l.pass.Hold()
	}
	workers := l.hire()
	rowBytes := 0
	for _, comp := range l.components {
		rowBytes += 2 * int(comp.item.Size()) // an item, and its columns
	}
	l.batchRows = l.pass.SetBatches(rowBytes)
	if l.RowByRow {
		l.batchRows = l.pass.SetSingleRows()
	}
	for _, w := range l.workers[:workers] {
		w.start()
	}
	if err := l.checkFields(); err != nil {
		return err
	}
	l.share(workers, l.pass.Divide(workers), func(worker, task int) {
		w := l.workers[worker]
		w.batch.Task = &l.tasks[task]
		l.pass.Do(worker, task, w.visitBatch)
	})
	if err := l.access.scope.Fatal(); err != nil || l.System == nil {
		return err
	}
	db := l.access.tables.db
	db.Use.Note(0, "")
	err := l.firstFailure(l.workers[:workers])
	if err == nil {
		err = l.pass.Commit()
	}
	return l.access.scope.Failed(db.Located(err))
}

// firstFailure goes by id, and so is the same on any number of cores. A row that is gone by now takes any value.
func (l *loop) firstFailure(workers []*loopWorker) error {
	var misfits []misfit
	for _, w := range workers {
		if w.err != nil {
			return w.err
		}
		misfits = append(misfits, w.misfits...)
	}
	slices.SortFunc(misfits, func(a, b misfit) int {
		return cmp.Or(cmp.Compare(a.id, b.id), a.slot.component-b.slot.component, cmp.Compare(a.slot.field.name, b.slot.field.name))
	})
	for _, m := range misfits {
		if _, exists := l.tables[m.slot.table].Find(m.id); exists {
			return l.components[m.slot.component].refusal(m.slot, m.id, m.cell)
		}
	}
	return nil
}

func (w *loopWorker) start() {
	w.misfits, w.err, w.borrowed = nil, nil, w.borrowed[:0]
	w.turnRoom.Fit(w.batchRows)
	w.read.Fit(w.batchRows)
	w.edited.Fit(w.batchRows)
	for i := range w.floats {
		if i == len(w.floatWork.rooms) {
			w.floatWork.rooms = append(w.floatWork.rooms, columns.Room{})
		}
		w.floatWork.rooms[i].Fit(w.batchRows)
	}
}

func (l *loop) bindSlots() {
	l.tables, l.slots, l.floats = l.tables[:0], l.slots[:0], l.floats[:0]
	for n, comp := range l.components {
		if !slices.Contains(l.tables, comp.columnar) {
			l.tables = append(l.tables, comp.columnar)
		}
		for i := range comp.fields {
			l.slots = append(l.slots, slot{
				field: &comp.fields[i], column: comp.columnOf(i), component: n, table: slices.Index(l.tables, comp.columnar),
			})
		}
	}
	isQuick := func(s slot) bool {
		sharesColumn := func(other slot) bool { return other.column == s.column && other != s }
		return s.column.Real && s.plain() && !slices.ContainsFunc(l.slots, sharesColumn)
	}
	for _, s := range l.slots {
		if isQuick(s) {
			l.floats = append(l.floats, s)
		}
	}
	l.slots = slices.DeleteFunc(l.slots, func(s slot) bool { return slices.Contains(l.floats, s) })
}

// checkFields looks for a value that its field cannot hold, before anything is visited.
func (l *loop) checkFields() (err error) {
	if !slices.ContainsFunc(l.slots, slot.mayNotHold) {
		return nil
	}
	w := l.workers[0]
	for task := range l.pass.Divide(1) {
		l.pass.Do(0, task, func(cursor *columns.Cursor) bool {
			w.keepTurn(cursor)
			for _, s := range l.slots {
				if s.mayNotHold() && cursor.Len() > 0 {
					err = cmp.Or(err, s.check(w.values(cursor, s)))
				}
			}
			return err == nil
		})
	}
	return err
}

// keepTurn drops the rows of other turns.
func (w *loopWorker) keepTurn(cursor *columns.Cursor) {
	if w.Turn.Groups <= 1 {
		return
	}
	for i, id := range cursor.IDs(columns.As[int64](w.turnRoom.Bits)) {
		w.turnRoom.Flags[i] = w.Turn.Has(id)
	}
	cursor.Keep(w.turnRoom.Flags[:cursor.Len()])
}

func (w *loopWorker) values(cursor *columns.Cursor, s slot) columns.Values {
	if s.field.isID {
		return columns.Values{Column: s.column, Bits: columns.As[uint64](cursor.IDs(columns.As[int64](w.read.Bits)))}
	}
	return cursor.Read(s.table, s.column, &w.read)
}

func (w *loopWorker) visitBatch(cursor *columns.Cursor) bool {
	w.keepTurn(cursor)
	if cursor.Len() == 0 {
		return true
	}
	w.batch.FirstID, w.batch.IDs = cursor.IDsFrom(columns.As[int64](w.turnRoom.Bits))
	w.readyItems()
	w.loadFloats(cursor)
	for _, s := range w.slots {
		s.load(w.itemsFor(s), w.values(cursor, s))
	}
	w.batch.Task.keepsItems = false
	w.Visit(&w.batch)
	if w.System == nil {
		return true
	}
	w.saveFloats(cursor)
	for _, s := range w.slots {
		if !s.field.isID {
			w.save(cursor, s)
		}
	}
	if w.batch.Task.keepsItems {
		w.borrowed = w.borrowed[:0]
	}
	return true
}

// readyItems leaves zero whatever in the batch's items is not about to be loaded.
func (w *loopWorker) readyItems() {
	if len(w.borrowed) == 0 {
		w.batch.items = w.batch.items[:0]
		for _, comp := range w.components {
			slice := w.lender.take(comp.item, w.batchRows)
			w.borrowed, w.batch.items = append(w.borrowed, slice), append(w.batch.items, slice.UnsafePointer())
		}
		return
	}
	for i, comp := range w.components {
		if comp.hasOtherBytes {
			w.borrowed[i].Clear()
		}
	}
}

func (w *loopWorker) itemsFor(s slot) span {
	return span{first: unsafe.Add(w.batch.items[s.component], s.field.offset), stride: w.components[s.component].item.Size()}
}

func (w *loopWorker) save(cursor *columns.Cursor, s slot) {
	items, old := w.itemsFor(s), w.values(cursor, s)
	from := s.firstChange(items, old)
	if from == len(old.Bits) {
		return
	}
	if !w.draft(cursor, s, false) {
		return
	}
	edited := cursor.Edit(s.table, s.column, &w.edited, false)
	s.store(items, old, edited, from, func(row int, cell sqlite.Cell) {
		w.misfits = append(w.misfits, misfit{id: w.batch.FirstID + w.batch.IDs[row], slot: s, cell: cell})
	})
	cursor.Save(s.table, edited)
}

func (w *loopWorker) draft(cursor *columns.Cursor, s slot, blank bool) (done bool) {
	err := cursor.Draft(s.table, blank, s.column)
	w.err = cmp.Or(w.err, err)
	return err == nil
}
