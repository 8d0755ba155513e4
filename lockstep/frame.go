package lockstep

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
)

// Frame is what to draw now.
type Frame struct {
	Tick int64
	// Time is the simulated time in seconds, and Alpha the way to the next tick, in [0, 1).
	Time, Alpha float64
	Paused      bool
	Speed       float64
	// Shapes are the game's drawing, already interpolated by Alpha.
	Shapes []world.Shape
	// Err is why the game's drawing failed, if it did.
	Err error
}

// Frame fills f, reusing its memory, and never waits for a tick. Call it once
// for each refresh: a game is drawn only while someone asks, so the first call has no shapes.
func (s *Session) Frame(f *Frame) {
	picture, asked := s.painter.exchange.Take()
	if asked {
		s.wake()
	}
	if picture == nil {
		*f = Frame{Shapes: f.Shapes[:0]}
		return
	}
	*f = Frame{Tick: picture.Tick, Time: picture.Time, Paused: picture.Paused, Speed: picture.Speed, Shapes: f.Shapes[:0], Err: picture.Err}
	f.Shapes, f.Alpha = picture.Blend(f.Shapes, time.Now())
}

// painter copies out the game's drawing between ticks.
type painter struct {
	exchange present.Exchange
	shown    scene
	restTill time.Time
	shapes   int
	failed   bool
}

// scene is all that a picture depends on.
type scene struct {
	hash    uint64
	pointer *[2]float64
	paused  bool
	speed   float64
}

func (s *Session) paint(now time.Time) {
	p, local := &s.painter, s.machine.Local()
	if !p.exchange.Wanted() || local.World == nil || now.Before(p.restTill) {
		return
	}
	current := scene{local.World.Hash(), s.pointer.Load(), local.State.Paused(), local.State.Clock.Speed}
	if current == p.shown {
		return
	}
	if current.pointer != nil {
		local.Point(current.pointer[0], current.pointer[1])
	}
	start, picture := time.Now(), &present.Picture{Paused: current.paused, Speed: current.speed}
	picture.RanAt, picture.Period = local.Beat()
	picture.Err = local.View(context.Background(), now, func(v *world.View) (err error) {
		picture.Tick, picture.Time = v.Tick, v.Time
		picture.Shapes, err = v.Shapes(make([]world.Shape, 0, p.shapes+p.shapes/8))
		return err
	})
	if picture.Err != nil && !p.failed {
		p.failed = true
		sink{s}.Emit(event.Error{Message: picture.Err.Error()})
	}
	// Drawing gets at most half of this goroutine's time, and a fifth in fast-forward.
	rest := time.Since(start)
	if current.speed > 1 && !current.paused {
		rest *= 4
	}
	p.shown, p.shapes, p.restTill = current, len(picture.Shapes), time.Now().Add(rest)
	p.exchange.Publish(picture)
}
