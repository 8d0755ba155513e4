package canvas

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	// maxRadiusPixels keeps an edge exact in the shader's 32-bit floats. An edge this gentle looks straight.
	maxRadiusPixels = 1 << 16
	// feather is the room, in pixels, that a smooth edge needs around a shape.
	feather = 1
)

// Direction is the way in which an arrowhead points.
type Direction float64

// The directions, as signs of x.
const (
	Leftward  Direction = -1
	Rightward Direction = 1
)

// outline is a rounded box about the origin, in pixels. It is the one figure that the shader knows.
type outline struct {
	// half is half the box's width and height.
	half   Point
	radius float64
	// stroke, if not 0, makes it hollow.
	stroke float64
}

// Faded is a colour with its opacity multiplied by a number from 0 to 1.
func Faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * Clamp(opacity, 0, 1))
	return c
}

// Rect fills a box, which may be enormous. With a stroke, it draws a line of that width inside the edge instead.
// The edges go on pixels, or seams would show between tiles, unless the box is too thin for that.
func (c *Canvas) Rect(b Box, stroke float64, paint color.NRGBA) {
	b = b.times(c.Scale)
	if min(b.W, b.H) >= 1 {
		b = Between(nearestPixel(b.TopLeft()), nearestPixel(b.BottomRight()))
	}
	if stroke > 0 {
		stroke = Clamp(math.Round(stroke*c.Scale), 1, maxRadiusPixels)
	}
	b = c.clip.Inset(-feather-stroke, -feather-stroke).Overlap(b)
	c.upright(b.Centre(), outline{half: Pt(b.W/2, b.H/2), stroke: stroke}, paint)
}

// Fill fills a box, with sharp edges and with corners of that radius.
func (c *Canvas) Fill(b Box, radius float64, paint color.NRGBA) { c.Border(b, radius, 0, paint) }

// Border draws a line of some width inside a box's edge.
func (c *Canvas) Border(b Box, radius, width float64, paint color.NRGBA) {
	b = c.Snap(b).times(c.Scale)
	half := Pt(b.W/2, b.H/2)
	c.upright(b.Centre(), outline{half: half, radius: min(radius*c.Scale, half.X, half.Y), stroke: math.Ceil(width * c.Scale)}, paint)
}

// Circle fills a circle.
func (c *Canvas) Circle(centre Point, radius float64, paint color.NRGBA) {
	c.Ring(centre, radius, 0, paint)
}

// Ring draws a line of some width inside a circle's edge.
func (c *Canvas) Ring(centre Point, radius, width float64, paint color.NRGBA) {
	centre = centre.Times(c.Scale)
	radius *= c.Scale
	if radius > maxRadiusPixels { // draw a smaller circle, whose nearest edge is in the same place
		away := centre.Minus(c.clip.Centre())
		distance := max(away.Length(), 1)
		centre = c.clip.Centre().Plus(away.Times(max(distance-radius+maxRadiusPixels, 0) / distance))
		radius = maxRadiusPixels
	}
	c.upright(centre, outline{half: Pt(radius, radius), radius: radius, stroke: min(width*c.Scale, 2*maxRadiusPixels)}, paint)
}

// Line draws a line with round ends.
func (c *Canvas) Line(from, to Point, width float64, paint color.NRGBA) {
	radius := min(width*c.Scale/2, maxRadiusPixels)
	if radius < 0.5 { // as in upright
		paint = Faded(paint, 2*radius)
		radius = 0.5
	}
	reach := radius + feather
	from, to, inside := clipSegment(c.clip.Inset(-reach, -reach), from.Times(c.Scale), to.Times(c.Scale))
	if !inside {
		return
	}
	length := to.Minus(from).Length()
	along := Pt(1, 0)
	if length > 1e-6 {
		along = to.Minus(from).Times(1 / length)
	}
	across := Pt(-along.Y, along.X)
	centre := from.Plus(to).Times(0.5)
	local := XYWH(-length/2-reach, -reach, length+2*reach, 2*reach).corners()
	var corners [4]Point
	for i, p := range local {
		corners[i] = centre.Plus(along.Times(p.X)).Plus(across.Times(p.Y))
	}
	c.quad(corners, local, outline{half: Pt(length/2+radius, radius), radius: radius}, paint)
}

// Arrowhead fills a box with a triangle.
func (c *Canvas) Arrowhead(b Box, direction Direction, paint color.NRGBA) {
	// The shader is given a large square, skewed so that one corner is the tip and the two sides there are the slopes.
	b = c.Snap(b).times(c.Scale)
	sign := float64(direction)
	tip := b.Centre().Plus(Pt(sign*b.W/2, 0))
	slopeLength := math.Hypot(b.W, b.H/2)
	half := 2 * (b.W + b.H)
	corners := b.corners()
	var local [4]Point
	for i, corner := range corners {
		p := corner.Minus(tip)
		forward, sideways := sign*p.X*b.H/2/slopeLength, p.Y*b.W/slopeLength
		local[i] = Pt(half+forward+sideways, half+forward-sideways)
	}
	c.quad(corners, local, outline{half: Pt(half, half)}, paint)
}

// upright adds the visible part of an outline around a centre, in pixels.
func (c *Canvas) upright(centre Point, o outline, paint color.NRGBA) {
	// What is thinner than a pixel is drawn as a fainter pixel, so that it does not flicker as it moves.
	if o.half.X < 0.5 || o.half.Y < 0.5 {
		paint = Faded(paint, min(2*o.half.X, 1)*min(2*o.half.Y, 1))
		o.half = Pt(max(o.half.X, 0.5), max(o.half.Y, 0.5))
	}
	reach := o.half.Plus(Pt(feather, feather))
	visible := c.clip.Overlap(Between(centre.Minus(reach), centre.Plus(reach)))
	if visible.W > 0 && visible.H > 0 && paint.A > 0 {
		o.radius = max(o.radius, 0) // a negative one would mean a sprite
		local := XYWH(visible.X-centre.X, visible.Y-centre.Y, visible.W, visible.H)
		c.quad(visible.corners(), local.corners(), o, paint)
	}
}

// quad takes four corners in reading order, and where each lies relative to the outline.
func (c *Canvas) quad(corners, local [4]Point, o outline, paint color.NRGBA) {
	c.extend(QuadBatch, c.scissor, len(c.Vertices)/4, nil)
	c.addVertices(corners, local, [4]float64{o.half.X, o.half.Y, o.radius, o.stroke}, paint)
}

// addVertices takes the four numbers that tell the shader what to paint.
func (c *Canvas) addVertices(corners, local [4]Point, numbers [4]float64, paint color.NRGBA) {
	alpha := float32(paint.A) / 0xff
	v := ebiten.Vertex{
		ColorR:  float32(paint.R) / 0xff * alpha,
		ColorG:  float32(paint.G) / 0xff * alpha,
		ColorB:  float32(paint.B) / 0xff * alpha,
		ColorA:  alpha,
		Custom0: float32(numbers[0]),
		Custom1: float32(numbers[1]),
		Custom2: float32(numbers[2]),
		Custom3: float32(numbers[3]),
	}
	for i, corner := range corners {
		v.DstX, v.DstY = float32(corner.X), float32(corner.Y)
		v.SrcX, v.SrcY = float32(local[i].X), float32(local[i].Y)
		c.Vertices = append(c.Vertices, v)
	}
}
