package replication

import (
	"slices"
	"time"
)

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

// due reports whether a timer has run out, and then starts it again.
func due(timer *time.Time, every time.Duration, now time.Time) bool {
	if now.Before(*timer) {
		return false
	}
	*timer = now.Add(every)
	return true
}
