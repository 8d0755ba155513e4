package window

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	// maxQuadsPerBatch bounds one draw call's vertex buffer.
	maxQuadsPerBatch = 1 << 14
	// maxRadiusPixels keeps an edge exact in the shader's 32-bit floats. An edge this gentle looks straight.
	maxRadiusPixels = 1 << 16
	// feather is the room, in pixels, that a smooth edge needs around a shape.
	feather = 1
)

// canvas lists what a frame shows, without touching the GPU. Its methods take
// points and its lists hold pixels. Every figure is one quad for one shader, so
// any run of them is a single draw call.
type canvas struct {
	// scale is the number of pixels in a point.
	scale    float64
	vertices []ebiten.Vertex
	labels   []label
	batches  []batch
	clip     box // in pixels
}

type batchKind uint8

const (
	quadBatch batchKind = iota
	labelBatch
	ownBatch // the place of Options.Draw
)

// batch is a run of quads or labels, from first up to end.
type batch struct {
	kind       batchKind
	clip       image.Rectangle
	first, end int
}

// outline is a rounded box about the origin, in pixels. With a stroke it is hollow.
type outline struct {
	half           point
	radius, stroke float64
}

func (c *canvas) reset(window box) {
	c.vertices, c.labels, c.batches = c.vertices[:0], c.labels[:0], c.batches[:0]
	c.clipTo(window)
}

func (c *canvas) clipTo(b box) { c.clip = c.snap(b).times(c.scale) }

// snap moves a box's edges onto pixels.
func (c *canvas) snap(b box) box {
	round := func(p point) point {
		return point{math.Round(p.x*c.scale) / c.scale, math.Round(p.y*c.scale) / c.scale}
	}
	return between(round(b.start()), round(b.end()))
}

func (c *canvas) equal(other *canvas) bool {
	return slices.Equal(c.batches, other.batches) && slices.Equal(c.labels, other.labels) && slices.Equal(c.vertices, other.vertices)
}

func (c *canvas) copyFrom(other *canvas) {
	c.vertices = append(c.vertices[:0], other.vertices...)
	c.labels = append(c.labels[:0], other.labels...)
	c.batches = append(c.batches[:0], other.batches...)
}

// extend adds the item with that index to the last batch, or starts another.
func (c *canvas) extend(kind batchKind, index int) {
	clip := image.Rect(int(c.clip.x+0.5), int(c.clip.y+0.5), int(c.clip.right()+0.5), int(c.clip.bottom()+0.5))
	if n := len(c.batches); n > 0 {
		if last := &c.batches[n-1]; last.kind == kind && last.clip == clip && last.end-last.first < maxQuadsPerBatch {
			last.end++
			return
		}
	}
	c.batches = append(c.batches, batch{kind, clip, index, index + 1})
}

// quad takes four corners in reading order, and where each lies relative to the outline.
func (c *canvas) quad(corners, local [4]point, o outline, paint color.NRGBA) {
	c.extend(quadBatch, len(c.vertices)/4)
	alpha := float32(paint.A) / 0xff
	v := ebiten.Vertex{
		ColorR: float32(paint.R) / 0xff * alpha, ColorG: float32(paint.G) / 0xff * alpha, ColorB: float32(paint.B) / 0xff * alpha, ColorA: alpha,
		Custom0: float32(o.half.x), Custom1: float32(o.half.y), Custom2: float32(o.radius), Custom3: float32(o.stroke),
	}
	for i, corner := range corners {
		v.DstX, v.DstY, v.SrcX, v.SrcY = float32(corner.x), float32(corner.y), float32(local[i].x), float32(local[i].y)
		c.vertices = append(c.vertices, v)
	}
}

func cornersOf(b box) [4]point {
	return [4]point{b.start(), {b.right(), b.y}, {b.x, b.bottom()}, b.end()}
}

// upright adds the visible part of an outline around a centre, in pixels.
func (c *canvas) upright(centre point, o outline, paint color.NRGBA) {
	// What is thinner than a pixel is drawn as a fainter pixel, so that it does not flicker as it moves.
	if o.half.x < 0.5 || o.half.y < 0.5 {
		paint = faded(paint, min(2*o.half.x, 1)*min(2*o.half.y, 1))
		o.half = point{max(o.half.x, 0.5), max(o.half.y, 0.5)}
	}
	reach := o.half.plus(point{feather, feather})
	visible := c.clip.overlap(between(centre.minus(reach), centre.plus(reach)))
	if visible.w > 0 && visible.h > 0 && paint.A > 0 {
		local := box{visible.x - centre.x, visible.y - centre.y, visible.w, visible.h}
		c.quad(cornersOf(visible), cornersOf(local), o, paint)
	}
}

// rect is for a box that moves or may be enormous.
func (c *canvas) rect(b box, paint color.NRGBA) {
	b = c.clip.inset(-feather, -feather).overlap(b.times(c.scale))
	c.upright(b.centre(), outline{half: point{b.w / 2, b.h / 2}}, paint)
}

func (c *canvas) fill(b box, radius float64, paint color.NRGBA) { c.border(b, radius, 0, paint) }

// border draws a line of some width inside a box's edge.
func (c *canvas) border(b box, radius, width float64, paint color.NRGBA) {
	b = c.snap(b).times(c.scale)
	half := point{b.w / 2, b.h / 2}
	c.upright(b.centre(), outline{half, min(radius*c.scale, half.x, half.y), math.Ceil(width * c.scale)}, paint)
}

func (c *canvas) circle(centre point, radius float64, paint color.NRGBA) {
	c.ring(centre, radius, 0, paint)
}

func (c *canvas) ring(centre point, radius, width float64, paint color.NRGBA) {
	centre, radius = centre.times(c.scale), radius*c.scale
	if radius > maxRadiusPixels { // a smaller circle with the same nearest edge
		away := centre.minus(c.clip.centre())
		distance := max(away.length(), 1)
		centre = c.clip.centre().plus(away.times(max(distance-radius+maxRadiusPixels, 0) / distance))
		radius = maxRadiusPixels
	}
	c.upright(centre, outline{point{radius, radius}, radius, width * c.scale}, paint)
}

// line has round ends.
func (c *canvas) line(from, to point, width float64, paint color.NRGBA) {
	radius := min(width*c.scale/2, maxRadiusPixels)
	if radius < 0.5 {
		paint, radius = faded(paint, 2*radius), 0.5
	}
	reach := radius + feather
	from, to, inside := c.clip.inset(-reach, -reach).clipSegment(from.times(c.scale), to.times(c.scale))
	if !inside {
		return
	}
	along, length := point{1, 0}, to.minus(from).length()
	if length > 1e-6 {
		along = to.minus(from).times(1 / length)
	}
	centre, across := from.plus(to).times(0.5), point{-along.y, along.x}
	local := cornersOf(box{-length/2 - reach, -reach, length + 2*reach, 2 * reach})
	var corners [4]point
	for i, p := range local {
		corners[i] = centre.plus(along.times(p.x)).plus(across.times(p.y))
	}
	c.quad(corners, local, outline{half: point{length/2 + radius, radius}, radius: radius}, paint)
}

// arrowhead fills a box with a triangle that points right, or left if direction is -1.
// To the shader its two slopes are the sides of a large box's corner.
func (c *canvas) arrowhead(b box, direction float64, paint color.NRGBA) {
	b = c.snap(b).times(c.scale)
	tip, slope, half := b.centre().plus(point{direction * b.w / 2, 0}), math.Hypot(b.w, b.h/2), 2*(b.w+b.h)
	corners := cornersOf(b)
	var local [4]point
	for i, corner := range corners {
		p := corner.minus(tip)
		forward, sideways := direction*p.x*b.h/2/slope, p.y*b.w/slope
		local[i] = point{half + forward + sideways, half + forward - sideways}
	}
	c.quad(corners, local, outline{half: point{half, half}}, paint)
}
