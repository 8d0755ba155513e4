package canvas

import "math"

// Point is a place, or the way from one place to another. Y grows downward.
type Point struct{ X, Y float64 }

// Pt is short for a Point.
func Pt(x, y float64) Point { return Point{X: x, Y: y} }

// Plus is p + q.
func (p Point) Plus(q Point) Point { return Pt(p.X+q.X, p.Y+q.Y) }

// Minus is p - q.
func (p Point) Minus(q Point) Point { return Pt(p.X-q.X, p.Y-q.Y) }

// Times scales p about the origin.
func (p Point) Times(factor float64) Point { return Pt(p.X*factor, p.Y*factor) }

// Length is the distance from the origin.
func (p Point) Length() float64 { return math.Hypot(p.X, p.Y) }

// DistanceToSegment is the distance to the nearest point on the line between from and to.
func (p Point) DistanceToSegment(from, to Point) float64 {
	way, offset := to.Minus(from), p.Minus(from)
	along := 0.0
	if squared := way.X*way.X + way.Y*way.Y; squared > 0 {
		along = Clamp((offset.X*way.X+offset.Y*way.Y)/squared, 0, 1)
	}
	return offset.Minus(way.Times(along)).Length()
}

// Box is an upright rectangle, by its top left corner and its size.
type Box struct{ X, Y, W, H float64 }

// XYWH is short for a Box.
func XYWH(x, y, w, h float64) Box { return Box{X: x, Y: y, W: w, H: h} }

// Between is the box with two opposite corners, in either order.
func Between(p, q Point) Box {
	return XYWH(min(p.X, q.X), min(p.Y, q.Y), math.Abs(q.X-p.X), math.Abs(q.Y-p.Y))
}

// Around is the box that a circle fits in.
func Around(centre Point, radius float64) Box {
	return XYWH(centre.X-radius, centre.Y-radius, 2*radius, 2*radius)
}

// Right is the x of the right edge.
func (b Box) Right() float64 { return b.X + b.W }

// Bottom is the y of the lower edge.
func (b Box) Bottom() float64 { return b.Y + b.H }

// TopLeft is the corner with the least x and y.
func (b Box) TopLeft() Point { return Pt(b.X, b.Y) }

// BottomRight is the corner with the greatest x and y.
func (b Box) BottomRight() Point { return Pt(b.Right(), b.Bottom()) }

// Centre is the middle.
func (b Box) Centre() Point { return Pt(b.X+b.W/2, b.Y+b.H/2) }

// Inset moves the sides in by x, and the top and bottom by y.
func (b Box) Inset(x, y float64) Box { return XYWH(b.X+x, b.Y+y, b.W-2*x, b.H-2*y) }

// Centred is a box of that size in the middle of this one.
func (b Box) Centred(w, h float64) Box { return XYWH(b.X+(b.W-w)/2, b.Y+(b.H-h)/2, w, h) }

// Has reports whether a point is in the box. The right and lower edges are outside.
func (b Box) Has(p Point) bool {
	return p.X >= b.X && p.X < b.Right() && p.Y >= b.Y && p.Y < b.Bottom()
}

// Nearest is the point of the box that is closest to p.
func (b Box) Nearest(p Point) Point {
	return Pt(Clamp(p.X, b.X, b.Right()), Clamp(p.Y, b.Y, b.Bottom()))
}

// Overlap is the part that two boxes share. It has no area if they are apart.
func (b Box) Overlap(other Box) Box {
	return Between(b.Nearest(other.TopLeft()), b.Nearest(other.BottomRight()))
}

// CutLeft takes a strip off the left side, and returns it.
func (b *Box) CutLeft(w float64) Box {
	b.X += w
	b.W -= w
	return XYWH(b.X-w, b.Y, w, b.H)
}

// CutRight takes a strip off the right side, and returns it.
func (b *Box) CutRight(w float64) Box {
	b.W -= w
	return XYWH(b.Right(), b.Y, w, b.H)
}

// CutTop takes a strip off the top, and returns it.
func (b *Box) CutTop(h float64) Box {
	b.Y += h
	b.H -= h
	return XYWH(b.X, b.Y-h, b.W, h)
}

// CutBottom takes a strip off the bottom, and returns it.
func (b *Box) CutBottom(h float64) Box {
	b.H -= h
	return XYWH(b.X, b.Bottom(), b.W, h)
}

func (b Box) times(factor float64) Box { return XYWH(b.X*factor, b.Y*factor, b.W*factor, b.H*factor) }

// corners are in reading order.
func (b Box) corners() [4]Point {
	return [4]Point{b.TopLeft(), Pt(b.Right(), b.Y), Pt(b.X, b.Bottom()), b.BottomRight()}
}

// clipSegment returns the part of a segment that lies in a box.
func clipSegment(b Box, from, to Point) (clippedFrom, clippedTo Point, inside bool) {
	if b.Has(from) && b.Has(to) {
		return from, to, true
	}
	way := to.Minus(from)
	enter, leave := 0.0, 1.0 // shares of the way
	narrow := func(start, step, low, high float64) {
		if step != 0 {
			first, second := (low-start)/step, (high-start)/step
			enter = max(enter, min(first, second))
			leave = min(leave, max(first, second))
		} else if start < low || start > high {
			leave = -1
		}
	}
	narrow(from.X, way.X, b.X, b.Right())
	narrow(from.Y, way.Y, b.Y, b.Bottom())
	// Rounding can leave the ends of an enormous segment far outside.
	return b.Nearest(from.Plus(way.Times(enter))), b.Nearest(from.Plus(way.Times(leave))), enter <= leave
}

// Clamp is the number from low to high that is nearest to x. If high is below low, it is low.
func Clamp(x, low, high float64) float64 { return max(low, min(x, high)) }
