package colony

import "github.com/tickbase/tickbase/world/dmath"

// vector is a place or a direction. Its methods round each product with
// float64(), which keeps a CPU from fusing it into the next sum.
type vector struct{ X, Y float64 }

func heading(angle float64) vector { return vector{dmath.Cos(angle), dmath.Sin(angle)} }

func (a vector) plus(b vector) vector   { return vector{a.X + b.X, a.Y + b.Y} }
func (a vector) minus(b vector) vector  { return vector{a.X - b.X, a.Y - b.Y} }
func (a vector) times(k float64) vector { return vector{float64(a.X * k), float64(a.Y * k)} }
func (a vector) across() vector         { return vector{-a.Y, a.X} }
func (a vector) squared() float64       { return float64(a.X*a.X) + float64(a.Y*a.Y) }

func (a vector) within(distance float64, b vector) bool {
	return a.minus(b).squared() < distance*distance
}

// unit has length 1. Where there is no direction, it points right.
func (a vector) unit() vector {
	length := dmath.Sqrt(a.squared())
	if length < 1e-9 {
		return vector{1, 0}
	}
	return a.times(1 / length)
}
