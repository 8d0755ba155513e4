package world

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"

	"github.com/tickbase/tickbase/world/internal/structs"
)

// Entity is the entity that a loop is visiting. What its methods ask for happens
// after the loop has written its components back, in order of id.
type Entity struct {
	ID   int64
	task *structs.Task
}

// Later runs a function after the loop, on the system's goroutine. It may use the pointers of this visit.
func (e Entity) Later(change func() error) { e.task.Later(change, true) }

// Despawn deletes the entity after the loop.
func (e Entity) Despawn() { e.task.Despawn(e.ID) }

// Spawn makes another entity after the loop.
func (e Entity) Spawn(name string, components ...Component) {
	ctx := e.task.System.(*Ctx)
	spawn := func() error {
		_, err := ctx.Spawn(name, components...)
		return err
	}
	isPointer := func(c Component) bool { return reflect.ValueOf(c).Kind() == reflect.Pointer }
	e.task.Later(spawn, slices.ContainsFunc(components, isPointer))
}

// Each calls visit, in order of id, for every entity of the turn that has the
// component A, and then writes back the fields that changed. Queries made within
// the loop do not see those changes yet.
//
// Where a table is a component table, the memory behind the pointers is used again: keep one only for
// the [Entity.Later] of the same visit.
func Each[A Component](c *Ctx, turn Turn, visit func(Entity, *A)) error {
	return each1(c, turn, false, visit)
}

// Each2 is [Each] over the entities that have both components. Name the rarer first.
func Each2[A, B Component](c *Ctx, turn Turn, visit func(Entity, *A, *B)) error {
	return each2(c, turn, false, visit)
}

// Each3 is [Each] over the entities that have all three components.
func Each3[A, B, C Component](c *Ctx, turn Turn, visit func(Entity, *A, *B, *C)) error {
	return each3(c, turn, false, visit)
}

// ParEach is [Each] on all cores, with the same result on any number of them
// so long as visit writes only to its own arguments. It may read the world, and
// sees it as it was before the loop.
func ParEach[A Component](c *Ctx, turn Turn, visit func(Entity, *A)) error {
	return each1(c, turn, true, visit)
}

// ParEach2 is [Each2] on all cores.
func ParEach2[A, B Component](c *Ctx, turn Turn, visit func(Entity, *A, *B)) error {
	return each2(c, turn, true, visit)
}

// ParEach3 is [Each3] on all cores.
func ParEach3[A, B, C Component](c *Ctx, turn Turn, visit func(Entity, *A, *B, *C)) error {
	return each3(c, turn, true, visit)
}

// EachBatch is the fastest loop. T is a struct of slices of numbers, each tagged with a component table and its column:
//
//	type movers struct {
//		X  []float64 `db:"Position.x"`
//		VX []float64 `db:"Velocity.vx"`
//		ID []int64   `db:"Position.entity_id"`
//	}
//
// Visit gets the entities of the turn that are in all those tables, some hundreds at a time and in order of id. The
// slices have one length, and are valid until it returns. What it changes in their elements is written back as by [Each].
// Where a batch ends is not fixed, so no result may depend on that.
func EachBatch[T any](c *Ctx, turn Turn, visit func(*T)) error {
	return eachBatch(c, turn, false, visit)
}

// ParEachBatch is [EachBatch] on all cores, as [ParEach] is.
func ParEachBatch[T any](c *Ctx, turn Turn, visit func(*T)) error {
	return eachBatch(c, turn, true, visit)
}

func each1[A any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A)) error {
	return c.loop(turn, parallel, func(b *structs.Batch) {
		firstID, ids, task := b.FirstID, b.IDs, b.Task
		first := structs.Items[A](b, 0)
		for i, id := range ids {
			visit(Entity{ID: firstID + id, task: task}, &first[i])
		}
	}, reflect.TypeFor[A]())
}

func each2[A, B any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A, *B)) error {
	return c.loop(turn, parallel, func(b *structs.Batch) {
		firstID, ids, task := b.FirstID, b.IDs, b.Task
		first, second := structs.Items[A](b, 0), structs.Items[B](b, 1)
		for i, id := range ids {
			visit(Entity{ID: firstID + id, task: task}, &first[i], &second[i])
		}
	}, reflect.TypeFor[A](), reflect.TypeFor[B]())
}

func each3[A, B, C any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A, *B, *C)) error {
	return c.loop(turn, parallel, func(b *structs.Batch) {
		firstID, ids, task := b.FirstID, b.IDs, b.Task
		first, second, third := structs.Items[A](b, 0), structs.Items[B](b, 1), structs.Items[C](b, 2)
		for i, id := range ids {
			visit(Entity{ID: firstID + id, task: task}, &first[i], &second[i], &third[i])
		}
	}, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
}

func eachBatch[T any](c *Ctx, turn Turn, parallel bool, visit func(*T)) error {
	job, err := c.writingJob(turn, parallel)
	if err != nil {
		return err
	}
	return structs.LoopSlices(c.structs(), job, visit)
}

func (c *Ctx) loop(turn Turn, parallel bool, visit func(*structs.Batch), types ...reflect.Type) error {
	job, err := c.writingJob(turn, parallel)
	if err != nil {
		return err
	}
	job.Visit = visit
	return c.structs().Loop(job, types...)
}

func (c *Ctx) writingJob(turn Turn, parallel bool) (structs.Job, error) {
	job, err := c.readingJob()
	job.System, job.Turn = c, turn.group
	if parallel {
		job.Workers = cmp.Or(c.w.Probe.Workers, runtime.GOMAXPROCS(0))
	}
	return job, cmp.Or(err, turn.err)
}
