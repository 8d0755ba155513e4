package simulator_test

// How a session that outlives its host is brought to rest after each round of trouble.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

// mend ends all trouble, and waits until every peer has the one host. It is false if no player is left who could be that.
func (s *simulation) mend() bool {
	const patience = 30 * time.Second
	clear(s.cuts)
	s.ambushes, s.healed = 0, true
	for _, p := range s.peers {
		if p.weather.stormy() {
			p.excuses.cutOff(s.now)
		}
		*p.weather = weather{delay: 10 * time.Millisecond}
		p.setTickCost(0)
		p.control(proto.Command{Control: proto.Speed, Speed: 1})
	}
	s.runFor(3 * time.Second) // for a host to miss the dead
	for mendedAt := s.now; s.now.Before(s.restartAt) || !s.isSettled(); s.runFor(time.Second) {
		if s.now.Sub(mendedAt) < patience {
			continue
		}
		if !s.intervene() {
			return false
		}
		mendedAt = s.now
	}
	if h := s.history; h.isExcused() {
		h.forked, h.restarted = false, false
		clear(h.safe)
	}
	return true
}

// findHost picks the host of the latest term among those that have their majority. It is false if there is none.
func (s *simulation) findHost() bool {
	running := slices.DeleteFunc(s.live(), func(p *peer) bool { return !p.hosting || p.node.Replica().State.Clock.NoMajority })
	if len(running) > 0 {
		s.host = slices.MaxFunc(running, byPosition)
	}
	return len(running) > 0
}

func byPosition(a, b *peer) int { return a.position().Compare(b.position()) }

func (s *simulation) isSettled() bool {
	settled := func(p *peer) bool {
		status, r := p.node.Status(p.clock()), p.node.Replica()
		return r != nil && r.State.Succession.Term == s.host.node.Replica().State.Succession.Term && status.Hosting == (p == s.host) &&
			status.Phase == event.Playing && !status.HostSilent && !status.NoMajority && !p.busyTill.After(s.now)
	}
	isGone := func(v proto.Voter) bool { return s.process(v.Key) == nil || s.process(v.Key).voter != v }
	unsettled := func(p *peer) bool { return !settled(p) }
	return s.findHost() && !slices.ContainsFunc(s.host.at.voters, isGone) && !slices.ContainsFunc(s.live(), unsettled)
}

// intervene does what persons would about a session that has not settled by itself. It demands that there is a reason for that.
func (s *simulation) intervene() (hopeful bool) {
	if s.findHost() {
		s.giveUpStrays()
		return true
	}
	offered := slices.DeleteFunc(s.live(), func(p *peer) bool { return !p.hosting && !p.node.Status(p.clock()).CanTakeOver })
	s.demandNoMajority()
	if len(offered) > 0 {
		s.giveWord(slices.MaxFunc(offered, byPosition))
	}
	return len(offered) > 0
}

// giveUpStrays kills the peers that are not with the host.
func (s *simulation) giveUpStrays() {
	strays := 0
	for _, p := range s.live() {
		if status := p.node.Status(p.clock()); p.position().Term != s.host.position().Term || status.HostSilent {
			s.demandCauseOfStraying(p)
			p.dead = true
			strays++
		}
	}
	if strays == 0 {
		s.failf("the session does not settle:%s", s.describePeers())
	}
	s.tally.strays += strays
}
