package replication

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// describe is the part of a status that both roles have.
func (l *local) describe(pulse proto.Pulse, peers []event.Peer, now time.Time) event.Status {
	status := event.Status{Phase: event.Playing, Player: l.player, Peers: peers}
	if peers == nil {
		status.Peers = []event.Peer{} // which JSON shows as a list
	}
	if l.done {
		status.Phase = event.Over
	}
	status.ActualSpeed, status.LimitedBy = pulse.ActualSpeed, pulse.LimitedBy
	if l.Replica == nil {
		return status
	}
	agreed := l.State.Clock
	status.Speed, status.Awaited, status.Failure = agreed.Speed, agreed.Awaited, agreed.Failure
	status.Succession, status.NoMajority = l.sworn.outlivesHost(), agreed.NoMajority
	for _, contact := range l.State.Succession.Successors {
		status.Successors = append(status.Successors, contact.Name)
	}
	status.Paused = l.State.Paused()
	if status.Paused {
		status.PausedBy = pausedBy(agreed)
		status.ActualSpeed, status.LimitedBy = 0, ""
	}
	status.Systems = l.costs.read(l.World, l.State.Tick, now)
	l.progress(&status)
	return status
}

func describePeers(roster []proto.Peer) []event.Peer {
	peers := make([]event.Peer, len(roster))
	for i, p := range roster {
		peers[i] = event.Peer(p)
	}
	return peers
}

// Progress updates just the part of a status that changes with every tick, which is far cheaper than [Node.Status].
func (n *Node) Progress(status *event.Status) {
	if n.local.Replica != nil {
		n.local.progress(status)
	}
	if f, following := n.role.(*follower); following {
		status.Buffered, status.LateTicks = f.inbox.ticks, f.playout.late
	}
}

func (l *local) progress(status *event.Status) {
	status.Tick, status.Hash = l.State.Tick, event.Hash(l.World.Hash())
	status.Time = clock.Seconds(l.State.Tick, l.World.Game().Hz)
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
