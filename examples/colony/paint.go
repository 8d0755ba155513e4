package colony

import (
	"image/color"
	"strings"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

var (
	soil, night = rgb(0x1a1f17), rgb(0x0b0d0c)
	moss, chalk = rgb(0x35502f), rgb(0xf2efe6)
	berry, mold = rgb(0x8fd14f), rgb(0x6b5a3c)
	honey       = rgb(0xffe9a3)

	palette = [...]uint32{0xffb000, 0x3ec1ff, 0xff5d8f, 0x7ee081, 0xb58cff, 0xff7a45, 0x4de3c8, 0xf2f26b}
)

func rgb(n uint32) color.NRGBA { return color.NRGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 255} }

func colorOf(player int) color.NRGBA { return rgb(palette[(player+len(palette)-1)%len(palette)]) }

func clamp(share float64) float64 { return max(0, min(1, share)) }

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * clamp(opacity))
	return c
}

func blend(from, to color.NRGBA, share float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(dmath.MulAdd(float64(b)-float64(a), clamp(share), float64(a))) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

// canvas collects one layer's shapes.
type canvas []world.Shape

func (c *canvas) circle(at vector, radius float64, paint color.NRGBA) {
	*c = append(*c, world.Shape{Kind: world.Circle, X: at.X, Y: at.Y, R: radius, Color: paint})
}

func (c *canvas) rect(at, size vector, paint color.NRGBA) {
	*c = append(*c, world.Shape{Kind: world.Rect, X: at.X, Y: at.Y, W: size.X, H: size.Y, Color: paint})
}

func (c *canvas) line(from, by vector, width float64, paint color.NRGBA) {
	*c = append(*c, world.Shape{Kind: world.Line, X: from.X, Y: from.Y, W: by.X, H: by.Y, R: width / 2, Color: paint})
}

func (c *canvas) text(at vector, height float64, text string, paint color.NRGBA) {
	*c = append(*c, world.Shape{Kind: world.Text, X: at.X, Y: at.Y, H: height, Text: text, Color: paint})
}

// label centres text below a point, as well as it can without the font's widths.
func (c *canvas) label(top vector, height float64, text string, paint color.NRGBA) {
	width := 0.0 // in heights
	for _, letter := range text {
		if strings.ContainsRune(" ·!'fijlrt", letter) {
			width += 0.3
		} else {
			width += 0.53
		}
	}
	c.text(top.minus(vector{X: width}.times(height/2)), height, text, paint)
}

// dial draws a share of a dotted ring, clockwise from the top.
func (c *canvas) dial(at vector, radius, share float64, paint color.NRGBA) {
	const dots = 36
	for i := range int(dmath.Ceil(dots * clamp(share))) {
		c.circle(at.minus(heading(2*dmath.Pi*float64(i)/dots).across().times(radius)), 1.5, paint)
	}
}

// identify ties the last shape to an entity, for interpolation and the inspector.
func (c canvas) identify(entity int64) { c[len(c)-1].ID = entity }

// each is a layer that paints every row of a query.
func each[Row any](sql string, paint func(*canvas, *world.View, Row)) world.Drawing {
	return world.DrawGo(func(v *world.View) ([]world.Shape, error) {
		rows, err := world.Select[Row](v, sql)
		var c canvas
		for _, row := range rows {
			paint(&c, v, row)
		}
		return c, err
	})
}
