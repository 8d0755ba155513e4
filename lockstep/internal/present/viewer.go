// Package present is how a world reaches one peer's eyes: views, and the pictures
// that a window draws. Nothing here is shared between peers or hashed.
package present

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world"
)

// Viewer is what one peer brings to a look at the world.
type Viewer struct {
	Paused bool
	Speed  float64
	// RanAt is when the last tick ran.
	RanAt   time.Time
	Player  int
	Pending int
	Pointer Point
	// Area is the part of the world that shows. The zero Area stands for the game's whole one.
	Area Area
	// Replaying views have no Alpha, and no player or pointer.
	Replaying bool
}

// Point is a place in the world.
type Point struct{ X, Y float64 }

// Area is a part of the world, from its top left.
type Area struct{ X, Y, W, H float64 }

// View lets a function read the world, knowing what this peer knows.
func (vr Viewer) View(ctx context.Context, w *world.World, now time.Time, read func(*world.View) error) error {
	return w.View(ctx, func(v *world.View) error {
		if !vr.Replaying {
			v.Alpha = vr.beat(w).alpha(now)
		}
		v.Paused, v.Speed = vr.Paused, vr.Speed
		v.Player, v.Pending = vr.Player, vr.Pending
		v.PointerX, v.PointerY = vr.Pointer.X, vr.Pointer.Y
		if vr.Area != (Area{}) {
			v.ViewX, v.ViewY, v.ViewW, v.ViewH = vr.Area.X, vr.Area.Y, vr.Area.W, vr.Area.H
		}
		return read(v)
	})
}

// beat is when a tick ran, and the real time until the next.
type beat struct {
	ranAt  time.Time
	period time.Duration
}

func (vr Viewer) beat(w *world.World) beat {
	return beat{ranAt: vr.RanAt, period: clock.Period(w.Game().Hz, vr.Speed)}
}

// alpha is the way from the tick to the next, in [0, 1).
func (b beat) alpha(now time.Time) float64 {
	return float64(min(max(now.Sub(b.ranAt), 0), b.period-1)) / float64(b.period)
}

func (b beat) over(now time.Time) bool { return now.Sub(b.ranAt) >= b.period }
