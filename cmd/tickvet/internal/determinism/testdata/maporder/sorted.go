package maporder

import (
	"iter"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/tickbase/tickbase/world"
)

type set map[int]bool

func (s set) keys() iter.Seq[int] { return maps.Keys(s) }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range s {
			if !yield(k) {
				return
			}
		}
	}
}

func (s set) list() (keys []int) {
	for k := range s {
		keys = append(keys, k)
	}
	return keys
}

func (s set) listAgain() []int { return s.list() }

func sortedByTheCaller(_ *world.Ctx, s set) {
	_ = slices.Sorted(s.keys())
	_ = slices.Sorted(s.all())
	keys := s.listAgain()
	slices.Sort(keys)
	var collected = slices.Collect(s.all())
	slices.Sort(collected)
	for k := range s.all() {
		keys = append(keys, k)
	}
	slices.Sort(keys)
}

type bag map[int]int

func (b bag) keys() iter.Seq[int] { return maps.Keys(b) } // want `maps.Keys`

func (b bag) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range b { // want `ranges over a map`
			if !yield(k) {
				return
			}
		}
	}
}

func (b bag) list() (keys []int) {
	for k := range b { // want `ranges over a map`
		keys = append(keys, k)
	}
	return keys
}

func notAlwaysSorted(ctx *world.Ctx, b bag) {
	_ = slices.Sorted(b.keys())
	_ = slices.Collect(b.keys())
	for k := range b.all() {
		ctx.Exec("", k)
	}
	ctx.Exec("", b.list())
}

func inventory(ctx *world.Ctx, have, gained map[int]int) {
	for item, count := range gained {
		have[item] += count
	}
	for item, count := range have {
		if count == 0 {
			delete(have, item)
		} else {
			have[item]--
		}
	}
	var rolls []float64
	for item := range have {
		roll := ctx.Rand(item)
		rolls = append(rolls, roll)
	}
	if len(rolls) == 0 {
		return
	}
	slices.Sort(rolls)
}

func spawn(*world.Ctx, int) int { return 0 }

func onlySeemsToCollect(ctx *world.Ctx, m, other map[int]int) {
	var ids, few []int
	for k := range m { // want `ranges over a map`
		ids = append(ids, spawn(ctx, k))
	}
	slices.Sort(ids)
	for k := range m { // want `ranges over a map`
		if len(few) == 3 {
			continue
		}
		few = append(few, k)
	}
	slices.Sort(few)
	for k := range m { // want `ranges over a map`
		ids[0] = k
	}
	slices.Sort(ids)
	generator := rand.New(rand.NewPCG(1, 2))
	for k := range m { // want `ranges over a map`
		other[k] = generator.IntN(6)
	}
	for k, v := range m { // want `ranges over a map`
		other[v] = k
	}
	for k := range m { // want `ranges over a map`
		other[k] = len(other)
	}
}
