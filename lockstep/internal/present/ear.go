package present

import (
	"context"
	"sync"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world"
)

const (
	// deafAfter is how long after the last frame a peer still listens. A sound that has waited longer is stale.
	deafAfter = 500 * time.Millisecond
	// maxWaitingSounds bounds those between two frames.
	maxWaitingSounds = 1 << 14
)

// ear carries sounds from the world's goroutine to a window. It is safe for concurrent use.
type ear struct {
	mu            sync.Mutex
	sounds, loops []world.Sound
	takenAt       time.Time

	// heardAt and heard are for the world's goroutine alone.
	heardAt time.Time
	heard   []world.Sound
}

func (e *ear) take(f *Frame, now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now.Sub(e.takenAt) < deafAfter {
		f.Sounds, f.Loops = append(f.Sounds, e.sounds...), append(f.Loops, e.loops...)
	}
	e.sounds, e.takenAt = e.sounds[:0], now
}

func (e *ear) listens(now time.Time) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return now.Sub(e.takenAt) < deafAfter
}

// play takes sounds that start once.
func (e *ear) play(sounds []world.Sound) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range sounds {
		if !s.Loop && len(e.sounds) < maxWaitingSounds {
			e.sounds = append(e.sounds, s)
		}
	}
}

// loop replaces the loops by those among some sounds.
func (e *ear) loop(sounds []world.Sound) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.loops = e.loops[:0]
	for _, s := range sounds {
		if s.Loop {
			e.loops = append(e.loops, s)
		}
	}
}

// Listen runs the game's audio after a tick, if anyone asks for frames. In fast-forward it
// takes only as many ticks as it would at 1x. A failure shows in the next picture.
func (p *Painter) Listen(ctx context.Context, w *world.World, viewer Viewer, now time.Time) {
	e := &p.ear
	if viewer.Speed > 1 && !viewer.Paused && now.Sub(e.heardAt) < clock.Period(w.Game().Hz, 1) {
		return
	}
	e.heardAt, e.heard = now, e.heard[:0]
	if len(w.Game().Audio) > 0 && e.listens(now) {
		p.audio.run(now, func() error {
			return p.View(ctx, w, viewer, now, func(v *world.View) (err error) {
				e.heard, err = v.Sounds(e.heard)
				return err
			})
		})
	}
	e.play(e.heard)
	e.loop(e.heard)
}

// Hush takes the place of Listen in a seek, or while a peer catches up.
func (p *Painter) Hush() { p.ear.loop(nil) }
