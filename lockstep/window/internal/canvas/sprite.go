package canvas

import (
	"image/color"
	"math"

	"github.com/tickbase/tickbase/lockstep/window/internal/atlas"
)

const (
	// maxSpritePixels keeps a sprite's corners exact in 32-bit floats. A larger one is cut down to what shows.
	maxSpritePixels = 1 << 16
	// squareSlack lets an angle such as 1.57 count as a quarter turn.
	squareSlack = 0.002
)

// Turned is a box that is turned about its centre. A negative width or height mirrors it.
type Turned struct {
	Centre, Size Point
	// along is the way in which its width points.
	along Point
}

// Turn takes an angle in radians, clockwise.
func Turn(centre, size Point, angle float64) Turned {
	along := Pt(1, 0)
	if angle != 0 {
		along.Y, along.X = math.Sincos(angle)
		if math.Abs(along.X*along.Y) < squareSlack {
			along = Pt(math.Round(along.X), math.Round(along.Y))
		}
	}
	return Turned{Centre: centre, Size: size, along: along}
}

// Bounds is the smallest upright box around it.
func (t Turned) Bounds() Box {
	w := math.Abs(t.Size.X*t.along.X) + math.Abs(t.Size.Y*t.along.Y)
	h := math.Abs(t.Size.X*t.along.Y) + math.Abs(t.Size.Y*t.along.X)
	return XYWH(t.Centre.X-w/2, t.Centre.Y-h/2, w, h)
}

// Distance is 0 inside it.
func (t Turned) Distance(p Point) float64 {
	p = t.within(p)
	return math.Hypot(max(math.Abs(p.X)-math.Abs(t.Size.X)/2, 0), max(math.Abs(p.Y)-math.Abs(t.Size.Y)/2, 0))
}

// within is a point as seen from the box's centre, before it was turned.
func (t Turned) within(p Point) Point {
	p = p.Minus(t.Centre)
	return Pt(p.X*t.along.X+p.Y*t.along.Y, p.Y*t.along.X-p.X*t.along.Y)
}

// corners are those of the box with a margin around it.
func (t Turned) corners(margin float64) (corners [4]Point) {
	across := Pt(-t.along.Y, t.along.X)
	for i, p := range (Box{}).Centred(math.Abs(t.Size.X)+2*margin, math.Abs(t.Size.Y)+2*margin).corners() {
		corners[i] = t.Centre.Plus(t.along.Times(p.X)).Plus(across.Times(p.Y))
	}
	return corners
}

// Sprite fills a box with a frame of a sheet, if there is such a frame.
func (c *Canvas) Sprite(sheet *atlas.Sheet, frame int, t Turned, tint color.NRGBA) {
	t.Centre, t.Size = t.Centre.Times(c.Scale), t.Size.Times(c.Scale)
	bounds := t.Bounds()
	// An upright sprite may be a tile. Its quad ends on pixels and has hard edges, so that the next one meets it exactly.
	upright := t.along.X*t.along.Y == 0
	if upright {
		bounds = Between(nearestPixel(bounds.TopLeft()), nearestPixel(bounds.BottomRight()))
	}
	visible := c.clip.Overlap(bounds)
	if visible.W == 0 || visible.H == 0 || tint.A == 0 || min(math.Abs(t.Size.X), math.Abs(t.Size.Y)) < 1.0/maxSpritePixels {
		return
	}
	page, place := sheet.Frame(frame, math.Abs(t.Size.X*t.Size.Y))
	if page == nil {
		return
	}
	size := Pt(float64(place.Dx()), float64(place.Dy()))
	numbers := [4]float64{float64(place.Min.X), float64(place.Min.Y), -size.X, size.Y}
	corners := visible.corners()
	if !upright {
		numbers[3] = -size.Y
		if max(bounds.W, bounds.H) < maxSpritePixels {
			corners = t.corners(feather)
		}
	}
	var texels [4]Point
	for i, corner := range corners {
		corners[i] = nearestPixel(corner) // or Ebitengine would move it, and the image would wobble
		p := t.within(corners[i])
		texels[i] = Pt((p.X/t.Size.X+0.5)*size.X, (p.Y/t.Size.Y+0.5)*size.Y)
	}
	c.extend(QuadBatch, c.scissor, len(c.Vertices)/4, page)
	c.addVertices(corners, texels, numbers, tint)
}
