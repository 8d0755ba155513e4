package window

import (
	"math"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
	"github.com/tickbase/tickbase/world"
)

const (
	// maxCoordinate is far beyond any view, yet leaves a float64 exact to a fraction of a pixel.
	maxCoordinate = 1e14
	// maxTextBytesPerFrame bounds the glyphs of a game's drawing.
	maxTextBytesPerFrame = 1 << 17

	defaultTextHeight = 16  // in the game's units
	hairline          = 1.5 // the width, in points, of a line that states none
)

// view is a camera's two projections, worked out once for all the shapes of a frame.
type view struct{ world, screen projection }

// placed is a shape in the window's points.
type placed struct {
	shape    *world.Shape
	from, to canvas.Point
	// radius is a circle's, or half a line's width; height is a text's.
	radius, height float64
}

// place is false for a shape with a number that is not finite.
func (v *view) place(s *world.Shape) (p placed, ok bool) {
	if math.IsNaN((s.X - s.X) + (s.Y - s.Y) + (s.W - s.W) + (s.H - s.H) + (s.R - s.R)) { // x - x is 0 only for a finite x
		return p, false
	}
	project := v.world
	if s.Screen {
		project = v.screen
	}
	reach := canvas.Around(canvas.Point{}, maxCoordinate)
	p.shape = s
	p.from = reach.Nearest(project.toWindow(canvas.Pt(s.X, s.Y)))
	p.to = reach.Nearest(project.toWindow(canvas.Pt(s.X+s.W, s.Y+s.H)))
	p.radius = canvas.Clamp(s.R*project.scale, 0, maxCoordinate)
	p.height = canvas.Clamp(s.H*project.scale, 0, maxCoordinate)
	if s.Kind == world.Line && s.R <= 0 {
		p.radius = hairline / 2
	}
	if s.Kind == world.Text && s.H == 0 {
		p.height = defaultTextHeight * project.scale
	}
	return p, true
}

func (p *placed) font() canvas.Font { return canvas.Font{Typeface: canvas.Regular, Height: p.height} }

// bounds is the smallest box around the shape.
func (p *placed) bounds(ruler canvas.Ruler) canvas.Box {
	switch p.shape.Kind {
	case world.Circle:
		return canvas.Around(p.from, p.radius)
	case world.Line:
		return canvas.Between(p.from, p.to).Inset(-p.radius, -p.radius)
	case world.Text:
		return canvas.XYWH(p.from.X, p.from.Y, ruler.Measure(p.shape.Text, p.font()), p.height)
	}
	return canvas.Between(p.from, p.to)
}

func paintShapes(c *canvas.Canvas, shapes []world.Shape, cam *camera) {
	view := cam.view()
	textBytes := 0
	for i := range shapes {
		s := &shapes[i]
		p, ok := view.place(s)
		if !ok {
			continue
		}
		switch s.Kind {
		case world.Circle:
			c.Circle(p.from, p.radius, s.Color)
		case world.Rect:
			b := canvas.Between(p.from, p.to)
			// A rect without an id may be a tile. Its edges go on pixels, or seams would show.
			if s.ID == 0 && min(b.W, b.H)*c.Scale >= 1 {
				b = canvas.Between(c.SnapPoint(p.from), c.SnapPoint(p.to))
			}
			c.Rect(b, s.Color)
		case world.Line:
			c.Line(p.from, p.to, 2*p.radius, s.Color)
		case world.Text:
			if textBytes < maxTextBytesPerFrame {
				textBytes += c.Text(s.Text, p.from, p.font(), s.Color)
			}
		}
	}
}
