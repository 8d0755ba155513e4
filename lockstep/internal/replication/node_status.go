package replication

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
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
		status.Buffered, status.LateTicks = f.inbox.Ticks(), f.playout.Late()
	}
}

func (l *local) progress(status *event.Status) {
	status.Tick, status.Hash = l.State.Tick, event.Hash(l.World.Hash())
	status.Time = clock.Seconds(l.State.Tick, l.World.Game().Hz)
}
