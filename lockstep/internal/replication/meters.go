package replication

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// What a node measures: a link, the speed of the clock, and the time of systems and of ticks.

// lossMeter follows a link's route, its round trip and its recent loss.
type lossMeter struct {
	relayed    bool
	roundTrip  time.Duration
	share      float64
	sent, lost uint64
	// lostAt is when the count of lost packets last changed, to lostInAll.
	lostAt    time.Time
	lostInAll uint64
}

func (m *lossMeter) update(stats LinkStats, now time.Time) {
	const packetsPerSample = 200
	if stats.PacketsLost != m.lostInAll {
		m.lostAt, m.lostInAll = now, stats.PacketsLost
	}
	m.relayed, m.roundTrip = stats.Relayed, stats.RoundTrip
	sent, lost := float64(stats.PacketsSent-m.sent), max(float64(stats.PacketsLost)-float64(m.lost), 0)
	if sent >= packetsPerSample {
		m.share, m.sent, m.lost = (m.share+min(lost/sent, 1))/2, stats.PacketsSent, stats.PacketsLost
	} else if m.sent == 0 && sent > 0 {
		m.share = min(lost/sent, 1)
	}
}

// speedMeter measures the actual speed over about a second.
type speedMeter struct {
	samples []speedSample
}

type speedSample struct {
	tick  int64
	ranAt time.Time
}

func (m *speedMeter) note(tick int64, ranAt time.Time) {
	if n := len(m.samples); n == 0 || m.samples[n-1].tick != tick {
		m.samples = append(m.samples, speedSample{tick, ranAt})
	}
	for len(m.samples) > 2 && ranAt.Sub(m.samples[1].ranAt) >= time.Second {
		m.samples = m.samples[1:]
	}
}

// read assumes the asked speed until there is something to measure.
func (m *speedMeter) read(hz int, asked float64) float64 {
	if len(m.samples) < 2 {
		return asked
	}
	first, last := m.samples[0], m.samples[len(m.samples)-1]
	return min(clock.Seconds(last.tick-first.tick, hz)/last.ranAt.Sub(first.ranAt).Seconds(), asked)
}

// costMeter turns the world's running totals into recent means.
type costMeter struct {
	of     *world.World
	at     time.Time
	tick   int64
	totals []time.Duration
	means  []event.Cost
}

func (m *costMeter) read(w *world.World, tick int64, now time.Time) []event.Cost {
	const every = 500 * time.Millisecond
	if m.of == w && (now.Sub(m.at) < every || tick == m.tick) {
		return m.means
	}
	totals := w.Costs().Systems
	if m.of == w {
		m.means = make([]event.Cost, len(totals))
		for i, system := range w.Game().Systems {
			m.means[i] = event.Cost{Name: system.Name(), Time: (totals[i] - m.totals[i]) / time.Duration(tick-m.tick)}
		}
	}
	m.of, m.totals = w, totals
	m.at, m.tick = now, tick
	return m.means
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
