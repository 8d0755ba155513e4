package canvas

import (
	"image/color"
	"math"
)

const (
	// Text outside these heights is too small to see or too large to read.
	minTextPixels, maxTextPixels = 2, 1 << 14
	// baseline is how far down its height a line of text stands, leaving room for descenders.
	baseline = 0.8
)

// Legible is false for a font that is too small or too large to be drawn.
func (r Ruler) Legible(f Font) bool {
	pixels := f.Height * r.Scale
	return pixels >= minTextPixels && pixels <= maxTextPixels
}

// Text draws one line with its top left at a point.
func (c *Canvas) Text(s string, at Point, f Font, paint color.NRGBA) {
	at = at.Times(c.Scale)
	pixels := f.Height * c.Scale
	if s == "" || paint.A == 0 || !c.Legible(f) {
		return
	}
	s = showable(s)
	widest := pixels * float64(len(s)+1) // cheaper than measuring: no byte takes more room than the text's height
	if seen := c.clip.Overlap(XYWH(at.X, at.Y, widest, pixels)); seen.W == 0 || seen.H == 0 {
		return
	}
	glyphs, stretch := c.glyphs(f)
	start := Pt(math.Round(at.X), math.Round(at.Y+baseline*pixels))
	c.extend(LabelBatch, c.scissor, len(c.Labels), nil)
	c.Labels = append(c.Labels, Label{Text: s, At: start, Font: glyphs, Stretch: stretch, Paint: paint})
}

// Write puts as much of a line as fits at the left of a row, and cuts that part off the row.
func (c *Canvas) Write(row *Box, s string, f Font, paint color.NRGBA) {
	s = c.Shorten(s, f, row.W)
	slot := row.CutLeft(c.Measure(s, f))
	c.Text(s, slot.Inset(0, (slot.H-f.Height)/2).TopLeft(), f, paint)
}

// WriteRight is Write from the other end.
func (c *Canvas) WriteRight(row *Box, s string, f Font, paint color.NRGBA) {
	s = c.Shorten(s, f, row.W)
	slot := row.CutRight(c.Measure(s, f))
	c.Text(s, slot.Inset(0, (slot.H-f.Height)/2).TopLeft(), f, paint)
}

// WriteCentred puts as much of a line as fits in the middle of a row.
func (c *Canvas) WriteCentred(row Box, s string, f Font, paint color.NRGBA) {
	s = c.Shorten(s, f, row.W)
	c.Text(s, row.Centred(c.Measure(s, f), f.Height).TopLeft(), f, paint)
}
