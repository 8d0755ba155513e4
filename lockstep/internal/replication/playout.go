package replication

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/clock"
)

const (
	// The buffer covers all but the worst 1/lateShare of the arrivals within jitterWindow.
	jitterWindow = 3 * time.Second
	lateShare    = 32
	// One stall says little of the next, so it adds at most stallTicks to what covers all but 1/usualShare.
	stallTicks = 2
	usualShare = 8
	maxSamples = 256
	maxBuffer  = 150 * time.Millisecond
	maxMargin  = 4 * time.Millisecond
)

// playout is a client's own clock. It runs the nth tick since the last control at
// origin + n*period + offset, and bends offset toward the time by which nearly all
// ticks have arrived. That absorbs jitter, and drift between the two machines.
type playout struct {
	period time.Duration // 0 runs ticks as they come
	origin time.Time
	count  int64
	// transits are the latest arrival times, less origin + n*period.
	transits, sorted []time.Duration
	offset, target   time.Duration
	// least is the shortest recent transit, and usual the median.
	least, usual time.Duration
	// late counts the ticks that arrived more than a tick after they were due.
	late int64
}

func (p *playout) restart(hz int, speed float64) {
	p.period = clock.Period(hz, speed)
	p.count, p.transits = 0, p.transits[:0]
	if speed > 1 {
		p.period = 0
	}
}

func (p *playout) arrived(now time.Time) {
	if p.period == 0 {
		return
	}
	margin := min(p.period/4, maxMargin)
	if p.count == 0 {
		p.origin, p.offset, p.least = now, margin, 0
	}
	transit := now.Sub(p.origin) - time.Duration(p.count)*p.period
	if transit > p.offset+p.period {
		p.late++
	}
	window := min(max(int(jitterWindow/p.period), 8), maxSamples)
	p.transits = append(p.transits[max(len(p.transits)+1-window, 0):], transit)
	p.least = min(p.least, transit)
	if p.count%4 == 0 {
		p.sorted = append(p.sorted[:0], p.transits...)
		slices.Sort(p.sorted)
		allBut := func(share int) time.Duration { return p.sorted[len(p.sorted)-1-len(p.sorted)/share] }
		p.least, p.usual = p.sorted[0], p.sorted[len(p.sorted)/2]
		p.target = min(allBut(lateShare), allBut(usualShare)+stallTicks*p.period) + margin
	}
	bend := p.period / 20
	if (p.target - p.offset).Abs() > 2*p.period {
		bend = p.period / 4
	}
	p.offset += min(max(p.target-p.offset, -bend), bend)
	p.offset = min(max(p.offset, p.least), p.least+maxBuffer)
	p.count++
}

// dueAt is when to run the oldest of the ticks that are buffered.
// One from before the last control is overdue.
func (p *playout) dueAt(buffered int64) time.Time {
	n := p.count - buffered
	if p.period == 0 || n < 0 {
		return time.Time{}
	}
	return p.origin.Add(time.Duration(n)*p.period + p.offset)
}

// workMeter is the recent mean time of a tick, with all that goes with it.
type workMeter struct {
	busy  time.Duration
	ticks float64
}

func (m *workMeter) add(took time.Duration) {
	const horizon, maxTicks = 200 * time.Millisecond, 256
	m.busy, m.ticks = m.busy+min(took, ownStall), m.ticks+1
	for m.busy > horizon || m.ticks > maxTicks {
		m.busy, m.ticks = m.busy/2, m.ticks/2
	}
}

func (m *workMeter) mean() time.Duration {
	if m.ticks == 0 {
		return 0
	}
	return time.Duration(float64(m.busy) / m.ticks)
}
