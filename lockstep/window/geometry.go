package window

import "math"

// point and box are in points, which are pixels on an ordinary monitor, unless they are said to be the world's.
type point struct{ x, y float64 }

type box struct{ x, y, w, h float64 }

func (p point) plus(q point) point         { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point        { return point{p.x - q.x, p.y - q.y} }
func (p point) times(factor float64) point { return point{p.x * factor, p.y * factor} }
func (p point) length() float64            { return math.Hypot(p.x, p.y) }

// between is the box with two opposite corners, in either order.
func between(p, q point) box {
	return box{min(p.x, q.x), min(p.y, q.y), math.Abs(q.x - p.x), math.Abs(q.y - p.y)}
}

func around(centre point, radius float64) box {
	return box{centre.x - radius, centre.y - radius, 2 * radius, 2 * radius}
}

func (b box) right() float64         { return b.x + b.w }
func (b box) bottom() float64        { return b.y + b.h }
func (b box) start() point           { return point{b.x, b.y} }
func (b box) end() point             { return point{b.right(), b.bottom()} }
func (b box) centre() point          { return point{b.x + b.w/2, b.y + b.h/2} }
func (b box) inset(x, y float64) box { return box{b.x + x, b.y + y, b.w - 2*x, b.h - 2*y} }
func (b box) times(factor float64) box {
	return box{b.x * factor, b.y * factor, b.w * factor, b.h * factor}
}

func (b box) has(p point) bool {
	return p.x >= b.x && p.x < b.right() && p.y >= b.y && p.y < b.bottom()
}

// nearest is the point of the box that is closest to p.
func (b box) nearest(p point) point {
	return point{clamp(p.x, b.x, b.right()), clamp(p.y, b.y, b.bottom())}
}

// overlap has no area if the boxes are apart.
func (b box) overlap(other box) box { return between(b.nearest(other.start()), b.nearest(other.end())) }

// centred is a box of that size in the middle of this one.
func (b box) centred(w, h float64) box { return box{b.x + (b.w-w)/2, b.y + (b.h-h)/2, w, h} }

// The cut methods take a strip off one side and return it.

func (b *box) cutLeft(w float64) box {
	b.x, b.w = b.x+w, b.w-w
	return box{b.x - w, b.y, w, b.h}
}

func (b *box) cutRight(w float64) box {
	b.w -= w
	return box{b.right(), b.y, w, b.h}
}

func (b *box) cutTop(h float64) box {
	b.y, b.h = b.y+h, b.h-h
	return box{b.x, b.y - h, b.w, h}
}

func (b *box) cutBottom(h float64) box {
	b.h -= h
	return box{b.x, b.bottom(), b.w, h}
}

// clipSegment returns the part of a segment that lies in the box.
func (b box) clipSegment(from, to point) (clippedFrom, clippedTo point, inside bool) {
	if b.has(from) && b.has(to) {
		return from, to, true
	}
	way, enter, leave := to.minus(from), 0.0, 1.0
	narrow := func(start, step, low, high float64) {
		if step != 0 {
			first, second := (low-start)/step, (high-start)/step
			enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
		} else if start < low || start > high {
			leave = -1
		}
	}
	narrow(from.x, way.x, b.x, b.right())
	narrow(from.y, way.y, b.y, b.bottom())
	// Rounding can leave the ends of an enormous segment far outside.
	return b.nearest(from.plus(way.times(enter))), b.nearest(from.plus(way.times(leave))), enter <= leave
}

func distanceToSegment(p, from, to point) float64 {
	way, offset, along := to.minus(from), p.minus(from), 0.0
	if squared := way.x*way.x + way.y*way.y; squared > 0 {
		along = clamp((offset.x*way.x+offset.y*way.y)/squared, 0, 1)
	}
	return offset.minus(way.times(along)).length()
}

func clamp(x, low, high float64) float64 { return max(low, min(x, high)) }
