package command

import (
	"errors"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/command/agones"
)

type agonesFlags struct {
	Agones       bool           `help:"Be a game server of Agones: give its sidecar the invite, the count of players and health."`
	EmptyTimeout *time.Duration `placeholder:"D" help:"With --agones, end after this long allocated with no player (default 1m; 0 is never)."`
}

// newAgent returns nil without --agones.
func (f agonesFlags) newAgent(in *Invocation, publicAddr string) (*agones.Agent, error) {
	if !f.Agones && f.EmptyTimeout != nil {
		return nil, errors.New("--empty-timeout counts from an allocation by Agones: add --agones, or use --pause-when-empty")
	}
	if !f.Agones {
		return nil, nil
	}
	if err := Within("--empty-timeout", f.EmptyTimeout, 0, 24*time.Hour); err != nil {
		return nil, err
	}
	timeout := valueOr(f.EmptyTimeout, agones.DefaultEmptyTimeout)
	return agones.New(agones.Config{PublicAddr: publicAddr, EmptyTimeout: timeout, Emit: in.Out.Emit})
}

// runInFleet is RunInTerminal, with the agent speaking for the host.
// A start that fails asks for no shutdown: Agones sees the exit status, and may keep the pod and its log.
func (p *Peer) runInFleet(agent *agones.Agent) error {
	p.Options.PublicAddr = agent.Locate(p.ctx)
	served := make(chan struct{})
	p.beside = append(p.beside, func(session *lockstep.Session) {
		defer close(served)
		agent.Serve(session, p.IsOwnBot, p.quit)
	})
	p.atEnd = func() {
		<-served // or a late Ready could undo the shutdown
		agent.Shutdown()
	}
	err := p.RunInTerminal()
	if err == nil {
		agent.Shutdown() // a signal may have come before the start
	}
	return err
}
