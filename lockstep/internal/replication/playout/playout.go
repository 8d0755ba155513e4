// Package playout is a client's own clock: it says when to run each tick that has arrived.
// It absorbs jitter, and drift between the two machines.
package playout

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

// Buffer runs the nth tick since the last control at origin + n*period + offset, and bends
// offset toward the time by which nearly all ticks have arrived. The zero Buffer runs them as they come.
type Buffer struct {
	period time.Duration // 0 runs ticks as they come
	origin time.Time
	count  int64
	// transits are the latest arrival times, less origin + n*period.
	transits, sorted []time.Duration
	offset, target   time.Duration
	// least is the shortest recent transit, and usual the median.
	least, usual time.Duration
	late         int64
}

// Restart follows a control, or a new world. Above 1x nothing is buffered.
func (b *Buffer) Restart(hz int, speed float64) {
	b.period = clock.Period(hz, speed)
	b.count, b.transits = 0, b.transits[:0]
	if speed > 1 {
		b.period = 0
	}
}

// Flush runs ticks as they come, until the next Restart.
func (b *Buffer) Flush() { b.period = 0 }

// Arrived notes the next tick.
func (b *Buffer) Arrived(now time.Time) {
	if b.period == 0 {
		return
	}
	margin := min(b.period/4, maxMargin)
	if b.count == 0 {
		b.origin, b.offset, b.least = now, margin, 0
	}
	transit := now.Sub(b.origin) - time.Duration(b.count)*b.period
	if transit > b.offset+b.period {
		b.late++
	}
	window := min(max(int(jitterWindow/b.period), 8), maxSamples)
	b.transits = append(b.transits[max(len(b.transits)+1-window, 0):], transit)
	b.least = min(b.least, transit)
	if b.count%4 == 0 {
		b.sorted = append(b.sorted[:0], b.transits...)
		slices.Sort(b.sorted)
		allBut := func(share int) time.Duration { return b.sorted[len(b.sorted)-1-len(b.sorted)/share] }
		b.least, b.usual = b.sorted[0], b.sorted[len(b.sorted)/2]
		b.target = min(allBut(lateShare), allBut(usualShare)+stallTicks*b.period) + margin
	}
	bend := b.period / 20
	if (b.target - b.offset).Abs() > 2*b.period {
		bend = b.period / 4
	}
	b.offset += min(max(b.target-b.offset, -bend), bend)
	b.offset = min(max(b.offset, b.least), b.least+maxBuffer)
	b.count++
}

// DueAt is when to run the oldest of the ticks that are buffered.
// One from before the last control is overdue.
func (b *Buffer) DueAt(buffered int64) time.Time {
	n := b.count - buffered
	if b.period == 0 || n < 0 {
		return time.Time{}
	}
	return b.origin.Add(time.Duration(n)*b.period + b.offset)
}

// Wait is how long a tick usually waits here. It is not known until one has been buffered since the last Restart.
func (b *Buffer) Wait() (wait time.Duration, known bool) {
	return max(b.offset-b.usual, 0), b.count > 0
}

// Late counts the ticks that have arrived more than a tick after they were due.
func (b *Buffer) Late() int64 { return b.late }
