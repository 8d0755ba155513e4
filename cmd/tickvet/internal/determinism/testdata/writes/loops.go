package writes

import "github.com/tickbase/tickbase/world"

type cell struct{ V int }

type batch struct{ V []float64 }

type visitor struct {
	cell   *cell
	shared []int
}

func (v *visitor) own()   { v.cell.V = v.shared[0] }
func (v *visitor) other() { v.shared[0] = 1 } // want `variable seen, which the workers`

func parallel(ctx *world.Ctx) {
	sum, seen := 0, make([]int, 9)
	world.Each(ctx, world.All, func(_ world.Entity, c *cell) { sum += c.V })
	world.ParEach(ctx, world.All, func(e world.Entity, c *cell) {
		sum += c.V // want `variable sum, which the workers of a parallel loop share: .* e.Later`
		count++    // want `package variable count`
		v := visitor{cell: c, shared: seen}
		v.own()
		v.other()
		mine := 0
		func() { mine++ }()
		e.Later(func() error {
			sum += mine
			c.V++
			count++ // want `package variable count`
			return nil
		})
	})
	world.ParEachBatch(ctx, world.All, func(b *batch) {
		b.V[0]++
		sum++ // want `variable sum`
	})
}

func keeping(ctx *world.Ctx) {
	var (
		cells    []*cell
		field    *int
		copies   []cell
		entities []world.Entity
		column   []float64
		numbers  []float64
	)
	world.Each(ctx, world.All, func(e world.Entity, c *cell) {
		cells = append(cells, c) // want `keeps a pointer from a loop, .*: keep a copy`
		field = &c.V             // want `keeps a pointer`
		copies, entities = append(copies, *c), append(entities, e)
		(&visitor{cell: c}).own()
	})
	world.EachBatch(ctx, world.All, func(b *batch) {
		column = b.V // want `keeps a pointer`
		numbers = append(numbers, b.V...)
	})
	_, _ = field, column
}
