package world

import (
	"reflect"
	"slices"
)

// Entity is the entity that a loop is visiting. What its methods ask for happens
// after the loop has written its components back, in order of id.
type Entity struct {
	ID   int64
	task *task
}

// Later runs a function after the loop, on the system's goroutine. It may use the pointers of this visit.
func (e Entity) Later(change func() error) {
	e.task.later = append(e.task.later, deferred{change: change})
	e.task.keepsItems = true
}

// Despawn deletes the entity after the loop.
func (e Entity) Despawn() { e.task.later = append(e.task.later, deferred{despawn: e.ID}) }

// Spawn makes another entity after the loop.
func (e Entity) Spawn(name string, components ...Component) {
	ctx := e.task.ctx
	spawn := func() error {
		_, err := ctx.Spawn(name, components...)
		return err
	}
	isPointer := func(c Component) bool { return reflect.ValueOf(c).Kind() == reflect.Pointer }
	e.task.later = append(e.task.later, deferred{change: spawn})
	e.task.keepsItems = e.task.keepsItems || slices.ContainsFunc(components, isPointer)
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

func each1[A any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A)) error {
	return c.loop(job{ctx: c, turn: turn, parallel: parallel, visit: func(b *batch) {
		firstID, ids, task := b.firstID, b.ids, b.task
		first := itemsOf[A](b, 0)
		for i, id := range ids {
			visit(Entity{ID: firstID + id, task: task}, &first[i])
		}
	}}, reflect.TypeFor[A]())
}

func each2[A, B any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A, *B)) error {
	return c.loop(job{ctx: c, turn: turn, parallel: parallel, visit: func(b *batch) {
		firstID, ids, task := b.firstID, b.ids, b.task
		first, second := itemsOf[A](b, 0), itemsOf[B](b, 1)
		for i, id := range ids {
			visit(Entity{ID: firstID + id, task: task}, &first[i], &second[i])
		}
	}}, reflect.TypeFor[A](), reflect.TypeFor[B]())
}

func each3[A, B, C any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A, *B, *C)) error {
	return c.loop(job{ctx: c, turn: turn, parallel: parallel, visit: func(b *batch) {
		firstID, ids, task := b.firstID, b.ids, b.task
		first, second, third := itemsOf[A](b, 0), itemsOf[B](b, 1), itemsOf[C](b, 2)
		for i, id := range ids {
			visit(Entity{ID: firstID + id, task: task}, &first[i], &second[i], &third[i])
		}
	}}, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
}
