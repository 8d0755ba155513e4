package command

import (
	"fmt"
	"net"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
)

// localInvite reaches this process's own host without leaving the machine.
func localInvite(l event.Listening) string {
	invite, _ := transport.ParseInvite(l.Invite)
	if host, port, _ := net.SplitHostPort(l.Addr); net.ParseIP(host).IsUnspecified() {
		invite.Addr = net.JoinHostPort("127.0.0.1", port)
	}
	return invite.String()
}

func (p *Peer) runBot(host *lockstep.Session, invite, name string) {
	opts := lockstep.Options{Name: name, Bot: true, Limits: p.Options.Limits, DumpDir: p.Options.DumpDir}
	bot, err := lockstep.Join(p.ctx, host.Game(), invite, opts)
	if err == nil {
		<-host.Done()
		_ = bot.Close() // the host's own events say how the bot left
	} else if p.ctx.Err() == nil {
		p.out.Emit(event.Error{Message: fmt.Sprintf("%s could not join: %v", name, err)})
	}
}
