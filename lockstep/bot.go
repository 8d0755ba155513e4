package lockstep

import (
	"context"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/world"
)

const (
	// maxBotPending stops a bot while that many of its inputs are on their way.
	maxBotPending = 1024
	// botQuietSeconds spaces the errors of a broken bot, which fails after every tick.
	botQuietSeconds = 60
)

// playBot sends what the game's bots want after a tick, as a player would.
func (s *Session) playBot(now time.Time) {
	r := s.node.Replica()
	if s.node.Player() == 0 || s.node.Pending() >= maxBotPending || !r.InStep() {
		return
	}
	var inputs []world.Input
	err := s.painter.View(context.Background(), r.World, s.viewer(), now, func(v *world.View) (err error) {
		inputs, err = v.BotInputs()
		return err
	})
	for _, in := range inputs {
		if invalid := replica.CheckInput(in); invalid != nil {
			err = fmt.Errorf("a bot's input: %w", invalid)
		} else {
			s.node.Submit(replica.Command(in), now)
		}
	}
	s.collect(now)
	if err != nil && r.State.Tick >= s.botQuietUntil {
		s.botQuietUntil = r.State.Tick + botQuietSeconds*int64(r.World.Game().Hz)
		s.emit(event.Error{Message: err.Error()})
	}
}
