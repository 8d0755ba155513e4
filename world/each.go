package world

import "reflect"

// Entity is the entity that a loop is visiting. What its methods ask for happens
// after the loop has written its components back, in order of id.
type Entity struct {
	ID    int64
	chunk *chunk
}

// Later runs a function after the loop, on the system's goroutine.
func (e Entity) Later(change func() error) { e.chunk.later = append(e.chunk.later, change) }

// Despawn deletes the entity after the loop.
func (e Entity) Despawn() { e.Later(func() error { return e.chunk.ctx.Despawn(e.ID) }) }

// Spawn makes another entity after the loop.
func (e Entity) Spawn(name string, components ...Component) {
	e.Later(func() error {
		_, err := e.chunk.ctx.Spawn(name, components...)
		return err
	})
}

// Each calls visit, in order of id, for every entity of the turn that has the
// component A, and then writes back the fields that changed. Queries made within
// the loop do not see those changes yet.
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
	return c.gather(turn, []reflect.Type{reflect.TypeFor[A]()}, func(l *loop, n int) error {
		a := make([]A, n)
		return l.run(parallel, func(e Entity, i int) { visit(e, &a[i]) }, spanOf(a))
	})
}

func each2[A, B any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A, *B)) error {
	return c.gather(turn, []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B]()}, func(l *loop, n int) error {
		a, b := make([]A, n), make([]B, n)
		return l.run(parallel, func(e Entity, i int) { visit(e, &a[i], &b[i]) }, spanOf(a), spanOf(b))
	})
}

func each3[A, B, C any](c *Ctx, turn Turn, parallel bool, visit func(Entity, *A, *B, *C)) error {
	types := []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]()}
	return c.gather(turn, types, func(l *loop, n int) error {
		first, second, third := make([]A, n), make([]B, n), make([]C, n)
		visitRow := func(e Entity, i int) { visit(e, &first[i], &second[i], &third[i]) }
		return l.run(parallel, visitRow, spanOf(first), spanOf(second), spanOf(third))
	})
}
