package replica

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Checkpoint is a replica at one point of its log, as plain data: what a joiner gets, and what a save holds.
type Checkpoint struct {
	Game     world.Game
	State    proto.State
	Snapshot *snapshot.Snapshot
}

// Checkpoint copies the replica. State and world agree in it, even if the world was changed by hand.
func (r *Replica) Checkpoint() Checkpoint {
	state := CloneState(r.State)
	state.Hash = r.World.Hash()
	return Checkpoint{Game: r.World.Game(), State: state, Snapshot: snapshot.Of(r.World)}
}

// ErrOtherWorld is a checkpoint whose snapshot does not have its state's tick and hash.
var ErrOtherWorld = errors.New("a snapshot does not have its recorded hash")

// ErrLongCheck is a snapshot whose check takes more work than its size and the limits of a tick allow for.
var ErrLongCheck = errors.New("checking a snapshot")

// Restore returns a replica whose changes do not reach the checkpoint. Close it when done.
func (c Checkpoint) Restore(ctx context.Context, limits world.Limits) (*Replica, error) {
	w, err := c.Snapshot.Restore(ctx, c.Game, limits)
	if errors.Is(err, world.ErrRunaway) {
		return nil, fmt.Errorf("%w: %w", ErrLongCheck, err)
	} else if err != nil {
		return nil, err
	}
	if w.Tick() != c.State.Tick || w.Hash() != c.State.Hash {
		w.Close()
		return nil, ErrOtherWorld
	}
	return &Replica{World: w, State: CloneState(c.State)}, nil
}

// Loose returns the limits for running what a host has already run. Only the
// host judges a tick, since steps and pages differ on a restored world.
func Loose(limits world.Limits) world.Limits {
	const leeway = 4
	limits = limits.WithDefaults()
	limits.TickSteps *= leeway
	limits.TickTime *= leeway
	limits.WorldBytes *= leeway
	return limits
}
