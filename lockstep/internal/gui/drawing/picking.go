package drawing

import (
	"math"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/world"
)

// pickSlack is how far, in points, a click may miss the entity that it inspects.
const pickSlack = 6

// Picker finds the shape at a point of the window.
type Picker struct {
	Shapes []world.Shape
	View   View
}

// ActionAt finds the topmost shape under a point that has an allowed action, or nil.
func (pk Picker) ActionAt(at canvas.Point, allowed func(action string) bool) *world.Shape {
	for i := range slices.Backward(pk.Shapes) {
		s := &pk.Shapes[i]
		if s.Action == "" {
			continue
		}
		if p, ok := pk.View.Place(s); ok && pk.distance(&p, at) == 0 && allowed(s.Action) {
			return s
		}
	}
	return nil
}

// EntityAt finds the shape with an entity that a click most likely meant, or nil.
// Small and near beats large, so that an ant can be picked from under a halo.
func (pk Picker) EntityAt(at canvas.Point) (best *world.Shape) {
	bestScore := math.Inf(1)
	for i := range pk.Shapes {
		s := &pk.Shapes[i]
		p, ok := pk.View.Place(s)
		if !ok || panels.EntityOf(s) == 0 {
			continue
		}
		if miss := pk.distance(&p, at); miss <= pickSlack {
			b := pk.View.Bounds(&p)
			if score := max(b.W, b.H) + 2*miss; score <= bestScore {
				best, bestScore = s, score
			}
		}
	}
	return best
}

// distance is 0 inside a shape, also one that is only an outline.
func (pk Picker) distance(p *Placed, at canvas.Point) float64 {
	switch p.shape.Kind {
	case world.Circle:
		return max(at.Minus(p.from).Length()-p.radius, 0)
	case world.Line:
		return max(at.DistanceToSegment(p.from, p.to)-p.radius, 0)
	case world.Sprite:
		box := p.sprite()
		return box.Distance(at)
	case world.Text:
		if !pk.View.text(p).mayTouch(canvas.Around(at, pickSlack)) {
			return math.Inf(1)
		}
	}
	return at.Minus(pk.View.Bounds(p).Nearest(at)).Length()
}
