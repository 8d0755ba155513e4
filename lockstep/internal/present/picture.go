// Package present hands pictures from the simulation to whoever draws them.
// Neither side ever waits for the other's work.
package present

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/world"
)

// maxBlendTicks is the widest gap between two pictures that still looks like motion.
const maxBlendTicks = 2

// Picture is a copy of what one tick looks like. It does not change once published.
type Picture struct {
	Tick   int64
	Time   float64
	Paused bool
	Speed  float64
	// RanAt is when the tick ran, and Period the time until the next.
	RanAt  time.Time
	Period time.Duration
	Shapes []world.Shape
	Err    error

	before  []world.Shape
	pairing sync.Once
	// was holds, for each shape, its place in before, or -1.
	was []int32
}

// Exchange holds the latest picture. It is safe for concurrent use.
type Exchange struct {
	latest atomic.Pointer[Picture]
	wanted atomic.Bool
}

// Wanted reports whether the latest picture has been asked for, so that another is worth making.
func (x *Exchange) Wanted() bool { return x.wanted.Load() }

// Publish replaces the picture. One goroutine at a time may call it.
func (x *Exchange) Publish(p *Picture) {
	if last := x.latest.Load(); last != nil && p.Tick == last.Tick {
		p.before = last.before
	} else if last != nil && p.Tick > last.Tick && p.Tick-last.Tick <= maxBlendTicks {
		p.before = last.Shapes
	}
	x.wanted.Store(false)
	x.latest.Store(p)
}

// Take returns the latest picture, which is nil before the first, and whether this call is what asks for the next.
func (x *Exchange) Take() (p *Picture, asked bool) { return x.latest.Load(), !x.wanted.Swap(true) }

// Blend appends the shapes as they are at a time: on their way from the picture before to this one.
func (p *Picture) Blend(shapes []world.Shape, now time.Time) (blended []world.Shape, alpha float64) {
	alpha = replication.Alpha(p.RanAt, p.Period, now)
	start := len(shapes)
	if shapes = append(shapes, p.Shapes...); now.Sub(p.RanAt) >= p.Period {
		return shapes, alpha
	}
	p.pairing.Do(p.pair)
	mix := func(from, to float64) float64 { return from + (to-from)*alpha }
	for i, was := range p.was {
		if was >= 0 {
			s, old := &shapes[start+i], &p.before[was]
			s.X, s.Y, s.W, s.H, s.R = mix(old.X, s.X), mix(old.Y, s.Y), mix(old.W, s.W), mix(old.H, s.H), mix(old.R, s.R)
		}
	}
	return shapes, alpha
}

func (p *Picture) pair() {
	type key struct {
		id    int64
		layer int
		kind  world.ShapeKind
	}
	keyOf := func(s *world.Shape) key { return key{s.ID, s.Layer, s.Kind} }
	var places map[key]int // made only if the order has changed
	p.was = make([]int32, len(p.Shapes))
	next := 0
	for i := range p.Shapes {
		s, found := &p.Shapes[i], true
		if p.was[i] = -1; s.ID == 0 {
			next++
			continue
		}
		at := next
		if at >= len(p.before) || keyOf(&p.before[at]) != keyOf(s) {
			if places == nil {
				places = make(map[key]int, len(p.before))
				for j := len(p.before) - 1; j >= 0; j-- {
					places[keyOf(&p.before[j])] = j
				}
			}
			at, found = places[keyOf(s)]
		}
		if found {
			p.was[i], next = int32(at), at+1
		}
	}
}
