package window

import (
	"image/color"
	"math"
	"time"
)

const buttonGap = 4

// icon paints a small picture around a centre.
type icon func(c *canvas, centre point, paint color.NRGBA)

func playIcon(c *canvas, at point, paint color.NRGBA) {
	c.arrowhead(box{at.x - 5, at.y - 7, 12, 14}, 1, paint)
}

func pauseIcon(c *canvas, at point, paint color.NRGBA) {
	c.fill(box{at.x - 5, at.y - 6, 4, 12}, 1, paint)
	c.fill(box{at.x + 1, at.y - 6, 4, 12}, 1, paint)
}

func stepIcon(c *canvas, at point, paint color.NRGBA) {
	c.arrowhead(box{at.x - 6, at.y - 6, 9, 12}, 1, paint)
	c.fill(box{at.x + 3, at.y - 6, 2, 12}, 0, paint)
}

func stepBackIcon(c *canvas, at point, paint color.NRGBA) {
	c.arrowhead(box{at.x - 3, at.y - 6, 9, 12}, -1, paint)
	c.fill(box{at.x - 5, at.y - 6, 2, 12}, 0, paint)
}

func minusIcon(c *canvas, at point, paint color.NRGBA) {
	c.fill(box{at.x - 5, at.y - 1, 10, 2}, 0, paint)
}

func plusIcon(c *canvas, at point, paint color.NRGBA) {
	minusIcon(c, at, paint)
	c.fill(box{at.x - 1, at.y - 5, 2, 10}, 0, paint)
}

func closeIcon(c *canvas, at point, paint color.NRGBA) {
	c.line(at.plus(point{-4, -4}), at.plus(point{4, 4}), 1.6, paint)
	c.line(at.plus(point{-4, 4}), at.plus(point{4, -4}), 1.6, paint)
}

// button shows a label or an icon.
type button struct {
	label string
	icon  icon
	on    bool
	// click is nil for a button that can do nothing now.
	click func()
}

// button paints one in the middle of a slot.
func (a *app) button(slot box, b button) {
	c, face := &a.canvas, slot.centred(slot.w-buttonGap, buttonHeight)
	fill, ink := buttonFill, bright
	switch {
	case b.click == nil:
		ink = faint
	case b.on:
		fill, ink = accent, backdrop
	case face.has(a.pointer) && a.drag == nil:
		fill = hoverFill
	}
	c.fill(face, cornerRadius, fill)
	if b.icon != nil {
		b.icon(c, face.centre(), ink)
	}
	c.writeCentred(face, b.label, strongText, ink)
	a.hotspots = append(a.hotspots, hotspot{box: face, click: b.click})
}

// sheet paints a raised surface that keeps clicks from the game.
func (a *app) sheet(b box) {
	const radius = 2 * cornerRadius
	a.canvas.fill(b, radius, cardFill)
	a.canvas.border(b, radius, 1, edge)
	a.hotspots = append(a.hotspots, hotspot{box: b})
}

func (a *app) closeButton(slot box, click func()) {
	a.button(slot.cutRight(buttonHeight+buttonGap), button{icon: closeIcon, click: click})
}

func (c *canvas) progressBar(b box, share float64, paint color.NRGBA) {
	c.fill(b, b.h/2, wellFill)
	c.fill(b.cutLeft(b.w*clamp(share, 0, 1)), b.h/2, paint)
}

// spinner moves in steps, so that a waiting window draws few frames.
func (c *canvas) spinner(centre point, now time.Time, paint color.NRGBA) {
	const dots, radius, stepEvery = 8, 9, 110 * time.Millisecond
	lead := int(now.UnixNano() / int64(stepEvery) % dots)
	for i := range dots {
		sin, cos := math.Sincos(2 * math.Pi * float64(lead-i) / dots)
		c.circle(centre.plus(point{cos, sin}.times(radius)), 2.2, faded(paint, 1-float64(i)/dots))
	}
}
