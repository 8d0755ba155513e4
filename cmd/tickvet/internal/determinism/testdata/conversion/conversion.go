package conversion // want package:"outlines"

import (
	"math"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

type body struct{ X, Y float64 }

func clamp[T ~int | ~float64](x, low, high T) T {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

func cell(x float64) int { return int(x / 32) } // want `to int,`

func faulty(ctx *world.Ctx, x, y float64, b *body) {
	_ = int64(x)                           // want `converts an unbounded float to int64, .*: use dmath.Int\(x\)`
	_ = int(math.Floor(x))                 // want `to int,`
	_ = int(min(x, 9))                     // want `to int,`
	_ = int(ctx.Rand() * x)                // want `to int,`
	_ = int(clamp(x, 0, y))                // want `to int,`
	_ = uint8(ctx.Rand() * 257)            // want `to uint8`
	_ = uint(dmath.Sin(x) * 9)             // want `to uint`
	_ = int(min(max(x/y, 0), 9))           // want `to int,`
	_ = int(min(dmath.Sqrt(x), 9))         // want `to int,`
	_ = int64(min(max(x, 0), math.MaxInt)) // want `to int64`
	cell(x)
	if x > 0 || x < 9 {
		_ = int(x) // want `to int,`
	}
	if b.X > 0 && b.X < 9 {
		_ = int(b.Y) // want `to int,`
		b.X = y
		_ = int(b.X) // want `to int,`
	}
	grown := 1.0
	for range 5000 {
		grown *= 2
	}
	_ = int(grown) // want `to int,`
	if share := x / y; !(share < 0) && !(share > 1) {
		_ = int(share) // want `to int,`
	}
}

func sound(ctx *world.Ctx, x, y float64, health int, names []string, b *body) {
	_ = dmath.Int(x)
	_ = int(ctx.Rand() * float64(len(names)))
	_ = int(dmath.Floor(ctx.Rand() * float64(health)))
	_ = uint8(ctx.Rand() * 256)
	_ = int(float64(health) * 1.5)
	_ = int(ctx.Uptime() * 10)
	_ = int(2 / ctx.Dt())
	_ = int(dmath.Sin(x) * 9)
	_ = int(min(max(x/32, 0), 9))
	_ = int(math.Max(0, math.Min(x, float64(len(names)-1))))
	_ = int(min(dmath.Sqrt(float64(x*x)+float64(y*y)), 9))
	_ = int(clamp(x, 0, 9))
	_ = int(math.Mod(x, 360))
	if share := x / y; share >= 0 && share < 1 {
		_ = uint8(share * 256)
	}
	if share := x / y; !math.IsNaN(share) {
		_ = int(clamp(share, 0, 1))
	}
	if math.Abs(x) < 1e9 {
		_ = int32(x)
	}
	switch {
	case x > 0 && x < 9:
		_ = int(x)
	}
	if b.X > 9 {
		b.X = 9
	} else if b.X < 0 {
		b.X = 0
	}
	for range names {
		_ = int(b.X)
	}
	count := float64(len(names))
	world.Each(ctx, world.All, func(e world.Entity, b *body) {
		_ = int(ctx.Rand(e.ID) * count)
		if b.Y < 0 || b.Y >= 720 {
			return
		}
		_ = int(b.Y / 32)
	})
}

func (b *body) fall()           { b.X = b.Y }
func (b *body) height() float64 { return b.Y }

func changedByACall(ctx *world.Ctx, b *body) {
	total, fixed := 0.0, 9.0
	world.Each(ctx, world.All, func(_ world.Entity, b *body) { total += b.X + fixed })
	_ = int(total) // want `to int,`
	_ = int(fixed)
	if total >= 0 && total < 9 {
		ctx.Exec("")
		_ = int(total)
	}
	b.X = 0
	b.height()
	_ = int(b.X)
	b.fall()
	_ = int(b.X) // want `to int,`
}

func throughMaths(_ *world.Ctx, x float64, names []string) {
	_ = int(dmath.Log(2, x))                // want `to int,`
	_ = int(min(max(dmath.Log2(x), 0), 9))  // want `to int,`
	_ = int(min(max(dmath.Acos(x), -9), 9)) // want `to int,`
	_ = int(dmath.Log(2, float64(len(names))+1))
	_ = int(dmath.Log2(float64(len(names)) + 1))
	_ = int(dmath.Degrees(dmath.Acos(clamp(x, -1, 1))))
	_ = int(dmath.Tanh(x) * 8)
	_ = int(math.Copysign(1, x))
}
