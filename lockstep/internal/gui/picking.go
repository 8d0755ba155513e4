package gui

import (
	"math"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/world"
)

// pickSlack is how far, in points, a click may miss the entity that it inspects.
const pickSlack = 6

// picker finds the shape at a point of the window.
type picker struct {
	shapes []world.Shape
	view   view
}

// actionAt finds the topmost shape under a point that has an allowed action, or nil.
func (pk picker) actionAt(at canvas.Point, allowed func(action string) bool) *world.Shape {
	for i := range slices.Backward(pk.shapes) {
		s := &pk.shapes[i]
		if s.Action == "" {
			continue
		}
		if p, ok := pk.view.place(s); ok && pk.distance(&p, at) == 0 && allowed(s.Action) {
			return s
		}
	}
	return nil
}

// entityAt finds the shape with an entity that a click most likely meant, or nil.
// Small and near beats large, so that an ant can be picked from under a halo.
func (pk picker) entityAt(at canvas.Point) (best *world.Shape) {
	bestScore := math.Inf(1)
	for i := range pk.shapes {
		s := &pk.shapes[i]
		p, ok := pk.view.place(s)
		if !ok || panels.EntityOf(s) == 0 {
			continue
		}
		if miss := pk.distance(&p, at); miss <= pickSlack {
			b := pk.view.bounds(&p)
			if score := max(b.W, b.H) + 2*miss; score <= bestScore {
				best, bestScore = s, score
			}
		}
	}
	return best
}

// distance is 0 inside a shape, also one that is only an outline.
func (pk picker) distance(p *placed, at canvas.Point) float64 {
	switch p.shape.Kind {
	case world.Circle:
		return max(at.Minus(p.from).Length()-p.radius, 0)
	case world.Line:
		return max(at.DistanceToSegment(p.from, p.to)-p.radius, 0)
	case world.Sprite:
		box := p.sprite()
		return box.Distance(at)
	case world.Text:
		if !pk.view.text(p).mayTouch(canvas.Around(at, pickSlack)) {
			return math.Inf(1)
		}
	}
	return at.Minus(pk.view.bounds(p).Nearest(at)).Length()
}
