package lockstep

// This peer's own part of the game: its UI, its frame systems and its sounds.

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/world"
)

// give passes an input to the game's UI, or else to the host.
func (s *Session) give(g present.Gesture, now time.Time) {
	effects, err := s.painter.Give(context.Background(), s.node.Replica().World, s.viewer(), g, now)
	if err != nil {
		s.emit(event.Error{Message: err.Error()})
	}
	s.carryOut(effects, now)
}

// carryOut drops what a spectator asks of the host, so that a game need not test for a seat.
func (s *Session) carryOut(effects world.Effects, now time.Time) {
	s.emitPrints(effects.Prints)
	if len(effects.Inputs) > 0 && s.seated() {
		for _, in := range effects.Inputs {
			s.node.Submit(replica.Command(in), now)
		}
	}
	if len(effects.Controls) > 0 && (s.seated() || s.hosting.Load()) {
		for _, c := range effects.Controls {
			s.node.Submit(replica.Control(c), now)
		}
	}
}

// playAudio follows a tick.
func (s *Session) playAudio(now time.Time) {
	if s.node.CatchingUp() {
		s.painter.Hush()
		return
	}
	s.painter.Listen(context.Background(), s.node.Replica().World, s.viewer(), now)
}
