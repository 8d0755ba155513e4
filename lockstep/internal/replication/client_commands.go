package replication

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication/outbox"
	"github.com/tickbase/tickbase/proto"
)

// sender times the sending of a follower's commands, as rounds does the host's log.
type sender struct {
	rounds
	// The host has the commands up to confirmed, and the stream those up to streamed.
	confirmed, streamed int64
}

// unconfirmed shows the commands after a sequence number that the host may lack.
// Only commands that the log holds are ever settled, so these have no gaps.
func (f *follower) unconfirmed(after int64) []outbox.Pending {
	if seat := f.ownSeat(); seat != nil && f.State.Epoch == f.epoch && !f.rewound {
		after = max(after, seat.Mark)
	}
	return f.outbox.After(max(after, f.sender.confirmed))
}

func (f *follower) submit(c proto.Command, now time.Time) {
	if f.enqueue(c, now) {
		f.sender.fresh = true
	}
}

func (f *follower) sendCommands(now time.Time) time.Time {
	s := &f.sender
	unconfirmed := f.unconfirmed(0)
	if f.linkState != welcomed || len(unconfirmed) == 0 {
		s.fresh, s.repeats = false, 0
		s.streamAt = now.Add(streamEvery)
		return s.streamAt
	}
	if at, wanted := s.nextAt(minRound); wanted && !now.Before(at) {
		if m, bytes := outbox.Batch(unconfirmed, datagramRoom); bytes <= datagramRoom && len(m.List) == len(unconfirmed) {
			f.link.SendDatagram(proto.Encode(m))
		} else {
			s.streamAt = now
		}
		s.sent(0, now)
	}
	if due(&s.streamAt, streamEvery, now) {
		f.streamCommands()
	}
	if at, wanted := s.nextAt(minRound); wanted {
		return earliest(at, s.streamAt)
	}
	return s.streamAt
}

// streamCommands guarantees what the datagrams may have lost.
func (f *follower) streamCommands() {
	s := &f.sender
	for unsent := f.unconfirmed(s.streamed); len(unsent) > 0; unsent = f.unconfirmed(s.streamed) {
		m, _ := outbox.Batch(unsent, maxMessageBytes)
		f.link.Send(m)
		s.streamed = m.First + int64(len(m.List)) - 1
	}
}
