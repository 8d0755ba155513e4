package replication

import (
	"errors"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/proto"
)

func (s *sequencer) control(p *peer, c proto.Command, now time.Time) error {
	maySet := s.host.Policy != HostOnly || p == s.self
	if s.State.Clock.NoMajority && c.Overrides && (maySet || s.self.player == 0) { // a server may have nobody at its console
		s.override(now)
		maySet = maySet || !s.State.Clock.Stops // then the resume changes nothing more
	}
	if !maySet {
		return errors.New("only the host sets the clock in this session")
	}
	if s.State.Clock.NoMajority && c.Control == proto.Step {
		return errors.New("the host has no majority, and only a resume goes on without that")
	}
	entry := &proto.SetClock{Cause: c.Control, Player: p.player, By: p.name, Clock: s.State.Clock}
	own := s.wishOf(p)
	switch c.Control {
	case proto.Speed:
		if err := clock.CheckSpeed(c.Speed); err != nil {
			return err
		}
		own.speed = c.Speed
		slowest := s.wishes.slowest(own)
		entry.By = slowest.name
		_ = s.clock.SetSpeed(slowest.speed) // checked when it was wished
	case proto.Pause:
		own.paused, entry.Clock.PausedBy = true, p.name
		s.clock.Pause()
	case proto.Resume:
		own.paused = false
		s.logWish(p.player, now) // which stands even if another's prevails
		if err := s.wishes.vetoOfRunning(own); err != nil {
			return err
		}
		entry.Clock.Failure = ""
		s.pausedBesidesWishes, s.runsEmpty = false, p == s.self
		s.clock.Resume()
	case proto.Step:
		if err := s.wishes.vetoOfRunning(own); err != nil {
			return err
		}
		if err := s.clock.Step(c.Ticks); err != nil {
			return err
		}
		entry.Clock.PausedBy, entry.Clock.Failure = p.name, ""
		s.pausedBesidesWishes = true
	}
	entry.Clock.Empty = entry.Clock.Empty && c.Control == proto.Speed
	s.logWish(p.player, now) // first, since a control is sent again if a lost host has logged only this
	s.logClock(entry, now)
	return nil
}

// logClock completes an entry from the clock as it now is.
func (s *sequencer) logClock(entry *proto.SetClock, now time.Time) {
	entry.Clock.Speed = s.clock.Speed()
	entry.Clock.Until, entry.Clock.Stops = s.clock.Until()
	if !entry.Clock.Stops {
		entry.Clock.Until = 0
	}
	if s.State.Paused() {
		s.polledAt = now // the pause is not time that the clock owes
	}
	s.log(entry, now)
	s.pace.restart()
}

// wishOf is remembered only under the Slowest policy, so under the others nobody else's counts.
func (s *sequencer) wishOf(p *peer) *wish {
	own := s.wishes[p.player]
	if own == nil {
		own = &wish{name: p.name}
	}
	if s.host.Policy == Slowest {
		s.wishes[p.player] = own
	}
	return own
}

// logWish tells a successor what a player now wants.
func (s *sequencer) logWish(player int, now time.Time) {
	if !s.sworn.outlivesHost() || player == 0 {
		return
	}
	logged, wanted := proto.Wish{Player: player}, proto.Wish{Player: player}
	for _, w := range s.State.Succession.Wishes {
		if w.Player == player {
			logged = w
		}
	}
	if own := s.wishes[player]; own != nil {
		wanted.Speed, wanted.Paused = own.speed, own.paused
	}
	if wanted != logged {
		s.log(&wanted, now)
	}
}

// dropWish forgets a leaver's wishes. A pause that only it still wanted ends.
func (s *sequencer) dropWish(player int, now time.Time) {
	own := s.wishes[player]
	delete(s.wishes, player)
	s.logWish(player, now)
	if own != nil && own.paused && !s.pausedBesidesWishes && s.wishes.vetoOfRunning(nil) == nil {
		s.clock.Resume()
		s.logClock(&proto.SetClock{Cause: proto.Resume, By: own.name, Clock: s.State.Clock}, now)
	}
	if slowest := s.wishes.slowest(nil); slowest != nil && slowest.speed != s.clock.Speed() {
		_ = s.clock.SetSpeed(slowest.speed)
		s.logClock(&proto.SetClock{Cause: proto.Speed, By: slowest.name, Clock: s.State.Clock}, now)
	}
}
