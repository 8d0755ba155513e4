package replication

import (
	"errors"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/proto"
)

func (s *sequencer) control(p *peer, c proto.Command, now time.Time) error {
	if s.host.Policy == HostOnly && p != s.self {
		return errors.New("only the host sets the clock in this session")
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

// dropWish forgets a leaver's wishes. A pause that only it still wanted ends.
func (s *sequencer) dropWish(p *peer, now time.Time) {
	own := s.wishes[p.player]
	delete(s.wishes, p.player)
	if own != nil && own.paused && !s.pausedBesidesWishes && s.wishes.vetoOfRunning(nil) == nil {
		s.clock.Resume()
		s.logClock(&proto.SetClock{Cause: proto.Resume, By: p.name, Clock: s.State.Clock}, now)
	}
	if slowest := s.wishes.slowest(nil); slowest != nil && slowest.speed != s.clock.Speed() {
		_ = s.clock.SetSpeed(slowest.speed)
		s.logClock(&proto.SetClock{Cause: proto.Speed, By: slowest.name, Clock: s.State.Clock}, now)
	}
}
