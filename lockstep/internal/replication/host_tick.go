package replication

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// runTick logs the next tick, without any inputs that make it fail. If it fails even so, everyone pauses.
// If the context ends first, the tick stays due.
func (s *sequencer) runTick(ctx context.Context, now time.Time) {
	start := now
	err := s.tryTick(ctx, now)
	for searches := 0; err != nil && searches < maxSearches && ctx.Err() == nil; searches++ {
		now, err = s.sortOut(ctx, err, now)
		if err != nil {
			break
		}
		if searches == maxSearches-1 { // no input may stop the clock, so they all wait for another tick
			s.postpone(func(int) bool { return true }, now)
		}
		err = s.tryTick(ctx, now)
	}
	s.backlog.Recount(s.State.Waiting)
	if err == nil {
		wasQuick := func() bool { return s.cfg.Clock().Sub(start) < s.limits.TickTime/quickTickShare }
		s.ration.Ticked(len(s.State.Waiting) > 0, wasQuick)
		s.clock.Next()
		s.pace.ticked(s.hz, now)
		s.checkAssertions(ctx, now)
	} else if ctx.Err() == nil {
		s.pauseOnFault(err, now)
	}
}

func (s *sequencer) pauseOnFault(fault error, now time.Time) {
	s.clock.Pause()
	s.pausedBesidesWishes = true
	entry := &proto.SetClock{Cause: proto.Fault, By: hostName, Clock: s.State.Clock}
	entry.Clock.PausedBy, entry.Clock.Failure = hostName, forOthers(fault, s.World)
	s.logClock(entry, now)
}

// tryTick runs the tick without the inputs of players whose failures have used up their time, and those beyond a ration.
func (s *sequencer) tryTick(ctx context.Context, now time.Time) error {
	taken := map[int]int{}
	s.postpone(func(place int) bool {
		player := s.State.Waiting[place].Player
		taken[player]++
		return s.conduct.IsOverdrawn(player, now) || !s.ration.Allows(taken[player])
	}, now)
	return s.tryLog(ctx, &proto.Tick{}, now)
}

// postpone keeps the inputs that match out of the next tick, and all that follow a postponed one of the same sender.
func (s *sequencer) postpone(match func(place int) bool, now time.Time) {
	players, runs := map[int]bool{}, map[uint64]bool{} // a run may have moved to another seat
	for place := range s.State.Waiting {
		w := &s.State.Waiting[place]
		if !w.Postponed && (players[w.Player] || replica.IsAct(*w) && runs[w.Run] || match(place)) {
			s.log(&proto.Postpone{Player: w.Player, From: place}, now)
		}
		if w.Postponed {
			players[w.Player], runs[w.Run] = true, true
		}
	}
}

// withdraw rejects the waiting inputs that have a reason, by place. Neighbours with one reason make one entry.
func (s *sequencer) withdraw(reasons map[int]string, now time.Time) {
	var entries []*proto.Withdraw
	var entry *proto.Withdraw
	gone := 0 // an entry's places do not count what the entries before it took out
	for i, place := range slices.Sorted(maps.Keys(reasons)) {
		if entry == nil || entry.Reason != reasons[place] {
			entry, gone = &proto.Withdraw{Reason: reasons[place]}, i
			entries = append(entries, entry)
		}
		entry.Places = append(entry.Places, place-gone)
	}
	for _, entry := range entries {
		s.log(entry, now)
	}
	s.backlog.Recount(s.State.Waiting)
}

// checkAssertions pauses everyone on a tick after which one fails.
func (s *sequencer) checkAssertions(ctx context.Context, now time.Time) {
	if !s.cfg.Debug {
		return
	}
	if err := s.World.Assert(ctx); errors.Is(err, world.ErrAssertion) {
		s.pauseOnFault(err, now)
	}
}
