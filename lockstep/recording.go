package lockstep

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
)

// recording is a recorder: that of Options.Record, or that of a state folder.
type recording struct {
	*record.Recorder
	snapshotDue bool
	// saver is set for a state folder's.
	saver *saver
}

// recordings are a session's. They share each snapshot that falls due for both.
type recordings []*recording

func (all recordings) entry(applied replication.Applied) {
	for _, r := range all {
		r.snapshotDue = r.Entry(applied.Entry, applied.Index, applied.Tick)
	}
}

func (all recordings) worked(took time.Duration) {
	for _, r := range all {
		r.Worked(took)
	}
}

// restart goes on from a checkpoint that the log does not lead to. That is nil only if nothing records.
func (all recordings) restart(c *replica.Checkpoint, undone int64) {
	for _, r := range all {
		r.Rewind(*c, undone)
		r.snapshotDue = false
	}
}

// takeDueSnapshots skips a world that is not the one that the log leads to.
func (all recordings) takeDueSnapshots(of *replica.Replica) {
	var shared *replica.Checkpoint
	for _, r := range all {
		if !r.snapshotDue && !r.NeedsNewFile() || !of.InStep() {
			continue
		}
		if shared == nil {
			shared = new(of.Checkpoint())
		}
		r.Snapshot(*shared, true)
		r.snapshotDue = false
	}
}

// startRecording opens Options.Record.
func (s *Session) startRecording() error {
	recorder, err := record.NewRecorder(s.opts.Record, func(err error) {
		s.tell(event.Error{Message: fmt.Sprintf("the recording has stopped, and play goes on: %v", err)})
	})
	if err == nil {
		s.recordings = append(s.recordings, &recording{Recorder: recorder})
	}
	return err
}

// keepEnd copies the last world: for the recordings, so that their last tick can be read
// without the game, and for a Save that comes after an end that this peer did not ask for.
func (s *Session) keepEnd() {
	r := s.node.Replica()
	if r == nil || len(s.recordings) == 0 && s.closing.Load() {
		return
	}
	end, err := s.checkpoint()
	if r.InStep() {
		for _, recorder := range s.recordings {
			recorder.Snapshot(end, true)
		}
	}
	if !s.closing.Load() {
		s.end = &ending{checkpoint: end, err: err}
	}
}

// stopRecording also frees the state folder.
func (s *Session) stopRecording() {
	for _, r := range s.recordings {
		r.Close()
	}
	s.recordings = nil
	if s.folder != nil {
		s.folder.Close()
		s.folder = nil
	}
}
