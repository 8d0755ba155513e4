package window

import (
	"math"
	"slices"

	"github.com/tickbase/tickbase/world"
)

const (
	// maxCoordinate is far beyond any view, yet leaves a float64 exact to a fraction of a pixel.
	maxCoordinate = 1e14
	// maxTextBytesPerFrame bounds the glyphs of a game's drawing.
	maxTextBytesPerFrame = 1 << 17

	defaultTextHeight = 16  // in the game's units
	hairline          = 1.5 // the width, in points, of a line that states none
	// pickSlack is how far, in points, a click may miss the entity that it inspects.
	pickSlack = 6
)

// placed is a shape in the window's points.
type placed struct {
	from, to point
	// radius is a circle's, or half a line's width; height is a text's.
	radius, height float64
}

// place is false for a shape with a number that is not finite.
func (c *camera) place(s *world.Shape, moving projection) (p placed, ok bool) {
	if math.IsNaN((s.X - s.X) + (s.Y - s.Y) + (s.W - s.W) + (s.H - s.H) + (s.R - s.R)) {
		return p, false
	}
	view := moving
	if s.Screen {
		view = c.screen()
	}
	reach := around(point{}, maxCoordinate)
	p.from, p.to = reach.nearest(view.toWindow(point{s.X, s.Y})), reach.nearest(view.toWindow(point{s.X + s.W, s.Y + s.H}))
	p.radius, p.height = clamp(s.R*view.scale, 0, maxCoordinate), clamp(s.H*view.scale, 0, maxCoordinate)
	if s.Kind == world.Line && s.R <= 0 {
		p.radius = hairline / 2
	}
	if s.Kind == world.Text && s.H == 0 {
		p.height = defaultTextHeight * view.scale
	}
	return p, true
}

func (c *canvas) shapes(shapes []world.Shape, cam *camera) {
	view, textBytes := cam.world(), 0
	for i := range shapes {
		s := &shapes[i]
		p, ok := cam.place(s, view)
		if !ok {
			continue
		}
		switch s.Kind {
		case world.Circle:
			c.circle(p.from, p.radius, s.Color)
		case world.Rect:
			b := between(p.from, p.to)
			if s.ID == 0 && min(b.w, b.h)*c.scale >= 1 { // tiles would show seams between pixels
				b = between(c.snap(box{x: p.from.x, y: p.from.y}).start(), c.snap(box{x: p.to.x, y: p.to.y}).start())
			}
			c.rect(b, s.Color)
		case world.Line:
			c.line(p.from, p.to, 2*p.radius, s.Color)
		case world.Text:
			if drawn := len(c.labels); textBytes < maxTextBytesPerFrame {
				if c.text(s.Text, p.from, font{regular, p.height}, s.Color); len(c.labels) > drawn {
					textBytes += len(c.labels[drawn].text)
				}
			}
		}
	}
}

// bounds is the smallest box around a shape.
func (c *canvas) bounds(s *world.Shape, p placed) box {
	switch s.Kind {
	case world.Circle:
		return around(p.from, p.radius)
	case world.Line:
		return between(p.from, p.to).inset(-p.radius, -p.radius)
	case world.Text:
		return box{p.from.x, p.from.y, c.measure(s.Text, font{regular, p.height}), p.height}
	}
	return between(p.from, p.to)
}

// distance is 0 inside a shape.
func (c *canvas) distance(s *world.Shape, p placed, at point) float64 {
	switch {
	case s.Kind == world.Circle:
		return max(at.minus(p.from).length()-p.radius, 0)
	case s.Kind == world.Line:
		return max(distanceToSegment(at, p.from, p.to)-p.radius, 0)
	case s.Kind == world.Text && (at.y < p.from.y-pickSlack || at.y > p.from.y+p.height+pickSlack):
		return math.Inf(1) // spares measuring it
	}
	return at.minus(c.bounds(s, p).nearest(at)).length()
}

// actionAt finds the topmost shape with an action under a point, or nil.
func (a *app) actionAt(at point) *world.Shape {
	view := a.camera.world()
	for i := range slices.Backward(a.frame.Shapes) {
		if s := &a.frame.Shapes[i]; s.Action != "" {
			if p, ok := a.camera.place(s, view); ok && a.canvas.distance(s, p, at) == 0 {
				return s
			}
		}
	}
	return nil
}

// entityAt finds the shape with an id that a click most likely meant, or nil.
// Small and near beats large, so that an ant can be picked from under a halo.
func (a *app) entityAt(at point) (best *world.Shape) {
	view, bestScore := a.camera.world(), math.Inf(1)
	for i := range a.frame.Shapes {
		s := &a.frame.Shapes[i]
		if p, ok := a.camera.place(s, view); ok && s.ID != 0 {
			if miss := a.canvas.distance(s, p, at); miss <= pickSlack {
				b := a.canvas.bounds(s, p)
				if score := max(b.w, b.h) + 2*miss; score <= bestScore {
					best, bestScore = s, score
				}
			}
		}
	}
	return best
}
