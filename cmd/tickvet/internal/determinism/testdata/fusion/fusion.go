package fusion // want package:"outlines"

import (
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

type body struct{ X, V float64 }

type vector struct{ X, Y float64 }

func (a vector) plus(b vector) vector     { return vector{a.X + b.X, a.Y + b.Y} }
func (a vector) times(k float64) vector   { return vector{a.X * k, a.Y * k} } // want `makes a product and adds it at fusion.go:12`
func (a vector) rounded(k float64) vector { return vector{float64(a.X * k), float64(a.Y * k)} }
func (a vector) neverAdded(k float64) any { return vector{a.X * k, a.Y * k} }
func (a *vector) scale(k float64)         { a.X *= k } // want `makes a product`

func square(x float64) float64 { return x * x } // want `makes a product`
func add(x, y float64) float64 { return x + y }

func pair(x float64) (float64, float64) { return x * x, x } // want `makes a product`
func only(x float64) (float64, float64) { return x * x, x }

func lerp[T ~float32 | ~float64](a, b, t T) T        { return a + (b-a)*t } // want `adds a product`
func roundedLerp[T ~float32 | ~float64](a, b, t T) T { return a + T((b-a)*t) }

func faulty(ctx *world.Ctx, x, y, z float64, small float32, at vector, xs []float64) {
	_ = x*y + z             // want `adds a product, .*: write float64\(x\*y\) \+ z, or dmath.MulAdd`
	_ = z - x*3             // want `adds a product`
	_ = z + -(x * y)        // want `adds a product`
	_ = float64(x*y + z)    // want `adds a product`
	_ = small*small + small // want `adds a product`
	z -= x * y              // want `adds a product`
	t := x * y              // want `makes a product and adds it at fusion.go:\d+`
	_ = float64(t) + z
	_ = t + z
	_ = square(x) + z
	_ = add(x*y, z) // want `makes a product`
	first, _ := pair(x)
	_ = first + z
	at.plus(at.times(x))
	moved := vector{x, y}
	moved.scale(z)
	_ = moved.X + z
	lerp(x, y, z)
	for i := range xs {
		xs[i] *= x // want `makes a product`
		xs[i] += y
	}
	world.Each(ctx, world.All, func(_ world.Entity, b *body) {
		b.V *= 0.9 // want `makes a product`
		b.X += b.V
	})
}

type metres float64

func (m metres) half() metres { return m / 2 }

func sound(ctx *world.Ctx, x, y, z float64, n int, at vector, xs []float64) {
	const speed = 1.1
	_ = float64(x*y) + z
	_ = metres(x*y) + metres(metres(z)).half()
	_ = dmath.MulAdd(x, y, z)
	_ = speed*3 + z
	_ = x*2 + 0.25*y
	_ = (x + y) * z
	_ = x*y/z + z
	_ = n*n + n
	t := x * y
	_ = float64(t) + z
	_, second := only(x)
	_ = second + z
	at.plus(at.rounded(x)).neverAdded(y)
	roundedLerp(x, y, z)
	for i := range xs {
		xs[i] *= x
	}
	for _, weight := range xs {
		z += weight
	}
	step := speed * ctx.Dt()
	world.Each2(ctx, world.All, func(_ world.Entity, a, b *body) {
		b.X += b.V + step
		b.V *= 0.9
		a.X += a.V
		b.V = 0
		b.X += b.V
	})
	world.EachBatch(ctx, world.All, func(b *struct{ X, V []float64 }) {
		for i := range b.X {
			b.V[i] *= 0.9
			b.X[i] += 1
		}
	})
}

func inAnArray(_ *world.Ctx, x, y float64) {
	step := [2]float64{x * y, 0} // want `makes a product`
	_ = x + step[0]
}
