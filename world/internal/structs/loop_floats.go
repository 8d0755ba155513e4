package structs

// The quick way for float64 fields over REAL columns, which are most of what a hot loop moves.
// In a batch that has a NULL or a NaN, such a field goes the way of any other.

import "github.com/tickbase/tickbase/world/internal/columns"

// floatWork is a worker's memory for them. The slices follow the loop's floats.
type floatWork struct {
	loaded, stored columns.Fields
	rooms          []columns.Room
	changed        []changedFloat
}

type changedFloat struct {
	slot
	edited columns.Values
}

func (w *loopWorker) loadFloats(cursor *columns.Cursor) {
	f := &w.floatWork
	f.loaded.Reset()
	for i, s := range w.floats {
		items := w.itemsFor(s)
		f.loaded.Add(cursor.Read(s.table, s.column, &f.rooms[i]).Bits, items.first, items.stride)
	}
	f.loaded.Load()
	for i, s := range w.floats {
		if f.loaded.MayHaveNaN(i) {
			s.load(w.itemsFor(s), w.values(cursor, s))
		}
	}
}

func (w *loopWorker) saveFloats(cursor *columns.Cursor) {
	f := &w.floatWork
	f.loaded.Compare()
	f.stored.Reset()
	f.changed = f.changed[:0]
	for i, s := range w.floats {
		switch {
		case f.loaded.MayHaveNaN(i):
			w.save(cursor, s)
		case f.loaded.Differs(i) && w.draft(cursor, s, true):
			items, edited := w.itemsFor(s), cursor.Edit(s.table, s.column, &f.rooms[i], true)
			f.stored.Add(edited.Bits, items.first, items.stride)
			f.changed = append(f.changed, changedFloat{slot: s, edited: edited})
		}
	}
	f.stored.Store()
	for i, c := range f.changed {
		cursor.Save(c.table, c.edited)
		if f.stored.MayHaveNaN(i) {
			w.save(cursor, c.slot)
		}
	}
}
