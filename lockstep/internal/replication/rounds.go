package replication

import "time"

// rounds times the sending of the log. A round is one datagram, which repeats the rounds just before it.
type rounds struct {
	// fresh is set when there is something that peers should have at once.
	fresh bool
	// starts holds where the log ended after each of the last fresh rounds, oldest first.
	starts [datagramRounds]int64
	// repeats counts the rounds still to send if nothing new comes.
	repeats int
	sentAt  time.Time
	// tickAt is when the newest tick of the last round began.
	tickAt time.Time

	streamAt, pulseAt, rosterAt time.Time
}

func (r *rounds) restart(index int64) {
	for i := range r.starts {
		r.starts[i] = index
	}
	r.repeats = 0
}

// nextAt is when the next datagram is due, if any is.
func (r *rounds) nextAt(spacing time.Duration) (time.Time, bool) {
	if r.fresh {
		return r.sentAt.Add(spacing), true
	}
	return r.sentAt.Add(max(repeatAfter, spacing)), r.repeats > 0
}

// nextStarts lists where the next round may start, best first. One with nothing new has just the last that had.
func (r *rounds) nextStarts() []int64 {
	if r.fresh {
		return r.starts[:]
	}
	return r.starts[datagramRounds-2 : datagramRounds-1]
}

// sent notes a round that reached up to end.
func (r *rounds) sent(end int64, now time.Time) {
	r.repeats--
	if r.fresh {
		r.repeats = datagramRounds - 1
		copy(r.starts[:], r.starts[1:])
		r.starts[datagramRounds-1] = end
	}
	r.fresh, r.sentAt = false, now
}
