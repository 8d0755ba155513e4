package main

import (
	"image"
	"image/color"
	"image/draw"
)

// The palette. Light is warm and comes from the upper left; shade leans to the ink's violet.
var (
	ink, cream, white  = rgb(0x2b2438), rgb(0xfff6dc), rgb(0xffffff)
	meadow, leaf, lime = rgb(0x80b356), rgb(0x4c9a4e), rgb(0x79b548)
	fir, amber, rose   = rgb(0x2f7a5e), rgb(0xe8a23c), rgb(0xf08a9b)
	earth, sand, straw = rgb(0xd3b27c), rgb(0xecdba6), rgb(0xeec769)
	shallows, deep     = rgb(0x72d0c8), rgb(0x3d9cc0)
	stone, slate       = rgb(0xcfc9c4), rgb(0x928fa3)
	wood, bark, steel  = rgb(0xb5814f), rgb(0x78523a), rgb(0xd5deea)
	skin, gold, night  = rgb(0xf7c9a0), rgb(0xffcf45), rgb(0x171a2b)
	// team marks the parts that the game tints.
	team = rgb(0xf0f0f0)
)

func rgb(n uint32) color.NRGBA {
	return color.NRGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 255}
}

func mix(a, b color.NRGBA, share float64) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*clamp(share) + 0.5) }
	return color.NRGBA{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B), A: part(a.A, b.A)}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A)*clamp(opacity) + 0.5)
	return c
}

// over puts one colour on top of another.
func over(top, bottom color.NRGBA) color.NRGBA {
	if top.A == 0 {
		return bottom
	}
	a, b := float64(top.A)/255, float64(bottom.A)/255
	both := mix(bottom, top, a/(a+b*(1-a)))
	both.A = 255
	return faded(both, a+b*(1-a))
}

// density is the pixels to one of the game's units. Two keep a sprite sharp when zoomed.
const density = 2

// A canvas is one frame, in the game's units. Parts in the team's colour go on a layer of their own.
type canvas struct {
	plain, tint      *image.NRGBA
	originX, originY float64
}

type drawing func(*canvas)

func render(w, h, originY int, d drawing) *canvas {
	area := image.Rect(0, 0, w*density, h*density)
	c := &canvas{plain: image.NewNRGBA(area), tint: image.NewNRGBA(area), originX: float64(w) / 2, originY: float64(originY)}
	d(c)
	return c
}

// cover colours a shape, with a smooth edge.
func (c *canvas) cover(s shape, isTeam bool, colorAt func(x, y float64) color.NRGBA) {
	for py := range c.plain.Rect.Dy() {
		for px := 0; px < c.plain.Rect.Dx(); px++ {
			x, y := (float64(px)+0.5)/density-c.originX, (float64(py)+0.5)/density-c.originY
			outside := s(x, y) * density
			if outside >= 0.5 {
				px += int(outside / 2) // nothing is nearer than that
				continue
			}
			paint := faded(colorAt(x, y), 0.5-outside)
			if isTeam {
				c.tint.SetNRGBA(px, py, over(paint, c.tint.NRGBAAt(px, py)))
				continue
			}
			c.plain.SetNRGBA(px, py, over(paint, c.plain.NRGBAAt(px, py)))
			c.tint.SetNRGBA(px, py, faded(c.tint.NRGBAAt(px, py), 1-float64(paint.A)/255))
		}
	}
}

// flat paints a shape in one colour.
func (c *canvas) flat(s shape, paint color.NRGBA) {
	c.cover(s, paint == team, func(_, _ float64) color.NRGBA { return paint })
}

// solid paints a shape with an outline, a lit edge and a shaded side that is depth wide.
func (c *canvas) solid(s shape, paint color.NRGBA, depth float64) {
	c.flat(s.grown(1.1), ink)
	c.shaded(s, paint, depth)
}

// shaded is solid without the outline.
func (c *canvas) shaded(s shape, paint color.NRGBA, depth float64) {
	light, dark := mix(paint, cream, 0.35), mix(paint, ink, 0.27)
	c.cover(s, paint == team, func(x, y float64) color.NRGBA {
		lit := mix(paint, light, 0.5+density*s(x-depth*0.35, y-depth*0.5))
		return mix(lit, dark, 0.5+density*s(x+depth, y+depth*0.7))
	})
}

func (c *canvas) shadow(x, y, rx, ry float64) { c.flat(oval(x, y, rx, ry), faded(night, 0.26)) }

// sheet is a row of frames, each with 0, 0 in its middle.
func sheet(w, h int, drawings ...drawing) image.Image {
	var frames []*image.NRGBA
	for _, d := range drawings {
		frames = append(frames, render(w, h, h/2, d).plain)
	}
	return pack(frames, len(frames))
}

// standing is a row of square frames, each with its feet at 0, 0: a quarter of the way up.
func standing(size int, drawings ...drawing) image.Image {
	var frames []*image.NRGBA
	for _, d := range drawings {
		frames = append(frames, render(size, size, size*3/4, d).plain)
	}
	return pack(frames, len(frames))
}

// tinted is like standing, but each frame is followed by one with its team's parts.
func tinted(size int, drawings ...drawing) image.Image {
	var frames []*image.NRGBA
	for _, d := range drawings {
		c := render(size, size, size*3/4, d)
		frames = append(frames, c.plain, c.tint)
	}
	return pack(frames, min(len(frames), 8))
}

func pack(frames []*image.NRGBA, columns int) image.Image {
	size := frames[0].Rect.Size()
	all := image.NewNRGBA(image.Rect(0, 0, size.X*columns, size.Y*len(frames)/columns))
	for i, frame := range frames {
		draw.Draw(all, frame.Rect.Add(image.Pt(i%columns*size.X, i/columns*size.Y)), frame, image.Point{}, draw.Over)
	}
	return all
}
