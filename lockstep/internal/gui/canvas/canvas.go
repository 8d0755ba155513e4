package canvas

import (
	"image"
	"math"
)

// Canvas lists figures and text. Set its Scale first, and call Reset at the start of each frame.
type Canvas struct {
	Ruler
	List
	// clip is in pixels, and scissor is the same box in whole numbers.
	clip    Box
	scissor image.Rectangle
}

// Reset empties the list, and clips to the window.
func (c *Canvas) Reset(window Box) {
	c.CopyFrom(&List{})
	c.ClipTo(window)
}

// ClipTo keeps what is drawn from now on within a box.
func (c *Canvas) ClipTo(b Box) {
	c.clip = c.Snap(b).times(c.Scale)
	c.scissor = image.Rect(int(c.clip.X+0.5), int(c.clip.Y+0.5), int(c.clip.Right()+0.5), int(c.clip.Bottom()+0.5))
}

// Shows reports whether any of a box is within the clip.
func (c *Canvas) Shows(b Box) bool {
	seen := c.clip.Overlap(b.times(c.Scale))
	return seen.W > 0 && seen.H > 0
}

// Snap moves a box's edges onto pixels.
func (c *Canvas) Snap(b Box) Box {
	return Between(c.SnapPoint(b.TopLeft()), c.SnapPoint(b.BottomRight()))
}

// SnapPoint moves a point to the nearest corner of a pixel.
func (c *Canvas) SnapPoint(p Point) Point {
	p = nearestPixel(p.Times(c.Scale))
	return Pt(p.X/c.Scale, p.Y/c.Scale)
}

// nearestPixel takes pixels. It rounds a half upward even after a rounding error, so that two tiles agree on their edge.
func nearestPixel(p Point) Point {
	const half = 0.5001
	return Pt(math.Floor(p.X+half), math.Floor(p.Y+half))
}

// Custom keeps a place in the order of drawing, at which [Renderer.Render] lets its caller paint the clipped area.
func (c *Canvas) Custom() { c.extend(customBatch, c.scissor, 0, nil) }
