// Package camera decides which part of a game's world shows, and where in the window.
package camera

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/world"
)

// Projection maps a game's coordinates to the window's points.
type Projection struct {
	Origin canvas.Point
	Scale  float64
}

// ToWindow takes a place in the game.
func (p Projection) ToWindow(at canvas.Point) canvas.Point { return p.Origin.Plus(at.Times(p.Scale)) }

// FromWindow gives a place in the game.
func (p Projection) FromWindow(at canvas.Point) canvas.Point {
	return canvas.Pt((at.X-p.Origin.X)/p.Scale, (at.Y-p.Origin.Y)/p.Scale)
}

// GeoM is the projection in pixels, for a game that paints itself.
func (p Projection) GeoM(pixelsPerPoint float64) (m ebiten.GeoM) {
	m.Scale(p.Scale, p.Scale)
	m.Translate(p.Origin.X, p.Origin.Y)
	m.Scale(pixelsPerPoint, pixelsPerPoint)
	return m
}

// Camera fits a game's area into the window, and shows a part of the world in it.
// The user pans and zooms it, and the game may move it too. The session settles who came last.
type Camera struct {
	// Area is where the game is shown, and size the game's own width and height.
	Area canvas.Box
	size canvas.Point
	// Shown is the part of the world that is in the area.
	Shown canvas.Box
	// home is what a reset shows: the place and the zoom that the game last chose.
	home canvas.Box
	// untold is set if the user has changed Shown since the session last heard of it.
	untold bool
}

// Begin shows the game's first view.
func (c *Camera) Begin(game world.Game) {
	c.Shown = canvas.Box(game.FirstView())
	c.home = c.Shown
}

// Fit centres the largest area of the game's proportions on the stage.
func (c *Camera) Fit(stage canvas.Box, size canvas.Point) {
	scale := min(max(stage.W, 1)/size.X, max(stage.H, 1)/size.Y)
	c.Area = stage.Centred(size.X*scale, size.Y*scale)
	c.size = size
}

// Screen is for shapes that ignore pan and zoom.
func (c *Camera) Screen() Projection {
	return Projection{Origin: c.Area.TopLeft(), Scale: c.Area.W / c.size.X}
}

// World is for shapes that follow pan and zoom.
func (c *Camera) World() Projection {
	scale := c.Area.W / c.Shown.W
	return Projection{Origin: c.Area.TopLeft().Minus(c.Shown.TopLeft().Times(scale)), Scale: scale}
}

// Pan moves the world along by some points.
func (c *Camera) Pan(by canvas.Point) {
	if by != (canvas.Point{}) {
		corner := c.Shown.TopLeft().Minus(by.Times(1 / c.World().Scale))
		c.Shown.X, c.Shown.Y = corner.X, corner.Y
		c.untold = true
	}
}

// ZoomAt keeps what is under a point in its place. It goes no further out than the game's map.
func (c *Camera) ZoomAt(at canvas.Point, factor float64, game world.Game) {
	under := c.World().FromWindow(at)
	zoom := canvas.Clamp(c.size.X/c.Shown.W*factor, world.MinZoom, world.MaxZoom)
	allowed := game.Confine(world.Area{W: c.size.X / zoom, H: c.size.Y / zoom})
	c.Shown.W, c.Shown.H = allowed.W, allowed.H
	c.Pan(at.Minus(c.World().ToWindow(under)))
	c.untold = true
}

// Moved reports whether there is anything to reset.
func (c *Camera) Moved() bool { return !sameView(c.Shown, c.home) }

// Reset undoes the user's pan and zoom.
func (c *Camera) Reset() { c.Shown, c.untold = c.home, true }

// Tell passes on what the user has done, if anything.
func (c *Camera) Tell(lookAt func(x, y, w, h float64), game world.Game) {
	if c.untold {
		c.untold = false
		c.Shown = canvas.Box(game.Confine(world.Area(c.Shown)))
		lookAt(c.Shown.X, c.Shown.Y, c.Shown.W, c.Shown.H)
	}
}

// Follow takes a frame's view. If that is another than this camera's, the game has moved it.
func (c *Camera) Follow(view world.Area, game world.Game) {
	if view.W == 0 { // there is no picture yet
		return
	}
	next := canvas.Box(view)
	switch {
	case !c.Moved(): // also after a step too small to tell from rounding, since those add up
		c.home = next
	case !sameView(canvas.Box{W: next.W, H: next.H}, canvas.Box{W: c.Shown.W, H: c.Shown.H}): // the game has chosen a zoom
		c.home = next
	case !sameView(next, c.Shown): // the zoom is still the user's
		c.home = canvas.Box(game.Confine(world.Area(next.Centred(c.home.W, c.home.H))))
	}
	c.Shown = next
}

// sameView allows for rounding, since a session keeps a view as its centre and zoom.
func sameView(a, b canvas.Box) bool {
	const slack = 1e-5
	return max(math.Abs(a.X-b.X), math.Abs(a.Y-b.Y), math.Abs(a.W-b.W), math.Abs(a.H-b.H)) <= slack*a.W
}
