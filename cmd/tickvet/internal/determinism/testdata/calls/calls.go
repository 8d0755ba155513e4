package calls // want package:"outlines"

import (
	"container/heap"
	"fmt"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/tickbase/tickbase/world"
)

func first()  { second(3) }
func unused() { time.Now() }

func second(n int) {
	if n > 0 {
		second(n - 1)
	}
	time.Now() // want `\(in system → first → second\)`
}

type behaviour interface{ act() }

type (
	hasty   struct{}
	idle    struct{}
	inner   struct{}
	outer   struct{ *inner }
	generic struct{}
	method  struct{}
	printed struct{}
	queue   struct{ heap.Interface }
)

func (hasty) act()   { time.Now() } // want `in system → hasty.act`
func (idle) act()    { time.Now() }
func (*inner) act()  { time.Now() } // want `in system → inner.act`
func (generic) act() { time.Now() } // want `in system → actOn → generic.act`
func (method) act()  { time.Now() } // want `in system → method.act`

func (printed) String() string   { return os.Getenv("NAME") } // want `os.Getenv`
func (printed) Other()           { time.Now() }
func (queue) Less(int, int) bool { return os.Getpid() > 0 } // want `os.Getpid`

var (
	behaviours = map[string]behaviour{"hasty": hasty{}, "outer": outer{}}
	onlyDrawn  = []behaviour{idle{}}
	now        = time.Now
	hooks      = struct{ tick, frame func() }{
		tick:  func() { time.Now() }, // want `time.Now`
		frame: func() { time.Now() },
	}
)

func actOn[T behaviour](b T) { b.act() }

type box[T any] struct{ item T }

func (b box[T]) get() T {
	time.Now() // want `in system → box.get`
	return b.item
}

func ids() iter.Seq[int] {
	return func(yield func(int) bool) {
		yield(os.Getpid()) // want `os.Getpid`
	}
}

func system(ctx *world.Ctx, numbers []int) error {
	first()
	behaviours["hasty"].act()
	actOn(generic{})
	box[int]{}.get()
	bound := method{}.act
	bound()
	hooks.tick()
	now() // want `calls time.Now`
	_ = fmt.Sprint(printed{})
	heap.Init(queue{})
	defer func() { time.Now() }() // want `time.Now`
	for range ids() {
		time.Now() // want `time.Now`
	}
	slices.SortFunc(numbers, func(int, int) int { return os.Getpid() }) // want `os.Getpid`
	return world.Each(ctx, world.All, func(e world.Entity, _ *int) {
		e.Later(func() error { return ctx.Exec("", time.Now()) }) // want `time.Now`
	})
}
