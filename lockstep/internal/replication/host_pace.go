package replication

import (
	"math"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/proto"
)

// pace keeps a fast session within reach of its slowest player.
type pace struct {
	// limit is the last tick that may run above 1x, for the sake of limiter.
	limit   int64
	limiter string
	// stale is set when limit must be worked out again.
	stale bool
	// ranAt is when the last tick began, or zero if that was before the last control.
	ranAt time.Time
	// floorAt is when 1x would run the next tick, limit or not.
	floorAt time.Time
	// limitedAt is when the limit last held a tick back, and limitedBy for whom.
	limitedAt time.Time
	limitedBy string
	meter     speedMeter
}

// restart forgets what was measured before a control.
func (p *pace) restart() {
	p.stale = true
	p.meter, p.ranAt, p.limitedAt = speedMeter{}, time.Time{}, time.Time{}
}

func (p *pace) ticked(hz int, now time.Time) {
	p.ranAt = now
	period := clock.Period(hz, 1)
	if late := now.Sub(p.floorAt); late >= 0 && late < period {
		now = p.floorAt // a late timer must not slow the floor
	}
	p.floorAt = now.Add(period)
}

func (s *sequencer) nextTickAt(now time.Time) time.Time {
	wait, running := s.clock.UntilNext()
	switch {
	case !running || s.State.Clock.Awaited > 0 || !s.mayTick(now):
		return s.watchAt
	case wait > 0:
		return now.Add(max(wait, time.Millisecond)) // very fast ticks run in batches
	case s.clock.Speed() <= 1:
		return now
	}
	if s.pace.stale {
		s.findLimit(now)
	}
	if s.State.Tick < s.pace.limit {
		return now
	}
	s.pace.limitedAt, s.pace.limitedBy = now, s.pace.limiter
	return s.pace.floorAt
}

// findLimit sizes each player's window in time: a slow machine gets fewer ticks
// ahead of it, so that a pause reaches it as soon as anyone.
func (s *sequencer) findLimit(now time.Time) {
	s.pace.limit, s.pace.stale = math.MaxInt64, false
	period := clock.Period(s.hz, s.clock.Speed())
	for _, p := range s.peers {
		repairing := len(p.desyncs) > 0 && now.Sub(p.desyncs[len(p.desyncs)-1]) < repairGrace
		if p.player == 0 || repairing || p.load.pending && now.Sub(p.load.since) > joinHold {
			continue
		}
		window := int64((p.loss.roundTrip + slack) / max(p.report.TickCost, period))
		if limit := p.report.Tick + max(window, 2); limit < s.pace.limit {
			s.pace.limit, s.pace.limiter = limit, p.name
		}
	}
}

func (s *sequencer) pulse(now time.Time) proto.Pulse {
	pulse := proto.Pulse{Tick: s.State.Tick}
	if s.sworn.outlivesHost() {
		pulse.Stamp, pulse.Safe, pulse.Summons = s.stamp(now), s.electorate.safe, s.summons.active
	}
	if s.State.Paused() || s.State.Clock.Awaited > 0 {
		return pulse
	}
	asked := s.clock.Speed()
	pulse.ActualSpeed = s.pace.meter.read(s.hz, asked)
	if pulse.ActualSpeed < 0.9*asked {
		pulse.LimitedBy = s.self.name
		if now.Sub(s.pace.limitedAt) < time.Second {
			pulse.LimitedBy = s.pace.limitedBy
		}
	}
	return pulse
}
