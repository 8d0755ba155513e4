package replication

// A fair host makes its own player and its bots wait as long as the others do.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// delayed is a command that the host has, and does not take yet.
type delayed struct {
	proto.Command
	dueAt time.Time
}

// findFairDelay follows the median round trip of the other players that the host hears.
func (s *sequencer) findFairDelay(now time.Time) {
	if !s.host.Fair {
		return
	}
	var trips []time.Duration
	for _, p := range s.peers {
		if p.player != 0 && !p.bot && !p.silent(now) && p.loss.roundTrip > 0 {
			trips = append(trips, p.loss.roundTrip)
		}
	}
	s.fairDelay = 0
	if n := len(trips); n > 0 {
		slices.Sort(trips)
		s.fairDelay = min((trips[(n-1)/2]+trips[n/2])/2, maxFairDelay)
	}
}

// take carries out a command, unless it must wait. A control waits only for the inputs before it.
func (s *sequencer) take(p *peer, c proto.Command, now time.Time) {
	var wait time.Duration
	if (p == s.self || p.bot) && c.Control == proto.NoControl {
		wait = s.fairDelay - p.loss.roundTrip
	}
	if wait <= 0 && len(p.delayed) == 0 {
		s.command(p, c, now)
		return
	}
	p.delayed = append(p.delayed, delayed{Command: c, dueAt: now.Add(wait)})
	s.delayedAt = earliest(s.delayedAt, p.delayed[0].dueAt)
	if len(p.delayed) > maxDelayed {
		s.takeOldest(p, now)
	}
}

func (s *sequencer) takeOldest(p *peer, now time.Time) {
	c := p.delayed[0].Command
	p.delayed[0] = delayed{}
	p.delayed = p.delayed[1:]
	s.command(p, c, now)
}

// takeAllDelayed is for a peer that will have no later chance.
func (s *sequencer) takeAllDelayed(p *peer, now time.Time) {
	for len(p.delayed) > 0 {
		s.takeOldest(p, now)
	}
}

// takeDueDelayed carries out the commands that have waited enough, and says when more will have.
func (s *sequencer) takeDueDelayed(now time.Time) time.Time {
	if !s.host.Fair || s.ending() {
		return s.watchAt
	}
	if !due(&s.delayedAt, watchEvery, now) {
		return s.delayedAt
	}
	for _, p := range s.everyone() {
		for len(p.delayed) > 0 && !p.delayed[0].dueAt.After(now) {
			s.takeOldest(p, now)
		}
		if len(p.delayed) > 0 {
			s.delayedAt = earliest(s.delayedAt, p.delayed[0].dueAt)
		}
	}
	return s.delayedAt
}
