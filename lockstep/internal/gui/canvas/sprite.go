package canvas

import (
	"image/color"
	"math"

	"github.com/tickbase/tickbase/lockstep/internal/gui/atlas"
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
func (t *Turned) Bounds() Box {
	w := math.Abs(t.Size.X*t.along.X) + math.Abs(t.Size.Y*t.along.Y)
	h := math.Abs(t.Size.X*t.along.Y) + math.Abs(t.Size.Y*t.along.X)
	return XYWH(t.Centre.X-w/2, t.Centre.Y-h/2, w, h)
}

// Distance is 0 inside it.
func (t *Turned) Distance(p Point) float64 {
	p = t.within(p)
	return math.Hypot(max(math.Abs(p.X)-math.Abs(t.Size.X)/2, 0), max(math.Abs(p.Y)-math.Abs(t.Size.Y)/2, 0))
}

// within is a point as seen from the box's centre, before it was turned.
func (t *Turned) within(p Point) Point {
	p = p.Minus(t.Centre)
	return Pt(p.X*t.along.X+p.Y*t.along.Y, p.Y*t.along.X-p.X*t.along.Y)
}

// unturned is the box with a margin around it, as [Turned.within] sees it.
func (t *Turned) unturned(margin float64) Box {
	half := Pt(math.Abs(t.Size.X)/2+margin, math.Abs(t.Size.Y)/2+margin)
	return Between(half.Times(-1), half)
}

// corners turns a part of the unturned box, and puts it in its place.
func (t *Turned) corners(part Box) [4]Point {
	corners, across := part.corners(), Pt(-t.along.Y, t.along.X)
	for i, p := range corners {
		corners[i] = t.Centre.Plus(t.along.Times(p.X)).Plus(across.Times(p.Y))
	}
	return corners
}

// Sprite fills a box with a frame of a sheet, if there is such a frame.
func (c *Canvas) Sprite(sheet *atlas.Sheet, frame int, t Turned, tint color.NRGBA) {
	t.Centre, t.Size = t.Centre.Times(c.Scale), t.Size.Times(c.Scale)
	corners, soft, visible := c.spriteQuad(&t)
	if !visible || tint.A == 0 {
		return
	}
	page, place := sheet.Frame(frame, math.Abs(t.Size.X*t.Size.Y))
	if page == nil {
		return
	}
	size := Pt(float64(place.Dx()), float64(place.Dy()))
	perPixel := Pt(size.X/t.Size.X, size.Y/t.Size.Y)
	var texels [4]Point
	for i := range corners {
		corners[i] = nearestPixel(corners[i]) // or Ebitengine would move it, and the image would wobble
		p := t.within(corners[i])
		texels[i] = Pt(p.X*perPixel.X+size.X/2, p.Y*perPixel.Y+size.Y/2)
	}
	numbers := [4]float64{float64(place.Min.X), float64(place.Min.Y), -size.X, size.Y}
	if soft {
		numbers[3] = -size.Y
	}
	c.extend(QuadBatch, c.scissor, len(c.Vertices)/4, page)
	c.addVertices(corners, texels, numbers, tint)
}

// spriteQuad takes pixels. An upright sprite may be a tile, so its edges are hard, and the next one meets it exactly.
func (c *Canvas) spriteQuad(t *Turned) (corners [4]Point, soft, visible bool) {
	const minPixels = 1.0 / 64
	b := t.Bounds()
	outside := b.X >= c.clip.Right() || b.Y >= c.clip.Bottom() || b.Right() <= c.clip.X || b.Bottom() <= c.clip.Y
	enormous := b.W > maxSpritePixels || b.H > maxSpritePixels
	soft = t.along.X*t.along.Y != 0
	switch {
	case outside || math.Abs(t.Size.X) < minPixels || math.Abs(t.Size.Y) < minPixels:
		return corners, soft, false
	case enormous && soft:
		nearClip := Around(t.within(c.clip.Centre()), Pt(c.clip.W, c.clip.H).Length()/2)
		part := nearClip.Overlap(t.unturned(feather))
		return t.corners(part), soft, part.W > 0 && part.H > 0
	case enormous:
		return c.clip.Overlap(b).corners(), soft, true
	case soft:
		return t.corners(t.unturned(feather)), soft, true
	}
	return b.corners(), soft, true
}
