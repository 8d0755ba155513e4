package simulator_test

// What each peer may do, and have done to it, while the host changes.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

// noteStance demands that a voter votes once in a term.
func (s *simulation) noteStance(p *peer, m *proto.Stance) {
	h := s.history
	p.voter.Run = m.Run
	if m.VotedFor == 0 {
		return
	}
	p.votedIn = proto.Term{Number: m.Promised, Fork: m.Latest.Fork}
	if h.votes[p.votedIn] == nil {
		h.votes[p.votedIn] = map[proto.Voter]ballot{}
	}
	switch before := h.votes[p.votedIn][p.voter]; {
	case before.voter != p:
		s.ambush(p)
	case before.candidate != m.VotedFor:
		s.failf("run %d has voted twice in term %d", p.run, m.Promised)
	}
	h.votes[p.votedIn][p.voter] = ballot{voter: p, candidate: m.VotedFor}
}

// demandPromiseKept lets no voter greet the host of a term before the one that it has voted in.
func (s *simulation) demandPromiseKept(p, host *peer) {
	if s.history == nil || !host.hosting || !slices.Contains(host.at.voters, p.voter) {
		return
	}
	if term := host.at.Term; term.Fork == p.votedIn.Fork && term.Number < p.votedIn.Number {
		s.failf("run %d has voted in term %d, and goes back to the host of term %d", p.run, p.votedIn.Number, term.Number)
	}
}

// demandCauseOfUnseating keeps each player in its seat, unless it or its host has had trouble.
func (s *simulation) demandCauseOfUnseating(host *peer, seat *proto.Seat, reason string) {
	p := s.senderOf(seat.Run)
	troubled := func(p *peer) bool { return p.weather.stormy() || s.recently(p.excuses.cutOffUntil) }
	e := p.excuses
	switch {
	case !p.live() || e.quit || e.dismissed || e.desyncs >= maxDesyncs || s.kicked[p.key()] || s.unseated[seat.Run]:
	case troubled(p) || troubled(host):
	case p == host && s.history.restarted, s.history.isExcused() && p.at != nil && p.at.Term != host.at.Term:
	default:
		s.failf("run %d lost its seat with no cause: %s", p.run, reason)
	}
}

// demandCauseOfLoss lets inputs be lost only to a word or a restart.
func (s *simulation) demandCauseOfLoss(p *peer, e event.Event) {
	if notice, ok := e.(event.Notice); ok && strings.Contains(notice.Message, "of your inputs") {
		if !s.history.isExcused() {
			s.failf("run %d was told: %s", p.run, notice.Message)
		}
		p.excuses.lostInputs = true
	}
}

// demandNoMajority is for a session without a host: whoever has the longest log must be unfit,
// or most of its voters gone, or too far behind to know that it is in line.
func (s *simulation) demandNoMajority() {
	live := slices.DeleteFunc(s.live(), func(p *peer) bool { return p.at == nil || p.node.Player() == 0 && !p.hosting })
	if len(live) == 0 || s.history.isExcused() {
		return
	}
	longest := slices.MaxFunc(live, byPosition)
	wouldVote := func(v proto.Voter) bool {
		return slices.ContainsFunc(live, func(p *peer) bool {
			return p.voter == v && slices.ContainsFunc(p.line(), func(k proto.Contact) bool { return k.Voter == longest.voter })
		})
	}
	if longest.at.isSettled(wouldVote) && wouldVote(longest.voter) && longest.node.Replica().InStep() {
		s.failf("a majority lives, and has no host:%s", s.describePeers())
	}
}

// demandCauseOfStraying lets a peer miss the host only if all those that it knew of are gone, or kicked by a host that was cut off.
func (s *simulation) demandCauseOfStraying(p *peer) {
	if s.history.isExcused() {
		return
	}
	knows := func(k proto.Contact) bool {
		kicked := slices.ContainsFunc(p.state.Bans, func(ban proto.Ban) bool { return ban.Key == k.Key })
		return k.Key != p.key() && !kicked && s.process(k.Key) != nil && s.process(k.Key).listens
	}
	r := p.node.Replica()
	if p.hosting && !r.State.Clock.NoMajority || len(p.node.Wanted(p.clock())) == 0 && !p.hosting ||
		r != nil && slices.ContainsFunc(p.line(), knows) {
		s.failf("run %d has not found the host:%s", p.run, s.describePeers())
	}
}

// line is the host and the successors in a peer's log.
func (p *peer) line() []proto.Contact {
	logged := p.node.Replica().State.Succession
	return append([]proto.Contact{logged.Host}, logged.Successors...)
}

func (s *simulation) describePeers() (text string) {
	for _, p := range s.live() {
		status := p.node.Status(p.clock())
		text += fmt.Sprintf("\nrun %d, %s: at %+v, %s, hosting %v, no majority %v, silent %v, host %s, then %v",
			p.run, p.name(), p.position(), status.Phase, status.Hosting, status.NoMajority, status.HostSilent, status.Host, status.Successors)
		if p.at != nil {
			text += ", voters"
			for _, v := range p.at.voters {
				text += fmt.Sprint(" ", v.Run)
			}
		}
	}
	return text
}
