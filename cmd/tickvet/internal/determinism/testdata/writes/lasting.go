package writes // want package:"outlines"

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tickbase/tickbase/world"
)

type tally struct{ n int }

func (t *tally) add()      { t.n++ } // want `package variable total.*in faulty → tally.add`
func (t *tally) addLocal() { t.n++ }
func (t *tally) get() int  { return t.n }

func (t *tally) run(*world.Ctx) error {
	t.n++ // want `system "method" writes to the field tally.n,`
	return nil
}

func (t tally) runOnACopy(*world.Ctx) error {
	t.n++
	return nil
}

func systems() []world.System {
	return []world.System{world.Go("method", (&tally{}).run), world.Go("copy", tally{}.runOnACopy)}
}

type grid struct {
	cells []int
	size  int
}

var (
	count     int
	total     tally
	pointers  = []*tally{{}}
	cache     = map[int]int{}
	list      []int
	board     = grid{cells: make([]int, 9)}
	counter   atomic.Int64
	plain     int64
	shared    sync.Map
	log       strings.Builder
	generator = rand.New(rand.NewPCG(1, 2))
	queue     = make(chan int, 9)
	paths     = world.Derive(func(world.Reader) (g grid, err error) {
		g.cells = make([]int, 9)
		g.cells[0] = 1
		return g, nil
	})
)

func same(numbers []int) []int { return numbers }

func faulty(ctx *world.Ctx) {
	count++                        // want `writes to the package variable count, .*: keep state in a table`
	cache[1] = 2                   // want `variable cache`
	delete(cache, 1)               // want `variable cache`
	clear(list)                    // want `variable list`
	copy(list, []int{1})           // want `variable list`
	_ = append(list[:0], 1)        // want `variable list`
	same(list)[0] = 1              // want `variable list`
	slices.Sort(list)              // want `variable list`
	sort.Slice(list, nil)          // want `variable list`
	sort.Sort(sort.IntSlice(list)) // want `variable list`
	slices.Clone(pointers)[0].n++  // want `variable pointers`
	counter.Add(1)                 // want `variable counter`
	atomic.AddInt64(&plain, 1)     // want `variable plain`
	shared.Store(1, 2)             // want `variable shared`
	fmt.Fprint(&log, 1)            // want `variable log`
	generator.IntN(3)              // want `changes the generator in the package variable generator, .*: use ctx.Rand`
	queue <- 1                     // want `variable queue`
	total.add()
	copied := board
	copied.cells[0] = 1 // want `variable board`
	g, _ := paths.Get(ctx)
	g.cells[0] = 1 // want `writes to derived data, .*: change a copy`
}

func sound(ctx *world.Ctx) {
	var local tally
	local.addLocal()
	local.n = total.get() + cache[1] + int(counter.Load())
	copied := board
	copied.size++
	same([]int{count})[0] = 1
	slices.Sort(slices.Clone(list))
	maps.Clone(cache)[1] = 2
	append([]int(nil), list...)[0] = 1
	_ = append(list[:len(list):len(list)], 1)
	both := struct{ read, written []int }{read: list, written: make([]int, 9)}
	copy(both.written, both.read)
	g, _ := paths.Get(ctx)
	g.size++
	g.cells = slices.Clone(g.cells)
	for i := range g.cells {
		g.cells[i]++
	}
	rows, _ := world.Select[tally](ctx, "")
	rows[0].n++
}

var byName = map[string]*tally{}

func throughTheLibrary(*world.Ctx) {
	byCount := func(a, b *tally) int { return a.n - b.n }
	for _, t := range slices.SortedFunc(maps.Values(byName), byCount) {
		t.n++ // want `variable byName`
	}
	for _, t := range slices.Backward(pointers) {
		t.n++ // want `variable pointers`
	}
	slices.MinFunc(pointers, byCount).n++ // want `variable pointers`

	slices.Collect(slices.Values(pointers))[0] = nil
	slices.Collect(slices.Values([]grid{board}))[0].size++
	for _, g := range slices.Backward([]grid{board}) {
		g.size++
	}
	for t := range slices.Values([]*tally{{}}) {
		t.n++
	}
}

var sharedBoard = &grid{}

func byType(*world.Ctx) {
	for _, thing := range []any{&tally{}, sharedBoard} {
		switch thing := thing.(type) {
		case *tally:
			thing.n++
		case *grid:
			thing.size++ // want `variable sharedBoard`
		}
	}
}
