package present

import (
	"sync"
	"time"
)

// cadence tells when a window is likely to fetch the picture that it has asked for. It is safe for concurrent use.
type cadence struct {
	mu       sync.Mutex
	framedAt time.Time
	gap      time.Duration
	fetchAt  time.Time
}

// frame goes by the shorter of the last two gaps, since a picture that is late costs more than one that is early.
func (c *cadence) frame(asks bool, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	gap := min(now.Sub(c.framedAt), maxDt)
	if asks {
		c.fetchAt = now.Add(min(gap, c.gap))
	}
	c.framedAt, c.gap = now, gap
}

func (c *cadence) nextFetch() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.fetchAt
}
