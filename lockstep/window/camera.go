package window

import "github.com/hajimehoshi/ebiten/v2"

const (
	minZoom, maxZoom = 0.25, 64
	zoomPerNotch     = 1.2
)

// projection maps a game's coordinates to the window's points.
type projection struct {
	origin point
	scale  float64
}

func (p projection) toWindow(at point) point { return p.origin.plus(at.times(p.scale)) }
func (p projection) fromWindow(at point) point {
	return point{(at.x - p.origin.x) / p.scale, (at.y - p.origin.y) / p.scale}
}

func (p projection) geoM(pixelsPerPoint float64) (m ebiten.GeoM) {
	m.Scale(p.scale, p.scale)
	m.Translate(p.origin.x, p.origin.y)
	m.Scale(pixelsPerPoint, pixelsPerPoint)
	return m
}

// camera fits a game's area into the window, and pans and zooms within it.
type camera struct {
	// area is where the game is shown, and size the game's own width and height.
	area box
	size point
	zoom float64
	// shift is the way, in the world, from the game's middle to what is in the middle of the area.
	shift point
}

func (c *camera) fit(stage box, size point) {
	scale := min(max(stage.w, 1)/size.x, max(stage.h, 1)/size.y)
	c.area, c.size = stage.centred(size.x*scale, size.y*scale), size
}

// screen is for shapes that ignore pan and zoom.
func (c *camera) screen() projection { return projection{c.area.start(), c.area.w / c.size.x} }

func (c *camera) world() projection {
	scale := c.screen().scale * c.zoom
	return projection{c.area.centre().minus(c.size.times(0.5).plus(c.shift).times(scale)), scale}
}

func (c *camera) pan(by point) { c.shift = c.shift.minus(by.times(1 / c.world().scale)) }

// zoomAt keeps what is under a point in its place.
func (c *camera) zoomAt(at point, factor float64) {
	before := c.world().fromWindow(at)
	c.zoom = clamp(c.zoom*factor, minZoom, maxZoom)
	c.shift = c.shift.plus(before.minus(c.world().fromWindow(at)))
}

func (c *camera) moved() bool { return c.zoom != 1 || c.shift != point{} }
func (c *camera) reset()      { c.zoom, c.shift = 1, point{} }
