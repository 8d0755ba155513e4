package lockstep

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
)

// collect passes the node's output on, to the user and the recorder. It reports whether a tick has run.
func (s *Session) collect(now time.Time) (ticked bool) {
	snapshotDue := false
	for _, output := range s.node.Drain() {
		switch o := output.(type) {
		case replication.Told:
			s.emit(o.Event)
		case replication.Desync:
			s.unpublished = append(s.unpublished, queuedEvent{inquiry: &inquiry{Desync: o, limits: s.opts.Limits, dir: s.opts.DumpDir}})
		case replication.Applied:
			if _, isTick := o.Entry.(*proto.Tick); isTick {
				ticked, s.ranAt = true, now
			}
			snapshotDue = s.recorder != nil && s.recorder.Entry(o.Entry, o.Index, o.Tick)
		case replication.ReplicaChanged:
			s.ranAt = now
			s.pointer.worldReplaced()
			if s.recorder != nil {
				s.recorder.Snapshot(*o.Checkpoint, false)
				snapshotDue = false
			}
		}
	}
	if snapshotDue {
		s.recordSnapshot()
	}
	return ticked
}

func (s *Session) emit(e event.Event) { s.unpublished = append(s.unpublished, queuedEvent{event: e}) }

// recordSnapshot skips a world that is not the one that the log leads to.
func (s *Session) recordSnapshot() {
	if r := s.node.Replica(); s.recorder != nil && r != nil && r.InStep() {
		s.recorder.Snapshot(r.Checkpoint(), true)
	}
}
