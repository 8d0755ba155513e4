package replication

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// allowance is what a player may still send. It refills with time and with ticks.
type allowance struct {
	commands, bytes float64
	at              time.Time
	tick            int64
}

func newAllowance(tick int64, now time.Time) allowance {
	return allowance{commands: commandBurst, bytes: byteBurst, at: now, tick: tick}
}

// spend lets a key release or a control run into debt, so that a flood of inputs does not drop it.
func (a *allowance) spend(c proto.Command, tick int64, now time.Time) bool {
	seconds := now.Sub(a.at).Seconds()
	a.commands = min(a.commands+seconds*commandsPerSecond+float64(tick-a.tick)*commandsPerTick, commandBurst)
	a.bytes = min(a.bytes+seconds*bytesPerSecond, byteBurst)
	a.at, a.tick = now, tick
	size, credit := float64(commandBytes(c)), 0.0
	if isRelease(c) {
		credit = 1
	} else if c.Control != proto.NoControl {
		credit = 1.0 / 64
	}
	if a.commands < 1-credit*commandBurst || a.bytes < size-credit*byteBurst {
		return false
	}
	a.commands, a.bytes = a.commands-1, a.bytes-size
	return true
}

func isRelease(c proto.Command) bool {
	return c.Control == proto.NoControl && c.Input.Kind == proto.InputRelease
}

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

var errTooFast = fmt.Errorf("too many inputs: a player may send %d or %d MiB at once, and then %d or %d MiB a second",
	commandBurst, byteBurst>>20, commandsPerSecond, bytesPerSecond>>20)

func (s *sequencer) command(p *peer, c proto.Command, now time.Time) {
	err := errTooFast
	if p.allowance.spend(c, s.State.Tick, now) {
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
	if isRelease(c) && errors.Is(err, errTooFast) && p != s.self {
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
	if err := s.conduct.heldBack(p.player, now); err != nil && !isRelease(c) {
		return err
	}
	err := s.backlog.refusal(p.player, c.Input)
	if len(s.State.Waiting) >= maxWaitingWithActs {
		err = errBacklog
	}
	if err != nil && isRelease(c) {
		return errTooFast
	} else if err != nil {
		return err
	}
	s.backlog.add(p.player, c.Input)
	s.log(&proto.Act{Player: p.player, Input: c.Input}, now)
	return nil
}
