package world

import "reflect"

// Scan calls visit, in order of id, with a copy of each entity's component A. It only reads,
// so it serves drawing, bots and [Derive] as well as systems.
func Scan[A Component](r Reader, visit func(id int64, a A)) error {
	return r.reader().loop(job{visit: func(b *batch) {
		first := itemsOf[A](b, 0)
		for i, id := range b.ids {
			visit(b.firstID+id, first[i])
		}
	}}, reflect.TypeFor[A]())
}

// Scan2 is [Scan] over the entities that have both components. Name the rarer first.
func Scan2[A, B Component](r Reader, visit func(id int64, a A, b B)) error {
	return r.reader().loop(job{visit: func(b *batch) {
		first, second := itemsOf[A](b, 0), itemsOf[B](b, 1)
		for i, id := range b.ids {
			visit(b.firstID+id, first[i], second[i])
		}
	}}, reflect.TypeFor[A](), reflect.TypeFor[B]())
}

// Scan3 is [Scan] over the entities that have all three components.
func Scan3[A, B, C Component](r Reader, visit func(id int64, a A, b B, c C)) error {
	return r.reader().loop(job{visit: func(b *batch) {
		first, second, third := itemsOf[A](b, 0), itemsOf[B](b, 1), itemsOf[C](b, 2)
		for i, id := range b.ids {
			visit(b.firstID+id, first[i], second[i], third[i])
		}
	}}, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
}
