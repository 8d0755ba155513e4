// Package replica is one copy of a session: the world, the state of the log, and
// the one function that applies an entry to both. A host, a client and a replay
// each have one, so they cannot come to read the log in different ways.
package replica

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Replica is a world and the state of the log that built it. One goroutine at a time may use it.
type Replica struct {
	World *world.World
	State proto.State

	inputs []world.Input // reused from tick to tick
}

// New starts a log on a world, which the replica then owns.
func New(w *world.World) *Replica {
	return &Replica{World: w, State: proto.State{Tick: w.Tick(), Hash: w.Hash()}}
}

// Close frees the world.
func (r *Replica) Close() { r.World.Close() }

// Authority says whose word counts on the hash of a tick.
type Authority bool

const (
	// Verify holds the world to the hash in the entry, as a client and a replay do.
	Verify Authority = false
	// Decide writes the world's hash into the entry, as the host does.
	Decide Authority = true
)

// Apply follows one entry. For a tick, it first runs the world with the waiting inputs.
//
// After an error the replica is unchanged, but for a [*Mismatch] without a
// Failure: that tick has run and counts as applied.
//
// Whoever decides has changed the game or made the upgraded world itself. Anyone else
// cannot follow an upgrade, and must go on from the snapshot after it.
func (r *Replica) Apply(ctx context.Context, entry proto.Entry, authority Authority) error {
	switch e := entry.(type) {
	case *proto.Tick:
		return r.runTick(ctx, e, authority)
	case *proto.Reload:
		if authority == Verify {
			if err := r.reload(e); err != nil {
				return err
			}
		}
	case *proto.Upgrade:
		if authority == Verify {
			return errors.New("an upgrade without its snapshot")
		}
	}
	return r.State.Apply(entry)
}

func (r *Replica) reload(e *proto.Reload) error {
	current := r.World.Game()
	offer := &proto.Offer{Name: current.Name, Identity: current.Identity(), File: e.File, Source: e.Source}
	game, err := gamelookup.Follow(current, offer, nil)
	if err != nil {
		return err
	}
	game.Assets = current.Assets   // other assets come only with a snapshot
	_, err = r.World.SetGame(game) // its warnings are for the host
	return err
}

func (r *Replica) runTick(ctx context.Context, tick *proto.Tick, authority Authority) error {
	if err := r.World.Step(ctx, r.Inputs()...); err != nil {
		// A limit or a cancelled context tells of this machine, and nothing of the game.
		if authority == Decide || errors.Is(err, world.ErrLimit) || ctx.Err() != nil {
			return err
		}
		return &Mismatch{Tick: r.State.Tick + 1, Failure: err}
	}
	if authority == Decide {
		tick.Hash = r.World.Hash()
	}
	if err := r.State.Apply(tick); err != nil {
		return err
	}
	if !r.InStep() {
		return &Mismatch{Tick: r.State.Tick}
	}
	return nil
}

// InStep reports whether the world is the one that the log leads to.
func (r *Replica) InStep() bool { return r.World.Hash() == r.State.Hash }

// ErrDesync is a game that does not give the same result everywhere.
var ErrDesync = errors.New("not deterministic")

// Mismatch is a tick that does not go here as the log says. It wraps [ErrDesync].
type Mismatch struct {
	Tick int64
	// Failure is set if the tick did not run at all.
	Failure error
}

func (m *Mismatch) Error() string {
	if m.Failure != nil {
		return fmt.Sprintf("%v: tick %d ran when it was recorded and fails here: %v", ErrDesync, m.Tick, m.Failure)
	}
	return fmt.Sprintf("%v: tick %d gives another hash here than the recorded one", ErrDesync, m.Tick)
}

func (m *Mismatch) Unwrap() error { return ErrDesync }
