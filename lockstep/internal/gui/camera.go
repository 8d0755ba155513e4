package gui

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/world"
)

// projection maps a game's coordinates to the window's points.
type projection struct {
	origin canvas.Point
	scale  float64
}

func (p projection) toWindow(at canvas.Point) canvas.Point { return p.origin.Plus(at.Times(p.scale)) }

func (p projection) fromWindow(at canvas.Point) canvas.Point {
	return canvas.Pt((at.X-p.origin.X)/p.scale, (at.Y-p.origin.Y)/p.scale)
}

func (p projection) geoM(pixelsPerPoint float64) (m ebiten.GeoM) {
	m.Scale(p.scale, p.scale)
	m.Translate(p.origin.X, p.origin.Y)
	m.Scale(pixelsPerPoint, pixelsPerPoint)
	return m
}

// camera fits a game's area into the window, and shows a part of the world in it.
// The user pans and zooms it, and the game may move it too. The session settles who came last.
type camera struct {
	// area is where the game is shown, and size the game's own width and height.
	area canvas.Box
	size canvas.Point
	// shown is the part of the world that is in the area.
	shown canvas.Box
	// home is what a reset shows: the place and the zoom that the game last chose.
	home canvas.Box
	// untold is set if the user has changed shown since the session last heard of it.
	untold bool
}

func (c *camera) begin(game world.Game) {
	c.shown = canvas.Box(game.FirstView())
	c.home = c.shown
}

func (c *camera) fit(stage canvas.Box, size canvas.Point) {
	scale := min(max(stage.W, 1)/size.X, max(stage.H, 1)/size.Y)
	c.area = stage.Centred(size.X*scale, size.Y*scale)
	c.size = size
}

// screen is for shapes that ignore pan and zoom.
func (c *camera) screen() projection {
	return projection{origin: c.area.TopLeft(), scale: c.area.W / c.size.X}
}

// world is for shapes that follow pan and zoom.
func (c *camera) world() projection {
	scale := c.area.W / c.shown.W
	return projection{origin: c.area.TopLeft().Minus(c.shown.TopLeft().Times(scale)), scale: scale}
}

// pan moves the world along by some points.
func (c *camera) pan(by canvas.Point) {
	if by != (canvas.Point{}) {
		corner := c.shown.TopLeft().Minus(by.Times(1 / c.world().scale))
		c.shown.X, c.shown.Y = corner.X, corner.Y
		c.untold = true
	}
}

// zoomAt keeps what is under a point in its place. It goes no further out than the game's map.
func (c *camera) zoomAt(at canvas.Point, factor float64, game world.Game) {
	under := c.world().fromWindow(at)
	zoom := canvas.Clamp(c.size.X/c.shown.W*factor, world.MinZoom, world.MaxZoom)
	allowed := game.Confine(world.Area{W: c.size.X / zoom, H: c.size.Y / zoom})
	c.shown.W, c.shown.H = allowed.W, allowed.H
	c.pan(at.Minus(c.world().toWindow(under)))
	c.untold = true
}

func (c *camera) moved() bool { return !sameView(c.shown, c.home) }

func (c *camera) reset() { c.shown, c.untold = c.home, true }

// tell passes on what the user has done, if anything.
func (c *camera) tell(s source, game world.Game) {
	if c.untold {
		c.untold = false
		c.shown = canvas.Box(game.Confine(world.Area(c.shown)))
		s.LookAt(c.shown.X, c.shown.Y, c.shown.W, c.shown.H)
	}
}

// follow takes a frame's view. If that is another than this camera's, the game has moved it.
func (c *camera) follow(view world.Area, game world.Game) {
	if view.W == 0 { // there is no picture yet
		return
	}
	next := canvas.Box(view)
	switch {
	case !sameView(canvas.Box{W: next.W, H: next.H}, canvas.Box{W: c.shown.W, H: c.shown.H}):
		c.home = next
	case !sameView(next, c.shown): // the zoom is still the user's
		c.home = canvas.Box(game.Confine(world.Area(next.Centred(c.home.W, c.home.H))))
	}
	c.shown = next
}

// sameView allows for rounding, since a session keeps a view as its centre and zoom.
func sameView(a, b canvas.Box) bool {
	const slack = 1e-5
	return max(math.Abs(a.X-b.X), math.Abs(a.Y-b.Y), math.Abs(a.W-b.W), math.Abs(a.H-b.H)) <= slack*a.W
}
