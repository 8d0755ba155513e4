package simulator_test

import (
	"container/heap"
	"time"
)

// agenda is the simulation's time and all that is due to happen in it.
type agenda struct {
	now    time.Time
	items  []item
	serial int
}

type item struct {
	at     time.Time
	serial int
	do     func()
}

func (a *agenda) Len() int      { return len(a.items) }
func (a *agenda) Swap(i, j int) { a.items[i], a.items[j] = a.items[j], a.items[i] }
func (a *agenda) Push(x any)    { a.items = append(a.items, x.(item)) }

func (a *agenda) Less(i, j int) bool {
	x, y := a.items[i], a.items[j]
	return x.at.Before(y.at) || x.at.Equal(y.at) && x.serial < y.serial
}

func (a *agenda) Pop() any {
	last := a.items[len(a.items)-1]
	a.items = a.items[:len(a.items)-1]
	return last
}

func (a *agenda) after(d time.Duration, do func()) {
	a.serial++
	heap.Push(a, item{at: a.now.Add(max(d, 0)), serial: a.serial, do: do})
}

func (a *agenda) runFor(d time.Duration) {
	end := a.now.Add(d)
	for a.Len() > 0 && !a.items[0].at.After(end) {
		next := heap.Pop(a).(item)
		a.now = next.at
		next.do()
	}
	a.now = end
}
