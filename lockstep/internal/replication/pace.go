package replication

import (
	"math"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// pace keeps a fast session within reach of its slowest player.
type pace struct {
	// limit is the last tick that may run above 1x, for the sake of limiter.
	limit   int64
	limiter string
	stale   bool
	// floorAt is when 1x would run the next tick, limit or not.
	floorAt   time.Time
	limitedAt time.Time
	limitedBy string
	meter     speedMeter
}

func (p *pace) ticked(hz int, now time.Time) {
	period := tickPeriod(hz, 1)
	if late := now.Sub(p.floorAt); late >= 0 && late < period {
		now = p.floorAt // a late timer must not slow the floor
	}
	p.floorAt = now.Add(period)
}

func (s *Sequencer) nextTickAt(now time.Time) time.Time {
	wait, running := s.clock.UntilNext()
	switch {
	case !running || s.State.Clock.Awaited > 0:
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
func (s *Sequencer) findLimit(now time.Time) {
	s.pace.limit, s.pace.stale = math.MaxInt64, false
	period := tickPeriod(s.World.Game().Hz, s.clock.Speed())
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

func (s *Sequencer) pulse(now time.Time) proto.Pulse {
	pulse := proto.Pulse{Tick: s.State.Tick}
	if s.State.Paused() || s.State.Clock.Awaited > 0 {
		return pulse
	}
	asked := s.clock.Speed()
	if pulse.ActualSpeed = s.pace.meter.read(s.World.Game().Hz, asked); pulse.ActualSpeed < 0.9*asked {
		if pulse.LimitedBy = s.self.name; now.Sub(s.pace.limitedAt) < time.Second {
			pulse.LimitedBy = s.pace.limitedBy
		}
	}
	return pulse
}
