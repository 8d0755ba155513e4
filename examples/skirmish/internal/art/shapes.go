package main

import "math"

// A shape tells how far a point is from its edge: less than 0 inside. That makes outlines, shading and smooth edges easy.
type shape func(x, y float64) float64

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }

func clamp(v float64) float64 { return min(max(v, 0), 1) }

func disc(cx, cy, r float64) shape {
	return func(x, y float64) float64 { return length(x-cx, y-cy) - r }
}

func oval(cx, cy, rx, ry float64) shape {
	return func(x, y float64) float64 {
		u, v := (x-cx)/rx, (y-cy)/ry
		k := length(u, v) + 1e-9
		return (k - 1) * k / (length(u/rx, v/ry) + 1e-9/min(rx, ry))
	}
}

// box has corners of radius r.
func box(left, top, right, bottom, r float64) shape {
	return func(x, y float64) float64 {
		dx, dy := max(left+r-x, x-right+r), max(top+r-y, y-bottom+r)
		return length(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - r
	}
}

// line goes through points, given as x, y, x, y and so on. It is 2r thick.
func line(r float64, p ...float64) shape {
	return func(x, y float64) float64 {
		nearest := math.Inf(1)
		for i := 0; i+3 < len(p); i += 2 {
			px, py, dx, dy := x-p[i], y-p[i+1], p[i+2]-p[i], p[i+3]-p[i+1]
			along := clamp((px*dx + py*dy) / (dx*dx + dy*dy))
			nearest = min(nearest, length(px-along*dx, py-along*dy))
		}
		return nearest - r
	}
}

func polygon(p ...float64) shape {
	p = append(p, p[0], p[1])
	edge := line(0, p...)
	return func(x, y float64) float64 {
		side := 1.0
		for i := 0; i+3 < len(p); i += 2 {
			if (p[i+1] > y) != (p[i+3] > y) && x < p[i]+(y-p[i+1])*(p[i+2]-p[i])/(p[i+3]-p[i+1]) {
				side = -side
			}
		}
		return side * edge(x, y)
	}
}

func union(parts ...shape) shape {
	return func(x, y float64) float64 {
		nearest := math.Inf(1)
		for _, part := range parts {
			nearest = min(nearest, part(x, y))
		}
		return nearest
	}
}

func (s shape) within(other shape) shape {
	return func(x, y float64) float64 { return max(s(x, y), other(x, y)) }
}

func (s shape) without(other shape) shape {
	return func(x, y float64) float64 { return max(s(x, y), -other(x, y)) }
}

func (s shape) grown(by float64) shape {
	return func(x, y float64) float64 { return s(x, y) - by }
}

// rim is a line along the edge, 2r thick.
func (s shape) rim(r float64) shape {
	return func(x, y float64) float64 { return math.Abs(s(x, y)) - r }
}

func (s shape) at(dx, dy float64) shape {
	return func(x, y float64) float64 { return s(x-dx, y-dy) }
}

// turned goes clockwise about 0, 0.
func (s shape) turned(angle float64) shape {
	sin, cos := math.Sincos(angle)
	return func(x, y float64) float64 { return s(x*cos+y*sin, y*cos-x*sin) }
}
