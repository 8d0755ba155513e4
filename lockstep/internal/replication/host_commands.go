package replication

import (
	"errors"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/proto"
)

// mark is the sequence number of the last command taken from a player.
func (s *sequencer) mark(p *peer) int64 {
	if p.player == 0 || s.State.Seat(p.player) == nil {
		return 0
	}
	return s.State.Seat(p.player).Mark + p.refusing.Count
}

// commands takes those that are next in order. The link decides whose they are.
func (s *sequencer) commands(p *peer, m *proto.Commands, reliable bool, now time.Time) error {
	if s.ending() {
		return nil
	}
	if p.player == 0 {
		return errors.New("commands from a spectator")
	}
	// seen counts those at the start of the list that were taken before. Below 0, an earlier one is missing.
	seen := s.mark(p) + int64(len(p.delayed)) + 1 - m.First
	if seen < 0 && reliable {
		return errors.New("commands out of order")
	}
	for i := seen; i >= 0 && i < int64(len(m.List)) && p.admitted; i++ {
		s.take(p, m.List[i], now)
	}
	return nil
}

func (s *sequencer) command(p *peer, c proto.Command, now time.Time) {
	err := quota.ErrTooFast
	if p.allowance.Spend(c, s.State.Tick, now) {
		s.logRefusals(p, now)
		if c.Control != proto.NoControl {
			err = s.control(p, c, now)
		} else {
			err = s.act(p, c, now)
		}
	}
	if err == nil {
		return
	}
	if replica.IsRelease(c) && errors.Is(err, quota.ErrTooFast) && p != s.self {
		s.drop(p, proto.TooSlow, "it flooded the session", now) // leaving lets go of its keys
		return
	}
	// Refusals are logged in batches, or a flood would be relayed to everyone.
	if p.refusing.Reason != err.Error() {
		s.logRefusals(p, now)
	}
	p.refusing = proto.Refuse{Player: p.player, Count: p.refusing.Count + 1, Reason: err.Error()}
}

func (s *sequencer) logRefusals(p *peer, now time.Time) {
	if p.refusing.Count > 0 {
		batch := p.refusing
		p.refusing = proto.Refuse{}
		s.log(&batch, now)
	}
}

func (s *sequencer) act(p *peer, c proto.Command, now time.Time) error {
	if err := replica.Input(p.player, c.Input).Validate(); err != nil {
		return err
	}
	if err := s.conduct.HeldBack(p.player, now); err != nil && !replica.IsRelease(c) {
		return err
	}
	err := s.backlog.Refusal(p.player, c.Input, len(s.State.Waiting))
	if err != nil && replica.IsRelease(c) {
		return quota.ErrTooFast
	} else if err != nil {
		return err
	}
	s.backlog.Add(p.player, c.Input)
	s.log(&proto.Act{Player: p.player, Input: c.Input}, now)
	return nil
}
