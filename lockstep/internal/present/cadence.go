package present

import (
	"sync"
	"time"
)

const (
	// maxForesight is two frames at 60 Hz. A slower window is not worth more predicted ticks.
	maxForesight = 34 * time.Millisecond
	// stoppedAfter is longer than any gap between the frames of a window that shows.
	stoppedAfter = time.Second
)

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

// hasStopped reports whether nobody has asked for a frame of late, as when a window is minimised.
func (c *cadence) hasStopped(now time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return now.Sub(c.framedAt) > stoppedAfter
}
