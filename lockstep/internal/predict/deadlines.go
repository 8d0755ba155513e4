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
	tick       int64
	at         time.Time
	period     time.Duration
	followedAt time.Time
}

func (d *deadlines) follow(o Outlook, now time.Time) {
	at := o.NextAt.Add(-o.Delay)
	if off := at.Sub(d.of(o.Tick + 1)); d.period == o.Period && off.Abs() <= maxBend {
		share := float64(now.Sub(d.followedAt)) / float64(settleWithin)
		at = d.of(o.Tick + 1).Add(time.Duration(min(max(share, 0), 1) * float64(off)))
	}
	*d = deadlines{tick: o.Tick + 1, at: at, period: o.Period, followedAt: now}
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
