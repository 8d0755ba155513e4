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

// picture is a copy of what one tick looks like. Once it is published, only its pairing is still to come.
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

	// realTick is the world's own, and so less than tick if this is predicted.
	realTick int64
	// drawing is the time that its shapes took, and redrawing that of those before.
	drawing, redrawing time.Duration
	easing

	// before holds the shapes that these move from. They are the last picture's, unless they were redrawn for this one.
	before     []world.Shape
	beforeTick int64
	redrawn    bool
	pairing    sync.Once
	// was holds, for each shape, its place in before, or -1.
	was []int32
}

func (p *picture) isPredicted() bool { return p.tick > p.realTick }

// newPicture has no shapes yet. The last picture is nil at first.
func (p *Painter) newPicture(w *world.World, viewer Viewer, last *picture) *picture {
	next := &picture{
		tick: w.Tick(), realTick: w.Tick(), paused: viewer.Paused, speed: viewer.Speed, beat: viewer.beat(w),
		view: p.local.Shows(w), looks: p.looks,
	}
	if last != nil {
		next.shapes = make([]world.Shape, 0, len(last.shapes)+len(last.shapes)/8)
	}
	return next
}

// draw makes a picture of the world as it is.
func (p *Painter) draw(ctx context.Context, w *world.World, viewer Viewer, last *picture) *picture {
	next := p.newPicture(w, viewer, last)
	next.draw(func(read func(*world.View) error) error { return p.local.View(ctx, w, viewer.telling(read)) })
	next.follow(last)
	return next
}

// draw runs the game's drawing in a view.
func (p *picture) draw(view func(read func(*world.View) error) error) {
	p.err = view(func(v *world.View) (err error) {
		start := time.Now()
		p.tick, p.time = v.Tick, v.Time
		p.shapes, err = v.Shapes(p.shapes)
		p.drawing = time.Since(start)
		return err
	})
}

// follow has the shapes move from the last picture.
func (p *picture) follow(last *picture) {
	switch {
	case last == nil:
	case p.tick == last.tick:
		p.before, p.beforeTick = last.before, last.beforeTick
	case p.tick > last.tick && p.tick-last.tick <= maxBlendTicks:
		p.before, p.beforeTick = last.shapes, last.tick
	}
}

// fill shows the shapes as they are at a time: on their way from the picture before to this one.
func (p *picture) fill(f *Frame, now time.Time) {
	f.Tick, f.Time, f.Alpha = p.tick, p.time, p.beat.alpha(now)
	f.Paused, f.Speed, f.Err = p.paused, p.speed, p.err
	f.Shapes = append(f.Shapes[:0], p.shapes...)
	if !p.beat.over(now) {
		way := p.way(now)
		p.pairing.Do(p.pair)
		for i, was := range p.was {
			if was >= 0 {
				blend(&f.Shapes[i], &p.before[was], way)
			}
		}
	}
	p.shift(f.Shapes, now)
}

// way is how far the shapes are from those before, from 0 to 1. A predicted picture keeps to its clock, so it
// passes over all but the last of the ticks in between.
func (p *picture) way(now time.Time) float64 {
	alpha, ticks := p.beat.alpha(now), float64(p.tick-p.beforeTick)
	if !p.isPredicted() {
		return alpha
	}
	return (ticks - 1 + alpha) / ticks
}

// shapeAt is one shape, that far on its way.
func (p *picture) shapeAt(i int, way float64) world.Shape {
	p.pairing.Do(p.pair)
	s := p.shapes[i]
	if was := p.was[i]; was >= 0 && way < 1 {
		blend(&s, &p.before[was], way)
	}
	return s
}

// blend takes a shape back to where it is, that far on its way from an old one.
func blend(s, old *world.Shape, way float64) {
	mix := func(from, to float64) float64 { return from + (to-from)*way }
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

// shapeKey is what stays the same as a shape moves.
type shapeKey struct {
	id    int64
	layer int
	kind  world.ShapeKind
}

func keyOf(s *world.Shape) shapeKey { return shapeKey{id: s.ID, layer: s.Layer, kind: s.Kind} }

func (p *picture) pair() { p.was = placesIn(p.before, p.shapes) }

// placesIn finds each shape among earlier ones, or gives -1. It first looks where an unchanged order would put it.
func placesIn(earlier, shapes []world.Shape) []int32 {
	var places map[shapeKey]int // made only if the order has changed
	was := make([]int32, len(shapes))
	expected := 0
	for i := range shapes {
		s := &shapes[i]
		was[i] = -1
		if s.ID == 0 {
			expected++
			continue
		}
		at, found := expected, true
		if at >= len(earlier) || keyOf(&earlier[at]) != keyOf(s) {
			if places == nil {
				places = firstPlaces(earlier)
			}
			at, found = places[keyOf(s)]
		}
		if found {
			was[i], expected = int32(at), at+1
		}
	}
	return was
}

func firstPlaces(shapes []world.Shape) map[shapeKey]int {
	places := make(map[shapeKey]int, len(shapes))
	for i := len(shapes) - 1; i >= 0; i-- {
		places[keyOf(&shapes[i])] = i
	}
	return places
}
