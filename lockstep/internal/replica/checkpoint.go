package replica

import (
	"context"
	"errors"
	"slices"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Checkpoint is a replica at one point of its log, as plain data: what a joiner gets, and what a save holds.
type Checkpoint struct {
	Game     world.Game
	State    proto.State
	Snapshot []byte
}

// Checkpoint copies the replica. State and world agree in it, even if the world was changed by hand.
func (r *Replica) Checkpoint() Checkpoint {
	state := CloneState(r.State)
	state.Hash = r.World.Hash()
	return Checkpoint{Game: r.World.Game(), State: state, Snapshot: r.World.Snapshot()}
}

// ErrOtherWorld is a checkpoint whose snapshot does not have its state's tick and hash.
var ErrOtherWorld = errors.New("a snapshot does not have its recorded hash")

// Restore returns a replica that shares nothing with the checkpoint. Close it when done.
func (c Checkpoint) Restore(ctx context.Context, limits world.Limits) (*Replica, error) {
	w, err := world.Restore(ctx, c.Game, c.Snapshot, world.Options{Limits: limits})
	if err != nil {
		return nil, err
	}
	if w.Tick() != c.State.Tick || w.Hash() != c.State.Hash {
		w.Close()
		return nil, ErrOtherWorld
	}
	return &Replica{World: w, State: CloneState(c.State)}, nil
}

// CloneState copies a state, with the lists that [proto.State.Apply] changes in place.
func CloneState(s proto.State) proto.State {
	s.Waiting = slices.Clone(s.Waiting)
	s.Seats = slices.Clone(s.Seats)
	for i := range s.Seats {
		s.Seats[i].Refusals = slices.Clone(s.Seats[i].Refusals)
	}
	return s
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
