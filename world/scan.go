package world

import (
	"reflect"

	"github.com/tickbase/tickbase/world/internal/structs"
)

// Scan calls visit, in order of id, with a copy of each entity's component A. It only reads,
// so it serves drawing, bots and [Derive] as well as systems.
func Scan[A Component](r Reader, visit func(id int64, a A)) error {
	return r.reader().scan(func(b *structs.Batch) {
		first := structs.Items[A](b, 0)
		for i, id := range b.IDs {
			visit(b.FirstID+id, first[i])
		}
	}, reflect.TypeFor[A]())
}

// Scan2 is [Scan] over the entities that have both components. Name the rarer first.
func Scan2[A, B Component](r Reader, visit func(id int64, a A, b B)) error {
	return r.reader().scan(func(b *structs.Batch) {
		first, second := structs.Items[A](b, 0), structs.Items[B](b, 1)
		for i, id := range b.IDs {
			visit(b.FirstID+id, first[i], second[i])
		}
	}, reflect.TypeFor[A](), reflect.TypeFor[B]())
}

// Scan3 is [Scan] over the entities that have all three components.
func Scan3[A, B, C Component](r Reader, visit func(id int64, a A, b B, c C)) error {
	return r.reader().scan(func(b *structs.Batch) {
		first, second, third := structs.Items[A](b, 0), structs.Items[B](b, 1), structs.Items[C](b, 2)
		for i, id := range b.IDs {
			visit(b.FirstID+id, first[i], second[i], third[i])
		}
	}, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
}

func (sc *scope) scan(visit func(*structs.Batch), types ...reflect.Type) error {
	job, err := sc.readingJob()
	if err != nil {
		return err
	}
	job.Visit = visit
	return sc.structs().Loop(job, types...)
}

// readingJob fails if no loop may start now.
func (sc *scope) readingJob() (structs.Job, error) {
	if sc.parallel != nil {
		return structs.Job{}, errNestedLoop
	}
	return structs.Job{InReadOnly: sc.readOnly, RowByRow: sc.w.Probe.RowByRow}, sc.fatal
}
