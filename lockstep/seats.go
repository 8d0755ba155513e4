package lockstep

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
)

// Kick drops a player or spectator and keeps its key out. Only a host can.
func (s *Session) Kick(ctx context.Context, name string) error {
	if !s.hosting {
		return replication.ErrNotHost
	}
	return s.call(ctx, func(now time.Time) error { return s.node.Kick(name, now) })
}
