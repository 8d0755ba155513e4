package replication

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func (r *Replica) status(now time.Time, pulse proto.Pulse, peers []proto.Peer) event.Status {
	s := &r.State
	status := event.Status{
		Paused: s.Paused(), Speed: s.Clock.Speed,
		Peers: make([]event.Peer, len(peers)), Phase: event.Playing, Player: r.Player, Awaited: s.Clock.Awaited, Failure: s.Clock.Failure,
	}
	if status.Paused {
		status.PausedBy = s.Clock.PausedBy
	} else {
		status.ActualSpeed, status.LimitedBy = pulse.ActualSpeed, pulse.LimitedBy
	}
	for i, p := range peers {
		status.Peers[i] = event.Peer(p)
	}
	if r.World != nil {
		r.Progress(&status)
		status.Systems = r.costs.read(r.World, s.Tick, now)
	}
	if r.Done {
		status.Phase = event.Over
	}
	return status
}

// Progress updates the part of a status that changes with every tick.
func (r *Replica) Progress(status *event.Status) {
	status.Tick, status.Hash, status.Time = r.State.Tick, event.Hash(r.World.Hash()), clock.Seconds(r.State.Tick, r.World.Game().Hz)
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
	m.of, m.at, m.tick, m.totals = w, now, tick, totals
	return m.means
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

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

// due reports whether a timer has run out, and then starts it again.
func due(timer *time.Time, every time.Duration, now time.Time) bool {
	if now.Before(*timer) {
		return false
	}
	*timer = now.Add(every)
	return true
}
