package lockstep

// What only a host can do to its session.

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/world"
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

// Reload puts the running session under a changed .sql game, of the same name and rate and of no lower version.
// Other rules upgrade the world, as [world.World.Upgrade] describes. Other assets reach every peer too.
// Every peer keeps its seat and its inputs, and gets an [event.Reloaded]. After an error nothing has changed. Only a host can.
func (s *Session) Reload(ctx context.Context, game world.Game) error {
	game, err := game.ReadAssets() // here, where it holds up no tick
	if err != nil {
		return err
	}
	return s.callAsHost(ctx, func(time.Time) error { return s.node.Reload(ctx, game) })
}

func (s *Session) callAsHost(ctx context.Context, work func(now time.Time) error) error {
	if !s.hosting.Load() {
		return replication.ErrNotHost
	}
	return s.call(ctx, work)
}
