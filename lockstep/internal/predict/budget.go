package predict

import (
	"slices"
	"time"
)

const (
	// maxReach is a second at the highest rate.
	maxReach = 1000
	// A picture may take pictureTime, which is half of a frame at 60 Hz. Its ticks get leastTickTime, however long it takes to draw.
	pictureTime   = 8 * time.Millisecond
	leastTickTime = 2 * time.Millisecond
	// The cost of a tick is the median of the last costSamples, so that one stall changes nothing.
	costSamples = 9
	// After a cut, the reach stays for restAfterCut, and for at least restShare times what the last try took.
	restAfterCut = time.Second
	restShare    = 32
	// It then grows by a tick in every growEvery, while that fits in growWithin of the time.
	growEvery  = 4
	growWithin = 0.8
)

// budget keeps the reach within what this machine can run for each picture.
type budget struct {
	// limit counts once the reach has been cut.
	limit  int64
	isCut  bool
	growAt time.Time
	costs  [costSamples]time.Duration
	next   int
}

func (b *budget) reach() int64 {
	if b.isCut {
		return b.limit
	}
	return maxReach
}

func (b *budget) learn(o Outcome, period time.Duration, now time.Time) {
	cost := o.RealTick // which is no less than a predicted one would take
	if o.Reach > 0 {
		cost = (o.Took - o.Drawing) / time.Duration(o.Reach)
	}
	b.costs[b.next] = cost
	b.next = (b.next + 1) % costSamples

	affordable := b.affordable(o.Drawing, period)
	if o.Failed {
		affordable = min(affordable, float64(o.Reach))
	}
	switch reach := float64(b.reach()); {
	case affordable < reach:
		b.limit, b.isCut = int64(affordable), true
		b.growAt = now.Add(max(restAfterCut, restShare*o.Took))
	case reach < maxReach && !now.Before(b.growAt) && reach+1 <= growWithin*affordable:
		b.limit++
		b.growAt = now.Add(growEvery * period)
	}
}

// affordable is the number of ticks that fit in a picture's time, less the share of that which real ticks need.
func (b *budget) affordable(drawing, period time.Duration) float64 {
	sorted := b.costs
	slices.Sort(sorted[:])
	cost := float64(max(sorted[costSamples/2], 1))
	spare := max(1-cost/float64(period), 0)
	return spare * float64(max(pictureTime-drawing, leastTickTime)) / cost
}
