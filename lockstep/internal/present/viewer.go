// Package present is how a world reaches one peer's eyes and ears: its own state, and the pictures
// and sounds that a window plays. Nothing here is shared between peers or hashed.
package present

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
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
	// AppendPending, if set, lists the inputs that are not yet applied.
	AppendPending func([]world.Input) []world.Input
	// Replaying views have no Alpha.
	Replaying bool

	// The rest is for prediction. Forecast is called only if there is an Outlook. TickTook is what the last tick took.
	Outlook  predict.Outlook
	Forecast func() predict.Forecast
	TickTook time.Duration
}

// telling adds to a view what local does not know.
func (vr Viewer) telling(read func(*world.View) error) func(*world.View) error {
	pending := vr.Pending
	return func(v *world.View) error {
		v.Pending = pending
		return read(v)
	}
}

// apply counts the peer's own inputs in a predicted tick as no longer pending.
func (vr *Viewer) apply(inputs []world.Input) {
	for _, in := range inputs {
		if in.Player == vr.Player && in.Kind <= world.Point {
			vr.Pending = max(vr.Pending-1, 0)
		}
	}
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
