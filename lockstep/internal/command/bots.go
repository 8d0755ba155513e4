package command

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

// runBot plays one of the host's own bots, until the session ends.
func (p *Peer) runBot(host *lockstep.Session, number int) {
	bot, err := host.JoinBot(p.ctx, number, lockstep.Options{Limits: p.Options.Limits, DumpDir: p.Options.DumpDir})
	if err == nil {
		p.botSeats.Store(bot.Status().Player, true)
		<-host.Done()
		_ = bot.Close() // the host's own events say how the bot left
	} else if p.ctx.Err() == nil && !errors.Is(err, lockstep.ErrEnded) {
		p.out.Emit(event.Error{Message: fmt.Sprintf("bot%d could not join: %v", number, err)})
	}
}

// IsOwnBot reports whether a player is one of the bots that this peer has added.
func (p *Peer) IsOwnBot(player int) bool {
	_, found := p.botSeats.Load(player)
	return found
}
