package widgets

import (
	"image/color"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// Icon paints a small picture around a centre.
type Icon func(c *canvas.Canvas, at canvas.Point, paint color.NRGBA)

// PlayIcon is a triangle.
func PlayIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	c.Arrowhead(canvas.XYWH(at.X-5, at.Y-7, 12, 14), canvas.Rightward, paint)
}

// PauseIcon is two bars.
func PauseIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	c.Fill(canvas.XYWH(at.X-5, at.Y-6, 4, 12), 1, paint)
	c.Fill(canvas.XYWH(at.X+1, at.Y-6, 4, 12), 1, paint)
}

// StepIcon is a triangle that points at a bar.
func StepIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	c.Arrowhead(canvas.XYWH(at.X-6, at.Y-6, 9, 12), canvas.Rightward, paint)
	c.Fill(canvas.XYWH(at.X+3, at.Y-6, 2, 12), 0, paint)
}

// StepBackIcon is StepIcon mirrored.
func StepBackIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	c.Arrowhead(canvas.XYWH(at.X-3, at.Y-6, 9, 12), canvas.Leftward, paint)
	c.Fill(canvas.XYWH(at.X-5, at.Y-6, 2, 12), 0, paint)
}

// MinusIcon is a minus sign.
func MinusIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	c.Fill(canvas.XYWH(at.X-5, at.Y-1, 10, 2), 0, paint)
}

// PlusIcon is a plus sign.
func PlusIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	MinusIcon(c, at, paint)
	c.Fill(canvas.XYWH(at.X-1, at.Y-5, 2, 10), 0, paint)
}

func closeIcon(c *canvas.Canvas, at canvas.Point, paint color.NRGBA) {
	c.Line(at.Plus(canvas.Pt(-4, -4)), at.Plus(canvas.Pt(4, 4)), 1.6, paint)
	c.Line(at.Plus(canvas.Pt(-4, 4)), at.Plus(canvas.Pt(4, -4)), 1.6, paint)
}
