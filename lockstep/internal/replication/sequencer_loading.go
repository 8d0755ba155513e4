package replication

import (
	"time"

	"github.com/tickbase/tickbase/proto"
)

// How a host sends its world to a peer.

// load is a snapshot on its way to a peer, or one that has arrived.
type load struct {
	pending bool
	since   time.Time
	took    time.Duration
	tick    int64
	bytes   int
}

func (s *sequencer) hasRoomToLoad() bool {
	loading := 0
	for _, p := range s.peers {
		if p.load.pending {
			loading += p.load.bytes
		}
	}
	return loading == 0 || loading+s.World.Size() <= maxLoadingBytes
}

func (s *sequencer) sendSnapshot(p *peer, now time.Time) {
	checkpoint := s.Checkpoint()
	p.link.Transfer(&Transfer{Head: proto.Transfer{Purpose: proto.Snapshot, State: checkpoint.State.Encode()}, World: checkpoint.Snapshot})
	p.load = load{pending: true, since: now, tick: s.State.Tick, bytes: checkpoint.Snapshot.Size()}
	p.cursor, p.progressAt = s.State.Index, now
	p.report.Received, p.report.Applied, p.report.Tick = p.cursor, p.cursor, s.State.Tick
}
