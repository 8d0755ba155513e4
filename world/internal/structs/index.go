package structs

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
)

// Index is a copy of each entity's component T, sorted into a grid by its fields X and Y.
type Index[T any] struct {
	// The nth of these belong together.
	ids    []int64
	items  []T
	points []columns.Point
	grid   columns.Grid
}

// BorrowIndex uses the memory of one that was given back, if there is any.
func BorrowIndex[T any](tables *Tables) *Index[T] {
	t := reflect.TypeFor[T]()
	spares := tables.spareIndexes[t]
	if len(spares) == 0 {
		return &Index[T]{}
	}
	tables.spareIndexes[t] = spares[:len(spares)-1]
	return (*Index[T])(spares[len(spares)-1])
}

// GiveBack ends the use of an index.
func (index *Index[T]) GiveBack(tables *Tables) {
	t := reflect.TypeFor[T]()
	tables.spareIndexes[t] = append(tables.spareIndexes[t], unsafe.Pointer(index))
}

// Fill reads all entities, by a job whose Visit it sets. Searches are then fastest within about that radius.
func (index *Index[T]) Fill(a Access, j Job, radius float64) error {
	t := reflect.TypeFor[T]()
	comp, err := a.Component(t)
	if err != nil {
		return err
	}
	x, y := comp.coordinate("x"), comp.coordinate("y")
	if x == nil || y == nil {
		return fmt.Errorf("world.Nearby needs the float64 fields X and Y in %s", t.Name())
	}
	if !(radius > 0) || math.IsInf(radius, 0) {
		return fmt.Errorf("world.Nearby needs a radius above 0, not %v", radius)
	}
	index.ids, index.items, index.points = index.ids[:0], index.items[:0], index.points[:0]
	j.Visit = func(b *Batch) {
		index.items = append(index.items, Items[T](b, 0)...)
		for _, id := range b.IDs {
			index.ids = append(index.ids, b.FirstID+id)
		}
	}
	if err := a.Loop(j, t); err != nil {
		return err
	}
	items := spanOf(index.items)
	for i := range index.items {
		index.points = append(index.points, columns.Point{X: *(*float64)(items.at(i, x)), Y: *(*float64)(items.at(i, y)), Place: int64(i)})
	}
	index.grid.Fill(index.points, 2*radius)
	return nil
}

func (c *Component) coordinate(column string) *field {
	i := slices.IndexFunc(c.fields, func(f field) bool { return f.column == column && f.kind == reflect.Float64 })
	if i < 0 {
		return nil
	}
	return &c.fields[i]
}

// Within yields each entity that is at most radius from a point, in order of id.
func (index *Index[T]) Within(x, y, radius float64, yield func(int64, T) bool) {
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
