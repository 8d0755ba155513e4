package replay

import (
	"time"

	"github.com/tickbase/tickbase/clock"
)

// The actual speed is measured over at least this much time, and this many ticks.
const (
	minMeteredTime  = time.Second
	minMeteredTicks = 10
)

// speedMeter measures how fast a replay really plays.
type speedMeter struct {
	since     time.Time
	sinceTick int64
	speed     float64
}

func (m *speedMeter) measure(tick int64, hz int, now time.Time) {
	elapsed := now.Sub(m.since)
	ticks := tick - m.sinceTick
	if elapsed >= minMeteredTime && ticks >= minMeteredTicks {
		*m = speedMeter{since: now, sinceTick: tick, speed: clock.Seconds(ticks, hz) / elapsed.Seconds()}
	}
}
