package simulator_test

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

const (
	// badData makes an input fail in a system that runs after all handlers.
	badData = "bad"
	// The handler of trap fails, and that of wreck ends the transaction too.
	trap  = "trap"
	wreck = "wreck"
	// The handler of count counts to the input's x. A later system counts to the y of any input.
	count = "count"
	// A heavy count takes over half of a tick's steps.
	heavy, endless = 11_000, 1e15
)

// sentInputs is what one peer has sent, and what it was told of that.
type sentInputs struct {
	// fates is by action. Every tap and press has an action of its own, but for those with a handler.
	fates  map[string]*fates
	count  int
	down   []string // pressed and not yet released
	delays []time.Duration
}

type fates struct {
	// sent counts a hold's release too.
	sent                        int
	applied, released, rejected int
	// toldAt is the length of the log at the last of those. Undone means that a change of host took that back.
	toldAt int64
	undone bool
}

func (s *sentInputs) hear(e event.Event) {
	switch e := e.(type) {
	case event.Applied:
		s.delays = append(s.delays, e.Delay)
		if e.Release {
			s.fates[e.Action].released++
		} else {
			s.fates[e.Action].applied++
		}
	case event.Rejected:
		s.fates[e.Action].rejected++
	}
}

// whenSeated does something on the peer's own turn, if it can send by then.
func (p *peer) whenSeated(do func()) {
	p.handle(func() {
		if p.node.Replica() != nil && p.node.Player() != 0 {
			do()
		}
	})
}

func (p *peer) send(in proto.Input) {
	if p.sent.fates[in.Action] == nil {
		p.sent.fates[in.Action] = &fates{}
	}
	p.sent.fates[in.Action].sent++
	p.node.Submit(proto.Command{Input: in}, p.clock())
}

// nextAction sorts after the same peer's earlier ones.
func (p *peer) nextAction() string {
	p.sent.count++
	return fmt.Sprintf("%d/%06d", p.run, p.sent.count)
}

func (p *peer) tap(data string) {
	p.whenSeated(func() { p.send(proto.Input{Action: p.nextAction(), Data: data}) })
}

func (p *peer) springTrap(action string) {
	p.whenSeated(func() { p.send(proto.Input{Action: action}) })
}

// labour sends an input that counts far, in its handler or in a later system.
func (p *peer) labour(upTo float64, inHandler bool) {
	p.whenSeated(func() {
		if upTo == endless {
			p.sim.runawaysOf[p.key()]++
		}
		if inHandler {
			p.send(proto.Input{Action: count, X: upTo})
		} else {
			p.send(proto.Input{Action: p.nextAction(), Y: upTo})
		}
	})
}

func (p *peer) press(data string) {
	p.whenSeated(func() {
		action := p.nextAction()
		p.sent.down = append(p.sent.down, action)
		p.send(proto.Input{Kind: proto.InputPress, Action: action, Data: data})
	})
}

// release lets go of the oldest hold, if there is one.
func (p *peer) release() {
	p.whenSeated(func() {
		if len(p.sent.down) > 0 {
			p.send(proto.Input{Kind: proto.InputRelease, Action: p.sent.down[0]})
			p.sent.down = p.sent.down[1:]
		}
	})
}

func (p *peer) control(c proto.Command) {
	p.handle(func() {
		if p.node.Replica() != nil && (p.hosting || p.node.Player() != 0) {
			p.node.Submit(c, p.clock())
		}
	})
}
