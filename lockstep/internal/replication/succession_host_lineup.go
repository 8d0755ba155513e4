package replication

// How a host lines up its successors.

import (
	"math"
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// summons is a host's call for everyone to reach the successors.
type summons struct {
	active bool
	// heir is the name that goes to the head of the line, if any.
	heir string
}

func (s *sequencer) summon(heir string, now time.Time) {
	s.summons = summons{active: true, heir: heir}
	s.lineupAt, s.rounds.pulseAt = now, now
	s.watchLineup(now)
}

// contact lists first the address at which a host has seen the peer.
func (p *peer) contact() proto.Contact {
	addresses := proto.Addresses{Relayed: p.whereabouts.Relayed}
	if p.seenAt.IsValid() {
		addresses.Direct = append(addresses.Direct, p.seenAt)
	}
	for _, addr := range p.whereabouts.Direct {
		if addr != p.seenAt && len(addresses.Direct) < proto.MaxAddresses {
			addresses.Direct = append(addresses.Direct, addr)
		}
	}
	return proto.Contact{Voter: p.voter(), Name: p.name, Addresses: addresses}
}

// contender is a voter that could be lined up. The lower its cost, the better a host it would make.
type contender struct {
	proto.Contact
	cost float64
}

// costOf is about how late the peer's ticks would be, in seconds: a loss costs a few round trips.
func (s *sequencer) costOf(p *peer, now time.Time) float64 {
	const lossWeight = 10
	switch {
	case p == nil || now.Sub(p.heardAt) > orphanAfter:
		return math.Inf(1)
	case p.name == s.summons.heir:
		return math.Inf(-1)
	}
	return p.loss.roundTrip.Seconds()*(1+lossWeight*p.loss.share) + p.report.TickCost.Seconds()
}

// beats takes a clear lead, so that jitter does not fill the log.
func (c contender) beats(other contender) bool {
	const share, seconds = 1.25, 0.01
	return c.cost*share+seconds < other.cost
}

func (s *sequencer) watchLineup(now time.Time) {
	if !due(&s.lineupAt, lineupEvery, now) {
		return
	}
	s.self.whereabouts = s.whereabouts
	lineup := &proto.Lineup{Host: s.self.contact().Addresses}
	for _, c := range s.contenders(now) {
		if len(lineup.Successors) < proto.MaxSuccessors {
			lineup.Successors = append(lineup.Successors, c.Contact)
		}
	}
	logged := &s.State.Succession
	same := func(a, b proto.Contact) bool { return a.Voter == b.Voter && sameAddresses(a.Addresses, b.Addresses) }
	if !sameAddresses(lineup.Host, logged.Host.Addresses) || !slices.EqualFunc(lineup.Successors, logged.Successors, same) {
		s.log(lineup, now)
	}
}

// keepInLine lines up a host that has stepped down, before it has greeted this one. Its world may be the only other that is in step.
func (s *sequencer) keepInLine(old proto.Contact, now time.Time) {
	logged := &s.State.Succession
	if len(logged.Successors) < proto.MaxSuccessors && slices.Contains(logged.Voters, old.Voter) {
		s.log(&proto.Lineup{Host: logged.Host.Addresses, Successors: append(slices.Clone(logged.Successors), old)}, now)
	}
}

func sameAddresses(a, b proto.Addresses) bool {
	return a.Relayed == b.Relayed && slices.Equal(a.Direct, b.Direct)
}

// contenders starts from the present order, and lets each pass those that it beats.
func (s *sequencer) contenders(now time.Time) (line []contender) {
	unlisted := map[proto.Voter]*peer{}
	for _, p := range s.peers {
		if p.mayVote() {
			unlisted[p.voter()] = p
		}
	}
	add := func(contact proto.Contact) {
		p := unlisted[contact.Voter]
		delete(unlisted, contact.Voter)
		if p != nil && p.toldWhereabouts {
			contact = p.contact()
		}
		c, place := contender{Contact: contact, cost: s.costOf(p, now)}, len(line)
		for place > 0 && c.beats(line[place-1]) {
			place--
		}
		line = slices.Insert(line, place, c)
	}
	for _, contact := range s.State.Succession.Successors {
		add(contact)
	}
	for _, v := range s.State.Succession.Voters {
		if p := unlisted[v]; p != nil && p.toldWhereabouts {
			add(p.contact())
		}
	}
	return line
}
