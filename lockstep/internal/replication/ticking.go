package replication

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/proto"
)

// runTick logs the next tick, without any inputs that make it fail. If it fails even so, everyone pauses.
func (s *sequencer) runTick(now time.Time) {
	err := s.tryLog(&proto.Tick{}, now)
	if err != nil {
		err = s.retryTick(err, now)
	}
	if err != nil {
		s.clock.Pause()
		entry := &proto.SetClock{Cause: proto.Fault, By: hostName, Clock: s.State.Clock}
		entry.Clock.PausedBy, entry.Clock.Failure = hostName, err.Error()
		s.logClock(entry, now)
		return
	}
	s.clock.Next()
	s.pace.ticked(s.hz, now)
	clear(s.waitingOf)
	s.waitingBytes = 0
}

func (s *sequencer) retryTick(failure error, now time.Time) error {
	rejections, err := triage.Sort(context.Background(), s.World, s.Inputs(), failure)
	if err != nil {
		return err
	}
	for _, entry := range withdrawals(rejections) {
		s.log(entry, now)
	}
	return s.tryLog(&proto.Tick{}, now)
}

// withdrawals makes one entry of neighbouring rejections that have the same reason.
func withdrawals(rejections []triage.Rejection) (entries []*proto.Withdraw) {
	var entry *proto.Withdraw
	gone := 0 // an entry's places do not count what the entries before it took out
	for i, r := range rejections {
		if reason := r.Reason.Error(); entry == nil || entry.Reason != reason {
			entry, gone = &proto.Withdraw{Reason: reason}, i
			entries = append(entries, entry)
		}
		entry.Places = append(entry.Places, r.Place-gone)
	}
	return entries
}
