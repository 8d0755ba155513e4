// Package drawing puts a game's shapes on a canvas, and finds the one under the pointer.
package drawing

import (
	"math"

	"github.com/tickbase/tickbase/lockstep/internal/gui/camera"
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

// View is all that it takes to put shapes in the window, worked out once for a frame.
type View struct {
	World, Screen camera.Projection
	Art           Art
	Ruler         canvas.Ruler
}

// Placed is a shape in the window's points.
type Placed struct {
	shape    *world.Shape
	from, to canvas.Point
	// scale is the number of points in one of the shape's units.
	scale float64
	// radius is a circle's, or half a line's width.
	radius float64
}

// Place is false for a shape with a number that is not finite.
func (v *View) Place(s *world.Shape) (p Placed, ok bool) {
	// x - x is 0 only for a finite x.
	if math.IsNaN((s.X - s.X) + (s.Y - s.Y) + (s.W - s.W) + (s.H - s.H) + (s.R - s.R) + (s.Angle - s.Angle) + (s.Stroke - s.Stroke)) {
		return p, false
	}
	project := v.World
	if s.Screen {
		project = v.Screen
	}
	reach := canvas.Around(canvas.Point{}, maxCoordinate)
	p.shape, p.scale = s, project.Scale
	p.from = reach.Nearest(project.ToWindow(canvas.Pt(s.X, s.Y)))
	p.to = reach.Nearest(project.ToWindow(canvas.Pt(s.X+s.W, s.Y+s.H)))
	p.radius = p.length(s.R)
	if s.Kind == world.Line && s.R <= 0 {
		p.radius = hairline / 2
	}
	return p, true
}

// length turns some of the shape's units into points. It is never negative.
func (p *Placed) length(units float64) float64 { return canvas.Clamp(units*p.scale, 0, maxCoordinate) }

// sprite is the box that a sprite fills.
func (p *Placed) sprite() canvas.Turned {
	return canvas.Turn(p.from, p.to.Minus(p.from), p.shape.Angle)
}

// Bounds is the smallest box around a shape.
func (v *View) Bounds(p *Placed) canvas.Box {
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

// Paint paints those that are chosen, or with nil all. The area is what shows.
func Paint(c *canvas.Canvas, shapes []world.Shape, v View, area canvas.Box, chosen func(world.Shape) bool) {
	v.World.Origin = c.SnapPoint(v.World.Origin) // so that a pan moves by whole pixels, and nothing shimmers
	v.Screen.Origin = c.SnapPoint(v.Screen.Origin)
	textBytes := 0
	for i := range shapes {
		s := &shapes[i]
		p, ok := v.Place(s)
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
			c.Sprite(v.Art.images[s.Image], s.Frame, p.sprite(), s.Color)
		case world.Text:
			if textBytes < maxTextBytesPerFrame {
				textBytes += v.text(&p).paint(c, area, s.Color)
			}
		}
	}
}
