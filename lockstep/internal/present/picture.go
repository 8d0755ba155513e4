package present

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/tickbase/tickbase/world"
)

// maxBlendTicks is the widest gap between two pictures that still looks like motion.
const maxBlendTicks = 2

// picture is a copy of what one tick looks like. It does not change once published.
type picture struct {
	tick   int64
	time   float64
	paused bool
	speed  float64
	beat   beat
	shapes []world.Shape
	err    error
	// view is the part of the world that it was drawn for, after that many of the window's own looks.
	view  world.Area
	looks int

	// before holds the shapes that these move from.
	before  []world.Shape
	pairing sync.Once
	// was holds, for each shape, its place in before, or -1.
	was []int32
}

// draw runs the game's drawing. The last picture is nil at first.
func (p *Painter) draw(ctx context.Context, w *world.World, viewer Viewer, last *picture) *picture {
	next := &picture{paused: viewer.Paused, speed: viewer.Speed, beat: viewer.beat(w), view: p.local.Shows(w), looks: p.looks}
	if last != nil {
		next.shapes = make([]world.Shape, 0, len(last.shapes)+len(last.shapes)/8)
	}
	next.err = p.view(ctx, w, viewer, func(v *world.View) (err error) {
		next.tick, next.time = v.Tick, v.Time
		next.shapes, err = v.Shapes(next.shapes)
		return err
	})
	switch {
	case last == nil:
	case next.tick == last.tick:
		next.before = last.before
	case next.tick > last.tick && next.tick-last.tick <= maxBlendTicks:
		next.before = last.shapes
	}
	return next
}

// fill shows the shapes as they are at a time: on their way from the picture before to this one.
func (p *picture) fill(f *Frame, now time.Time) {
	f.Tick, f.Time, f.Alpha = p.tick, p.time, p.beat.alpha(now)
	f.Paused, f.Speed, f.Err = p.paused, p.speed, p.err
	f.Shapes = append(f.Shapes[:0], p.shapes...)
	if p.beat.over(now) {
		return
	}
	p.pairing.Do(p.pair)
	mix := func(from, to float64) float64 { return from + (to-from)*f.Alpha }
	for i, was := range p.was {
		if was >= 0 {
			s, old := &f.Shapes[i], &p.before[was]
			s.X, s.Y = mix(old.X, s.X), mix(old.Y, s.Y)
			width, height := old.W, old.H
			if s.Kind == world.Sprite { // one that flips does so at once
				width, height = math.Copysign(width, s.W), math.Copysign(height, s.H)
			}
			s.W, s.H, s.R = mix(width, s.W), mix(height, s.H), mix(old.R, s.R)
			if s.Angle != old.Angle {
				s.Angle = mix(s.Angle-math.Remainder(s.Angle-old.Angle, 2*math.Pi), s.Angle)
			}
		}
	}
}

// shapeKey is what stays the same as a shape moves.
type shapeKey struct {
	id    int64
	layer int
	kind  world.ShapeKind
}

func keyOf(s *world.Shape) shapeKey { return shapeKey{id: s.ID, layer: s.Layer, kind: s.Kind} }

// pair finds each shape in the picture before. It first looks where an unchanged order would put it.
func (p *picture) pair() {
	var places map[shapeKey]int // made only if the order has changed
	p.was = make([]int32, len(p.shapes))
	expected := 0
	for i := range p.shapes {
		s := &p.shapes[i]
		p.was[i] = -1
		if s.ID == 0 {
			expected++
			continue
		}
		at, found := expected, true
		if at >= len(p.before) || keyOf(&p.before[at]) != keyOf(s) {
			if places == nil {
				places = firstPlaces(p.before)
			}
			at, found = places[keyOf(s)]
		}
		if found {
			p.was[i], expected = int32(at), at+1
		}
	}
}

func firstPlaces(shapes []world.Shape) map[shapeKey]int {
	places := make(map[shapeKey]int, len(shapes))
	for i := len(shapes) - 1; i >= 0; i-- {
		places[keyOf(&shapes[i])] = i
	}
	return places
}
