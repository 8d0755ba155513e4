package present

// When a prediction turns out wrong, a shape goes on from where it was shown, and closes the gap over a few frames.

import (
	"math"
	"time"

	"github.com/tickbase/tickbase/world"
)

const (
	// easeTime is how long a gap takes to shrink to about a third. After closedAfter nothing is left of it.
	easeTime    = 25 * time.Millisecond
	closedAfter = 10 * easeTime
	// A gap wider than widestEased of the view is no correction of a path, but a leap. One below narrowestEased does not show.
	widestEased, narrowestEased = 1.0 / 5, 1e-5
)

// gap is how far a shape is shown from its place. Its size counts only for a line, whose far end that is.
type gap struct{ x, y, w, h, angle float64 }

func gapBetween(shown, place *world.Shape) gap {
	g := gap{x: shown.X - place.X, y: shown.Y - place.Y, angle: math.Remainder(shown.Angle-place.Angle, 2*math.Pi)}
	if shown.Kind == world.Line {
		g.w, g.h = shown.W-place.W, shown.H-place.H
	}
	return g
}

func (g gap) distance() float64 { return max(math.Hypot(g.x, g.y), math.Hypot(g.x+g.w, g.y+g.h)) }

// shift moves a shape by a share of the gap.
func (g gap) shift(s *world.Shape, share float64) {
	s.X, s.Y = s.X+share*g.x, s.Y+share*g.y
	s.W, s.H = s.W+share*g.w, s.H+share*g.h
	s.Angle += share * g.angle
}

// easing is what a picture knows of the predictions before it. Each list is nil, or has an item for each shape.
type easing struct {
	// gaps are as of since.
	gaps  []gap
	since time.Time
	// appeared holds the tick in which each shape was first predicted. One that an input makes comes later if that is late: in slippedTo.
	appeared  []int64
	slippedTo int64
}

// left is the share of the gaps that is still open.
func (e *easing) left(now time.Time) float64 {
	elapsed := max(now.Sub(e.since), 0)
	if elapsed > closedAfter {
		return 0
	}
	return math.Exp(-float64(elapsed) / float64(easeTime))
}

func (e *easing) shift(shapes []world.Shape, now time.Time) {
	left := e.left(now)
	for i, g := range e.gaps {
		g.shift(&shapes[i], left)
	}
}

// isUnsure reports whether a shape has appeared in a tick that had not really run. Its id may yet go to something else.
func (p *picture) isUnsure(shape int) bool {
	return p.appeared != nil && p.appeared[shape] > p.realTick
}

// ease lets a new picture go on from the last, in a game whose screen has that width. It returns the longest correction.
func (p *picture) ease(last *picture, screenWidth float64, now time.Time) (longest float64) {
	p.since, p.appeared = now, make([]int64, len(p.shapes))
	lastWay, way, shared := p.sharedMoment(last, now)
	left := last.left(now)
	for i, was := range placesIn(last.shapes, p.shapes) {
		if was < 0 {
			p.appeared[i] = p.tick
			continue
		}
		shown, place := last.shapeAt(int(was), lastWay), p.shapeAt(i, way)
		correction := gapBetween(&shown, &place).distance()
		switch {
		case last.isUnsure(int(was)):
			p.keepUnsure(i, last.appeared[was], correction > 0)
		case shared && isFinite(correction):
			longest = max(longest, correction)
			if last.gaps != nil {
				last.gaps[was].shift(&shown, left)
			}
			p.keepGap(i, gapBetween(&shown, &place), screenWidth)
		}
	}
	if !p.redrawn || !last.isPredicted() {
		return 0 // it has only jumped to another time
	}
	return longest
}

// sharedMoment says how far on their ways two pictures are to be compared: where the last ends and this starts, or else now.
func (p *picture) sharedMoment(last *picture, now time.Time) (lastWay, way float64, exists bool) {
	if p.tick > last.tick {
		return 1, 0, p.before != nil
	}
	return last.way(now), p.way(now), true
}

// keepUnsure is for a shape that may be another thing than the last picture had under its id, so it must not move from there.
func (p *picture) keepUnsure(shape int, appeared int64, corrected bool) {
	p.appeared[shape] = max(appeared, p.slippedTo)
	if corrected {
		p.appeared[shape] = p.tick
	}
	if !p.redrawn {
		p.was[shape] = -1
	}
}

func (p *picture) keepGap(shape int, g gap, screenWidth float64) {
	width := p.view.W
	if p.shapes[shape].Screen {
		width = screenWidth
	}
	share := g.distance() / width
	if worthEasing := share <= widestEased && max(share, math.Abs(g.angle)) >= narrowestEased; !worthEasing { // nor is NaN
		return
	}
	if p.gaps == nil {
		p.gaps = make([]gap, len(p.shapes))
	}
	p.gaps[shape] = g
}
