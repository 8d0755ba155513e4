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
	// After a cut, the reach stays for firstRest, and for at least restShare times what the last try took.
	firstRest = time.Second
	restShare = 32
	// Each cut shows as a hitch. So one that undoes a growth within longestRest makes the rest restGrowth times as long, up to that.
	restGrowth  = 4
	longestRest = 30 * time.Second
	// It then grows by a tick in every growEvery, while that fits in growWithin of the time.
	growEvery  = 4
	growWithin = 0.8
)

// budget keeps the reach within what this machine can run for each picture.
type budget struct {
	// limit counts once the reach has been cut.
	limit int64
	isCut bool
	rest  time.Duration
	// growAt is when it may next grow, and grewAt when it last did, if that was since the last cut.
	growAt, grewAt time.Time
	costs          [costSamples]time.Duration
	next           int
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
	if o.Dearest > pictureTime { // no shorter reach would make room for that tick
		cost = o.Dearest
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
		if b.limit < o.Reach || o.Failed {
			b.restAfterCut(o.Took, now)
		}
	case reach < maxReach && !now.Before(b.growAt) && reach+1 <= growWithin*affordable:
		b.limit++
		b.growAt = now.Add(growEvery * period)
		if o.Reach == b.limit-1 { // the picture grows with it
			b.grewAt = now
		}
	}
}

func (b *budget) restAfterCut(took time.Duration, now time.Time) {
	switch {
	case b.grewAt.IsZero(): // it is the first cut, or deepens the last
	case now.Sub(b.grewAt) < longestRest:
		b.rest *= restGrowth
	default:
		b.rest = firstRest
	}
	b.rest = min(max(b.rest, firstRest), longestRest)
	b.growAt, b.grewAt = now.Add(max(b.rest, restShare*took)), time.Time{}
}

// affordable is the number of ticks that fit in a picture's time, less the share of that which real ticks need.
func (b *budget) affordable(drawing, period time.Duration) float64 {
	sorted := b.costs
	slices.Sort(sorted[:])
	cost := float64(max(sorted[costSamples/2], 1))
	spare := max(1-cost/float64(period), 0)
	return spare * float64(max(pictureTime-drawing, leastTickTime)) / cost
}
