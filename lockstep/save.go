package lockstep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
)

// Save writes the session as it is to a new file, for Options.Resume, and returns its tick.
// A client whose world is not the host's refuses, with [ErrDesync].
//
// If the session has ended by itself, Save writes its last world. If [Session.Close] ended it, the error is [ErrEnded].
func (s *Session) Save(ctx context.Context, path string) (tick int64, err error) {
	var saved replica.Checkpoint
	err = s.call(ctx, func(time.Time) (err error) {
		saved, err = s.checkpoint()
		return err
	})
	if errors.Is(err, ErrEnded) && s.end != nil {
		saved, err = s.end.checkpoint, s.end.err
	}
	if err != nil {
		return 0, err
	}
	return saved.State.Tick, record.Save(path, saved, nil)
}

// ending is the last world of a session, or why there is none to save.
type ending struct {
	checkpoint replica.Checkpoint
	err        error
}

// checkpoint copies a world that is fit to save. The host's always is, since it decides.
func (s *Session) checkpoint() (replica.Checkpoint, error) {
	r := s.node.Replica()
	if !s.hosting.Load() && !r.InStep() {
		const text = "cannot save: %w: on tick %d this peer's world is not the host's; save once it is back in step, or on another peer"
		return replica.Checkpoint{}, fmt.Errorf(text, ErrDesync, r.State.Tick)
	}
	return r.Checkpoint(), nil
}
