package record

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Mismatch is a tick that does not go here as it was recorded.
type Mismatch struct {
	Tick int64
	// Failure is set if the tick did not run at all.
	Failure error
}

func (m *Mismatch) Error() string {
	if m.Failure != nil {
		return fmt.Sprintf("%v: tick %d ran when it was recorded and fails here: %v", replication.ErrDesync, m.Tick, m.Failure)
	}
	return fmt.Sprintf("%v: tick %d gives another hash here than the recorded one", replication.ErrDesync, m.Tick)
}

func (m *Mismatch) Unwrap() error { return replication.ErrDesync }

// Player runs a recording forward, and checks every hash.
type Player struct {
	World *world.World
	State proto.State

	file    *File
	game    world.Game
	segment int
	log     logReader
	inputs  []world.Input
}

// Start returns a player at the first tick. Close its World when done.
func (f *File) Start(ctx context.Context, game world.Game) (*Player, error) {
	p := &Player{file: f, game: game}
	return p, p.load(ctx, 0)
}

// Seek returns a player at a tick, having run at most the ticks between two snapshots.
func (f *File) Seek(ctx context.Context, game world.Game, tick int64) (*Player, error) {
	p := &Player{file: f, game: game}
	if err := p.Seek(ctx, tick); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// End returns a player past the last entry, with any inputs that still wait for a tick.
func (f *File) End(ctx context.Context, game world.Game) (*Player, error) {
	p := &Player{file: f, game: game}
	err := p.load(ctx, len(f.segments)-1)
	for more := true; more && err == nil; {
		more, err = p.Next(ctx)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close frees the world.
func (p *Player) Close() {
	if p.World != nil {
		p.World.Close()
	}
}

// Seek moves to a tick, from a snapshot unless going on is quicker.
func (p *Player) Seek(ctx context.Context, tick int64) error {
	segment, err := p.file.segmentOf(tick)
	if err == nil && (p.World == nil || segment != p.segment || tick < p.State.Tick) {
		err = p.load(ctx, segment)
	}
	for more := true; err == nil && p.State.Tick < tick; more, err = p.Next(ctx) {
		if !more {
			return p.file.damaged(errLogMissing)
		}
	}
	return err
}

func (p *Player) load(ctx context.Context, index int) error {
	segment := p.file.segments[index]
	state, err := p.file.state(segment)
	if err != nil {
		return err
	}
	snapshot, err := p.file.snapshot(segment)
	if err != nil {
		return err
	}
	w, err := world.Restore(ctx, p.game, snapshot, world.Options{Limits: p.file.limits})
	if errors.Is(err, world.ErrDamaged) {
		return p.file.damaged(err)
	} else if err != nil {
		return err
	}
	if w.Hash() != state.Hash || w.Tick() != state.Tick {
		w.Close()
		return p.file.damaged(errors.New("a snapshot does not have its recorded hash"))
	}
	p.Close()
	p.World, p.State, p.segment, p.log = w, state, index, logReader{file: p.file, segment: segment, index: state.Index}
	return nil
}

// Next runs one tick, or skips a gap. It is false at the end.
// After a [Mismatch] of hashes it can go on, to show where the difference leads.
func (p *Player) Next(ctx context.Context) (bool, error) {
	for {
		entry, err := p.log.next()
		if err != nil {
			return false, err
		}
		if entry == nil {
			if p.State.Tick != p.log.segment.last {
				return false, p.file.damaged(errLogMissing)
			}
			if p.segment+1 == len(p.file.segments) {
				return false, nil
			}
			if !p.file.segments[p.segment+1].continues {
				return true, p.load(ctx, p.segment+1)
			}
			p.segment++
			p.log = logReader{file: p.file, segment: p.file.segments[p.segment], index: p.State.Index}
			continue
		}
		if tick, ok := entry.(*proto.Tick); ok {
			return true, p.run(ctx, tick)
		}
		if err := p.State.Apply(entry); err != nil {
			return false, p.file.damaged(err)
		}
	}
}

func (p *Player) run(ctx context.Context, tick *proto.Tick) error {
	p.inputs = replica.Inputs(p.inputs[:0], p.State.Waiting)
	if err := p.World.Step(ctx, p.inputs...); ctx.Err() != nil && err != nil || errors.Is(err, world.ErrLimit) {
		return err
	} else if err != nil {
		return &Mismatch{p.State.Tick + 1, err}
	}
	if err := p.State.Apply(tick); err != nil || p.World.Hash() == tick.Hash {
		return err
	}
	return &Mismatch{Tick: p.State.Tick}
}

// NextSnapshot returns the first recorded snapshot that the player's own log leads to; nil if there is none.
func (p *Player) NextSnapshot() (tick int64, snapshot []byte, err error) {
	if next := p.segment + 1; next < len(p.file.segments) && p.file.segments[next].continues {
		snapshot, err = p.file.snapshot(p.file.segments[next])
		return p.file.segments[next].first, snapshot, err
	}
	return 0, nil, nil
}
