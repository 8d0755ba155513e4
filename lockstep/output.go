package lockstep

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// collect passes the node's output on, to the user and the recorders. It reports whether a tick has run.
// Now is the time that the node was given.
func (s *Session) collect(now time.Time) (ticked bool) {
	inaugurated := false
	for _, output := range s.node.Drain() {
		switch o := output.(type) {
		case replication.Told:
			s.emit(o.Event)
		case replication.Desync:
			s.tally.Desyncs++
			s.unpublished = append(s.unpublished, queuedEvent{inquiry: &inquiry{Desync: o, limits: s.opts.Limits, dir: s.opts.DumpDir}})
		case replication.Applied:
			if _, isTick := o.Entry.(*proto.Tick); isTick {
				ticked, s.ranAt = true, now
			}
			s.tally.count(o.Entry)
			s.recordings.entry(o)
		case replication.ReplicaChanged:
			s.ranAt = now
			s.pointer.worldReplaced()
			s.recordings.restart(o.Checkpoint, o.Undone)
		case replication.RoleChanged:
			s.changeRole(o.Hosting)
		case replication.Inaugurated:
			inaugurated = true
			s.inaugurate(o)
		case replication.HandedOver:
			if s.handedOver != nil {
				s.publish(now) // so that the caller sees the new role
				s.handedOver <- o.Err
				s.handedOver = nil
			}
		}
	}
	if ticked {
		s.tickTook = time.Since(now)
		s.tally.ticked(s.tickTook)
		s.recordings.worked(s.tickTook)
	}
	s.recordings.takeDueSnapshots(s.node.Replica())
	if inaugurated && s.autosaveAsHost != "" {
		s.startAutosave() // only now is the replica where the output has got to
	}
	return ticked
}

func (s *Session) emit(e event.Event) { s.unpublished = append(s.unpublished, queuedEvent{event: e}) }

func (s *Session) notice(format string, args ...any) {
	s.emit(event.Notice{Message: fmt.Sprintf(format, args...)})
}

// emitPrints is for lines that the node does not see.
func (s *Session) emitPrints(lines []world.Printed) {
	if !s.opts.Debug {
		return
	}
	for _, line := range lines {
		s.emit(event.Print(line))
	}
}

// tell is emit for any goroutine. It does not wait for the status.
func (s *Session) tell(e event.Event) { s.events.push(queuedEvent{event: e}) }
