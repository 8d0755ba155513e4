package gui

import (
	"math"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/world"
)

const (
	// maxCoordinate is far beyond any view, yet leaves a float64 exact to a fraction of a pixel.
	maxCoordinate = 1e14
	// maxTextBytesPerFrame bounds the glyphs of a game's drawing.
	maxTextBytesPerFrame = 1 << 17

	hairline = 1.5 // the width, in points, of a line that states none
)

// view is all that it takes to put shapes in the window, worked out once for a frame.
type view struct {
	world, screen projection
	art           art
	ruler         canvas.Ruler
}

// placed is a shape in the window's points.
type placed struct {
	shape    *world.Shape
	from, to canvas.Point
	// scale is the number of points in one of the shape's units.
	scale float64
	// radius is a circle's, or half a line's width.
	radius float64
}

// place is false for a shape with a number that is not finite.
func (v *view) place(s *world.Shape) (p placed, ok bool) {
	// x - x is 0 only for a finite x.
	if math.IsNaN((s.X - s.X) + (s.Y - s.Y) + (s.W - s.W) + (s.H - s.H) + (s.R - s.R) + (s.Angle - s.Angle) + (s.Stroke - s.Stroke)) {
		return p, false
	}
	project := v.world
	if s.Screen {
		project = v.screen
	}
	reach := canvas.Around(canvas.Point{}, maxCoordinate)
	p.shape, p.scale = s, project.scale
	p.from = reach.Nearest(project.toWindow(canvas.Pt(s.X, s.Y)))
	p.to = reach.Nearest(project.toWindow(canvas.Pt(s.X+s.W, s.Y+s.H)))
	p.radius = p.length(s.R)
	if s.Kind == world.Line && s.R <= 0 {
		p.radius = hairline / 2
	}
	return p, true
}

// length turns some of the shape's units into points. It is never negative.
func (p *placed) length(units float64) float64 { return canvas.Clamp(units*p.scale, 0, maxCoordinate) }

// sprite is the box that a sprite fills.
func (p *placed) sprite() canvas.Turned {
	return canvas.Turn(p.from, p.to.Minus(p.from), p.shape.Angle)
}

// bounds is the smallest box around a shape.
func (v *view) bounds(p *placed) canvas.Box {
	switch p.shape.Kind {
	case world.Circle:
		return canvas.Around(p.from, p.radius)
	case world.Line:
		return canvas.Between(p.from, p.to).Inset(-p.radius, -p.radius)
	case world.Text:
		return v.text(p).bounds()
	case world.Sprite:
		box := p.sprite()
		return box.Bounds()
	}
	return canvas.Between(p.from, p.to)
}

// paintShapes paints those that are chosen, or with nil all. The area is what shows.
func paintShapes(c *canvas.Canvas, shapes []world.Shape, v view, area canvas.Box, chosen func(world.Shape) bool) {
	v.world.origin = c.SnapPoint(v.world.origin) // so that a pan moves by whole pixels, and nothing shimmers
	v.screen.origin = c.SnapPoint(v.screen.origin)
	textBytes := 0
	for i := range shapes {
		s := &shapes[i]
		p, ok := v.place(s)
		if !ok || chosen != nil && !chosen(*s) {
			continue
		}
		switch s.Kind {
		case world.Circle:
			c.Ring(p.from, p.radius, p.length(s.Stroke), s.Color)
		case world.Rect:
			c.Rect(canvas.Between(p.from, p.to), p.length(s.Stroke), s.Color)
		case world.Line:
			c.Line(p.from, p.to, 2*p.radius, s.Color)
		case world.Sprite:
			c.Sprite(v.art.images[s.Image], s.Frame, p.sprite(), s.Color)
		case world.Text:
			if textBytes < maxTextBytesPerFrame {
				textBytes += v.text(&p).paint(c, area, s.Color)
			}
		}
	}
}
