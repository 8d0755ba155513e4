package lockstep

import (
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
)

// sink takes what the machine has to tell, on the loop's goroutine.
type sink struct{ s *Session }

func (k sink) Emit(e event.Event) { k.s.fresh = append(k.s.fresh, queuedEvent{event: e}) }

func (k sink) Investigate(c replication.Case) {
	inquiry := &inquiry{c, k.s.machine.Local().World.Game(), k.s.opts.Limits, k.s.opts.DumpDir, k.s.sequencer != nil}
	k.s.fresh = append(k.s.fresh, queuedEvent{inquiry: inquiry})
}

func (k sink) Applied(entry proto.Entry) {
	if r := k.s.recorder; r != nil && r.Entry(entry, &k.s.machine.Local().State) {
		k.s.recordSnapshot()
	}
}

func (k sink) Loaded() {
	if r := k.s.recorder; r != nil {
		r.Snapshot(k.s.checkpoint(), false)
	}
}

// recordSnapshot skips a world that is not the one that the log leads to.
func (s *Session) recordSnapshot() {
	if local := s.machine.Local(); s.recorder != nil && local.World.Hash() == local.State.Hash {
		s.recorder.Snapshot(s.checkpoint(), true)
	}
}

func (s *Session) checkpoint() record.Checkpoint {
	local := s.machine.Local()
	state, snapshot := local.Checkpoint()
	return record.Checkpoint{Game: local.World.Game(), Tick: local.State.Tick, State: state, World: snapshot}
}
