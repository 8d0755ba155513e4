package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
)

const minZoom, maxZoom = 0.25, 64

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

// camera fits a game's area into the window, and pans and zooms within it.
type camera struct {
	// area is where the game is shown, and size the game's own width and height.
	area canvas.Box
	size canvas.Point
	zoom float64
	// shift is how far the camera has panned from the game's middle, in the game's units.
	shift canvas.Point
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
	scale := c.screen().scale * c.zoom
	middle := c.size.Times(0.5).Plus(c.shift)
	return projection{origin: c.area.Centre().Minus(middle.Times(scale)), scale: scale}
}

// shown is the part of the world that is in the area.
func (c *camera) shown() canvas.Box {
	size := c.size.Times(1 / c.zoom)
	corner := c.size.Minus(size).Times(0.5).Plus(c.shift)
	return canvas.Box{X: corner.X, Y: corner.Y, W: size.X, H: size.Y}
}

func (c *camera) view() view { return view{world: c.world(), screen: c.screen()} }

// pan moves the world along by some points.
func (c *camera) pan(by canvas.Point) { c.shift = c.shift.Minus(by.Times(1 / c.world().scale)) }

// zoomAt keeps what is under a point in its place.
func (c *camera) zoomAt(at canvas.Point, factor float64) {
	before := c.world().fromWindow(at)
	c.zoom = canvas.Clamp(c.zoom*factor, minZoom, maxZoom)
	c.shift = c.shift.Plus(before.Minus(c.world().fromWindow(at)))
}

func (c *camera) moved() bool { return c.zoom != 1 || c.shift != canvas.Point{} }

func (c *camera) reset() {
	c.zoom = 1
	c.shift = canvas.Point{}
}
