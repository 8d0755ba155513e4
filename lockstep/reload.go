package lockstep

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/world"
)

// Reload puts the running session under a changed .sql game, of the same name and rate and of no lower version.
// Other rules upgrade the world, as [world.World.Upgrade] describes. Other assets reach every peer too.
// Every peer keeps its seat and its inputs,
// and gets an [event.Reloaded]. After an error nothing has changed. Only a host can.
func (s *Session) Reload(ctx context.Context, game world.Game) error {
	game, err := game.ReadAssets() // here, where it holds up no tick
	if err != nil {
		return err
	}
	return s.callAsHost(ctx, func(time.Time) error { return s.node.Reload(ctx, game) })
}
