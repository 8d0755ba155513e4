package present

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/world"
)

// Frame is lockstep.Frame, which documents it.
type Frame struct {
	Tick          int64
	Time, Alpha   float64
	Paused        bool
	Speed         float64
	Shapes        []world.Shape
	View          world.Area
	Sounds, Loops []world.Sound
	Err           error
}

// Painter copies a game's drawing out between ticks, for live play and replay alike.
// The world's goroutine calls Paint, and any other calls Frame. Neither ever waits for the other.
type Painter struct {
	latest atomic.Pointer[picture]
	// wanted is set once the latest picture has been asked for, so that another is worth making.
	wanted atomic.Bool
	area   atomic.Pointer[Area]

	// Paint alone uses these.
	shown    scene
	restTill time.Time
}

// scene is what a picture depends on.
type scene struct {
	hash    uint64
	source  string // which a reload changes
	pointer Point
	area    Area
	paused  bool
	speed   float64
}

// Frame fills f, reusing its memory. It reports whether this call is the one that
// asks for the next picture; the caller should then wake the goroutine that paints.
func (p *Painter) Frame(f *Frame) (asked bool) {
	latest := p.latest.Load()
	asked = !p.wanted.Swap(true)
	*f = Frame{Shapes: f.Shapes[:0]}
	if latest != nil {
		latest.fill(f, time.Now())
	}
	return asked
}

// LookAt notes the part of the world that shows, for [Painter.Area]. It passes over one that is empty or not finite.
// If the area has changed, the caller should wake the goroutine that paints.
func (p *Painter) LookAt(area Area) (changed bool) {
	sum := area.X + area.Y + area.W + area.H
	if area == p.Area() || math.IsNaN(sum) || math.IsInf(sum, 0) || area.W <= 0 || area.H <= 0 {
		return false
	}
	p.area.Store(&area)
	return true
}

// Area is for a [Viewer].
func (p *Painter) Area() Area {
	if area := p.area.Load(); area != nil {
		return *area
	}
	return Area{}
}

// Paint makes a picture if one is wanted and would be new. If it has to rest
// first, it says for how long. The error is that of a drawing which it has just run.
func (p *Painter) Paint(ctx context.Context, w *world.World, viewer Viewer, now time.Time) (rest time.Duration, err error) {
	current := scene{
		hash: w.Hash(), source: w.Game().Source, pointer: viewer.Pointer, area: viewer.Area, paused: viewer.Paused, speed: viewer.Speed,
	}
	if !p.wanted.Load() || current == p.shown {
		return 0, nil
	}
	if now.Before(p.restTill) {
		return p.restTill.Sub(now), nil
	}
	start := time.Now()
	next := draw(ctx, w, viewer, p.latest.Load(), now)
	p.shown = current
	p.restTill = time.Now().Add(restAfter(time.Since(start), viewer))
	p.wanted.Store(false)
	p.latest.Store(next)
	return 0, next.err
}

// restAfter gives drawing at most half of the goroutine's time, and a fifth
// in a live fast-forward, where a slow peer holds everyone back.
func restAfter(took time.Duration, viewer Viewer) time.Duration {
	if viewer.Speed > 1 && !viewer.Paused && !viewer.Replaying {
		return 4 * took
	}
	return took
}
