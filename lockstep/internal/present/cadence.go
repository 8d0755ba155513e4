package present

import (
	"sync"
	"time"
)

// maxForesight is two frames at 60 Hz. A slower window is not worth more predicted ticks.
const maxForesight = 34 * time.Millisecond

// cadence tells when a window is likely to fetch its next picture. It is safe for concurrent use.
type cadence struct {
	mu       sync.Mutex
	framedAt time.Time
	// gaps are the last two between frames.
	gaps [2]time.Duration
}

func (c *cadence) frame(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.framedAt, c.gaps = now, [2]time.Duration{now.Sub(c.framedAt), c.gaps[0]}
}

// nextFrame is not before now. It goes by the shorter gap, since one frame that was late says little of the next.
func (c *cadence) nextFrame(now time.Time) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return now.Add(max(min(c.gaps[0], c.gaps[1], maxForesight)-now.Sub(c.framedAt), 0))
}
