package window

import (
	"math"
	"slices"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
	"github.com/tickbase/tickbase/world"
)

// pickSlack is how far, in points, a click may miss the entity that it inspects.
const pickSlack = 6

// picker finds the shape at a point of the window.
type picker struct {
	shapes []world.Shape
	view   view
	ruler  canvas.Ruler
}

// actionAt finds the topmost shape with an action under a point, or nil.
func (pk picker) actionAt(at canvas.Point) *world.Shape {
	for i := range slices.Backward(pk.shapes) {
		s := &pk.shapes[i]
		if s.Action == "" {
			continue
		}
		if p, ok := pk.view.place(s); ok && pk.distance(&p, at) == 0 {
			return s
		}
	}
	return nil
}

// entityAt finds the shape with an id that a click most likely meant, or nil.
// Small and near beats large, so that an ant can be picked from under a halo.
func (pk picker) entityAt(at canvas.Point) (best *world.Shape) {
	bestScore := math.Inf(1)
	for i := range pk.shapes {
		s := &pk.shapes[i]
		p, ok := pk.view.place(s)
		if !ok || s.ID == 0 {
			continue
		}
		if miss := pk.distance(&p, at); miss <= pickSlack {
			b := p.bounds(pk.ruler)
			if score := max(b.W, b.H) + 2*miss; score <= bestScore {
				best, bestScore = s, score
			}
		}
	}
	return best
}

// distance is 0 inside a shape.
func (pk picker) distance(p *placed, at canvas.Point) float64 {
	switch p.shape.Kind {
	case world.Circle:
		return max(at.Minus(p.from).Length()-p.radius, 0)
	case world.Line:
		return max(at.DistanceToSegment(p.from, p.to)-p.radius, 0)
	case world.Text:
		if at.Y < p.from.Y-pickSlack || at.Y > p.from.Y+p.height+pickSlack {
			return math.Inf(1) // too far above or below to be worth measuring
		}
	}
	return at.Minus(p.bounds(pk.ruler).Nearest(at)).Length()
}
