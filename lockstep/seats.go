package lockstep

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
)

// Kick drops a player or spectator and keeps its key out, also after a resume. Its inputs that
// wait for a tick are rejected. The name may be that of a player who has left. Only a host can.
func (s *Session) Kick(ctx context.Context, name string) error {
	defer s.lookout.hurry()() // its input may be what holds up the tick
	return s.callAsHost(ctx, func(now time.Time) error { return s.node.Kick(name, now) })
}

// Unkick lets a peer that was kicked join again, to the seat that it had. Only a host can.
func (s *Session) Unkick(ctx context.Context, name string) error {
	return s.callAsHost(ctx, func(now time.Time) error { return s.node.Unkick(name, now) })
}

// Seat gives a connected peer the seat of a player who has left, with all that it owns in the game.
// The game sees the peer leave any seat that it had, which then belongs to nobody. Only a host can.
func (s *Session) Seat(ctx context.Context, name string, player int) error {
	return s.callAsHost(ctx, func(now time.Time) error { return s.node.Seat(name, player, now) })
}

func (s *Session) callAsHost(ctx context.Context, work func(now time.Time) error) error {
	if !s.hosting.Load() {
		return replication.ErrNotHost
	}
	return s.call(ctx, work)
}
