package maporder // want package:"outlines"

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/tickbase/tickbase/world"
)

func faulty(ctx *world.Ctx, m map[int]int) {
	for k := range m { // want `ranges over a map, .*slices.Sorted\(maps.Keys\(m\)\)`
		ctx.Exec("", k)
	}
	for range maps.All(m) { // want `maps.All`
	}
	_ = slices.Collect(maps.Values(m)) // want `maps.Values`
	anyMap(m)

	var late, other, some, busy []int
	for k := range m { // want `ranges over a map`
		late = append(late, k)
	}
	ctx.Exec("", late[0])
	slices.Sort(late)
	for k := range m { // want `ranges over a map`
		other = append(other, k)
	}
	slices.Sort(late)
	for k := range m { // want `ranges over a map`
		if len(some) < 3 {
			some = append(some, k)
		}
	}
	slices.Sort(some)
	for k := range m { // want `ranges over a map`
		busy = append(busy, k)
		ctx.Exec("", k)
	}
	slices.Sort(busy)
}

func anyMap[M ~map[int]int](m M) {
	for k := range m { // want `ranges over a map`
		_ = k
	}
}

func sound(_ *world.Ctx, m map[int]int) {
	for _, k := range slices.Sorted(maps.Keys(m)) {
		m[k]++
	}
	_ = slices.SortedFunc(maps.Values(m), cmp.Compare)
	maps.Insert(maps.Clone(m), maps.All(m))
	for range m {
	}

	var keys []int
	for k, v := range m {
		if v == 0 {
			continue
		}
		keys = append(keys, k)
	}
	sort.Ints(keys)

	indexed, i := make([]int, len(m)), 0
	for k := range m {
		indexed[i] = k
		i++
	}
	sort.Sort(sort.IntSlice(indexed))

	collected := slices.Collect(maps.Keys(m))
	slices.Sort(collected)
}
