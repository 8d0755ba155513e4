package world

import (
	"iter"

	"github.com/tickbase/tickbase/world/internal/structs"
)

// Neighbours finds entities by their position, as it was when [Nearby] was called. Any number of goroutines
// may use it, so the function of a [ParEach] may. It is valid until the system or the drawing that made it returns.
// For what seldom moves, make it in [Derive]: there it stays valid.
type Neighbours[T Component] struct {
	index *structs.Index[T] // nil once it has expired
}

// Nearby copies the component T of every entity, and sorts them into a grid by its float64 fields X and Y.
// Searches are fastest within about the given radius, and right for any.
func Nearby[T Component](r Reader, radius float64) (*Neighbours[T], error) {
	sc := r.reader()
	job, err := sc.readingJob()
	if err != nil {
		return nil, err
	}
	n := newNeighbours[T](sc)
	if err := n.index.Fill(sc.structs(), job, radius); err != nil {
		return nil, err
	}
	return n, nil
}

// newNeighbours borrows the memory of an earlier index, unless derived data is to keep it.
func newNeighbours[T any](sc *scope) *Neighbours[T] {
	if sc.derivedFrom != nil {
		return &Neighbours[T]{index: &structs.Index[T]{}}
	}
	n := &Neighbours[T]{index: structs.BorrowIndex[T](sc.w.structs)}
	sc.atEnd = append(sc.atEnd, func() {
		n.index.GiveBack(sc.w.structs)
		n.index = nil
	})
	return n
}

// Within yields the id and the component of each entity that is at most radius from a point, in order of id.
// An entity that asks about its own position is among them.
func (n *Neighbours[T]) Within(x, y, radius float64) iter.Seq2[int64, T] {
	return func(yield func(int64, T) bool) { n.within(x, y, radius, yield) }
}

func (n *Neighbours[T]) within(x, y, radius float64, yield func(int64, T) bool) {
	if n.index == nil {
		panic("Neighbours were used after the function that made them had returned")
	}
	n.index.Within(x, y, radius, yield)
}
