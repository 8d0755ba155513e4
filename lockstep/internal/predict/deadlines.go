package predict

import "time"

const (
	// settleWithin is how long the deadlines take to follow most of a change in the link.
	settleWithin = 250 * time.Millisecond
	// After a change of more than maxBend they start anew.
	maxBend = 200 * time.Millisecond
)

// deadlines follow an outlook's smoothly, since any unevenness in them would show in all that moves.
type deadlines struct {
	// at is the deadline of tick.
	tick   int64
	at     time.Time
	period time.Duration
	// passed is the last tick whose deadline had passed at bentAt.
	passed int64
	bentAt time.Time
}

// follow returns the last tick whose deadline has passed. It bends the deadlines only as one passes,
// or whoever waits for the next might find it a little later each time.
func (d *deadlines) follow(o Outlook, now time.Time) int64 {
	wanted := o.NextAt.Add(-o.Delay)
	off := wanted.Sub(d.of(o.Tick + 1))
	if d.period != o.Period || off.Abs() > maxBend {
		*d = deadlines{tick: o.Tick + 1, at: wanted, period: o.Period, bentAt: now}
		d.passed = d.passedAt(now)
	} else if passed := d.passedAt(now); passed > d.passed {
		share := min(float64(now.Sub(d.bentAt))/float64(settleWithin), 1)
		d.at = d.at.Add(time.Duration(share * float64(off)))
		d.passed, d.bentAt = passed, now
	}
	return d.passed
}

func (d *deadlines) of(tick int64) time.Time { return d.at.Add(time.Duration(tick-d.tick) * d.period) }

// passedAt is the last tick whose deadline is not after a time. An input sent then goes into the one that follows.
func (d *deadlines) passedAt(t time.Time) int64 {
	tick := d.tick + int64(t.Sub(d.at)/d.period)
	if d.of(tick).After(t) { // the division rounds toward zero
		tick--
	}
	return tick
}
