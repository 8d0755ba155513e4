package world

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
)

// Neighbours finds entities by their position, as it was when [Nearby] was called. Any number of goroutines
// may use it, so the function of a [ParEach] may. It is valid until the system or the drawing that made it returns.
// For what seldom moves, make it in [Derive]: there it stays valid.
type Neighbours[T Component] struct {
	index *neighbourIndex[T] // nil once it has expired
}

// neighbourIndex is memory that later calls of Nearby reuse.
type neighbourIndex[T any] struct {
	// The nth of these belong together.
	ids    []int64
	items  []T
	points []columns.Point
	grid   columns.Grid
}

// Nearby copies the component T of every entity, and sorts them into a grid by its float64 fields X and Y.
// Searches are fastest within about the given radius, and right for any.
func Nearby[T Component](r Reader, radius float64) (*Neighbours[T], error) {
	sc, t := r.reader(), reflect.TypeFor[T]()
	if sc.parallel != nil {
		return nil, errNestedLoop
	}
	comp, err := sc.component(t)
	if err != nil {
		return nil, err
	}
	x, y := comp.coordinate("x"), comp.coordinate("y")
	if x == nil || y == nil {
		return nil, fmt.Errorf("Nearby needs the float64 fields X and Y in %s", t.Name())
	}
	if !(radius > 0) || math.IsInf(radius, 0) {
		return nil, fmt.Errorf("Nearby needs a radius above 0, not %v", radius)
	}
	n := newNeighbours[T](sc)
	index := n.index
	err = sc.loop(job{visit: func(b *batch) {
		index.items = append(index.items, itemsOf[T](b, 0)...)
		for _, id := range b.ids {
			index.ids = append(index.ids, b.firstID+id)
		}
	}}, t)
	if err != nil {
		return nil, err
	}
	items := spanOf(index.items)
	for i := range index.items {
		index.points = append(index.points, columns.Point{X: *(*float64)(items.at(i, x)), Y: *(*float64)(items.at(i, y)), Place: int64(i)})
	}
	index.grid.Fill(index.points, 2*radius)
	return n, nil
}

func (c *component) coordinate(column string) *field {
	i := slices.IndexFunc(c.fields, func(f field) bool { return f.column == column && f.kind == reflect.Float64 })
	if i < 0 {
		return nil
	}
	return &c.fields[i]
}

// newNeighbours borrows the memory of an earlier index, unless derived data is to keep it.
func newNeighbours[T any](sc *scope) *Neighbours[T] {
	n, t, spares := &Neighbours[T]{index: &neighbourIndex[T]{}}, reflect.TypeFor[T](), sc.w.spareIndexes
	if sc.derivedFrom != nil {
		return n
	}
	if last := len(spares[t]) - 1; last >= 0 {
		n.index, spares[t] = (*neighbourIndex[T])(spares[t][last]), spares[t][:last]
		n.index.ids, n.index.items, n.index.points = n.index.ids[:0], n.index.items[:0], n.index.points[:0]
	}
	sc.atEnd = append(sc.atEnd, func() {
		spares[t] = append(spares[t], unsafe.Pointer(n.index))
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
	index := n.index
	if index == nil {
		panic("Neighbours were used after the function that made them had returned")
	}
	box := columns.Box{Left: x - radius, Top: y - radius, Right: x + radius, Bottom: y + radius}
	if !(box.Left <= box.Right && box.Top <= box.Bottom) { // also for a NaN
		return
	}
	offer := func(p columns.Point) (more bool) {
		dx, dy := p.X-x, p.Y-y
		inBox := p.X >= box.Left && p.X <= box.Right && p.Y >= box.Top && p.Y <= box.Bottom
		inCircle := float64(dx*dx)+float64(dy*dy) <= float64(radius*radius)
		return !inBox || !inCircle || yield(index.ids[p.Place], index.items[p.Place])
	}
	var room [256]int64
	places, searched := index.grid.Search(box, room[:0])
	for _, place := range places {
		if !offer(index.points[place]) {
			return
		}
	}
	for i := 0; !searched && i < len(index.points); i++ {
		if !offer(index.points[i]) {
			return
		}
	}
}
