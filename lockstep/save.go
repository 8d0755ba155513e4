package lockstep

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
)

// Save writes the session as it is to a new file, for Options.Resume, and returns its tick.
func (s *Session) Save(ctx context.Context, path string) (tick int64, err error) {
	var saved replica.Checkpoint
	err = s.call(ctx, func(time.Time) error {
		saved = s.node.Replica().Checkpoint()
		return nil
	})
	if err != nil {
		return 0, err
	}
	return saved.State.Tick, record.Save(path, saved, nil)
}
