package record

import (
	"context"
	"errors"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Player runs a recording forward on a replica, and checks every hash. Close it when done.
type Player struct {
	*replica.Replica

	file *File
	log  logReader
}

// Start returns a player at the first tick.
func (f *File) Start(ctx context.Context, game world.Game) (*Player, error) {
	return f.playFrom(ctx, game, 0)
}

// Seek returns a player at a tick, having run at most the ticks between two snapshots.
func (f *File) Seek(ctx context.Context, game world.Game, tick int64) (*Player, error) {
	segment, err := f.segmentOf(tick)
	if err != nil {
		return nil, err
	}
	p, err := f.playFrom(ctx, game, segment)
	for errors.Is(err, errNoWorld) { // only a segment that continues another can lack its world
		segment--
		p, err = f.playFrom(ctx, game, segment)
	}
	if err != nil {
		return nil, err
	}
	for p.State.Tick < tick {
		more, err := p.Next(ctx)
		if err == nil && !more {
			err = f.explain(errLogMissing)
		}
		if err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

// playFrom returns a player at the snapshot of a segment. The game may be that of another.
func (f *File) playFrom(ctx context.Context, game world.Game, segment int) (*Player, error) {
	game, err := f.gameOf(segment, game)
	if err != nil {
		return nil, err
	}
	return f.playAs(ctx, game, segment)
}

func (f *File) playAs(ctx context.Context, game world.Game, segment int) (*Player, error) {
	if !(leg{file: f, index: segment}).hasGame() {
		return nil, f.explain(errGameDamaged)
	}
	stored, err := f.snapshot(f.segments[segment])
	if err != nil {
		return nil, err
	}
	state, err := f.state(f.segments[segment])
	if err != nil {
		return nil, err
	}
	r, err := replica.Checkpoint{Game: game, State: state, Snapshot: stored}.Restore(ctx, f.limits)
	if errors.Is(err, world.ErrDamaged) || errors.Is(err, replica.ErrOtherWorld) {
		return nil, f.explain(err)
	} else if err != nil {
		return nil, err
	}
	return &Player{Replica: r, file: f, log: f.readLog(segment, state.Index)}, nil
}

// Next runs one tick, or skips a gap. It is false at the end.
// After a [replica.Mismatch] of hashes it can go on, to show where the difference leads.
func (p *Player) Next(ctx context.Context) (bool, error) {
	for {
		entry, err := p.log.next()
		if err != nil {
			return false, err
		}
		if entry == nil && p.continueLog() {
			continue
		}
		if entry == nil {
			return p.skipGap(ctx)
		}
		err = p.Apply(ctx, entry, replica.Verify)
		if _, isTick := entry.(*proto.Tick); isTick {
			return true, err
		}
		if _, isReload := entry.(*proto.Reload); isReload && err == nil && p.file.insistsFor(p.file.segments[p.log.segment]) {
			_, err = p.World.SetGame(*p.file.insisted)
		}
		if err != nil {
			return false, p.file.explain(err)
		}
	}
}

// continueLog moves from a whole segment to the next, if the log leads there.
func (p *Player) continueLog() bool {
	segments, next := p.file.segments, p.log.segment+1
	if !p.atSegmentEnd() || next == len(segments) || !segments[next].continues {
		return false
	}
	p.log = p.file.readLog(next, p.State.Index)
	return true
}

func (p *Player) atSegmentEnd() bool { return p.State.Tick == p.file.segments[p.log.segment].last }

// skipGap loads the next segment's snapshot. It is false if there is none.
func (p *Player) skipGap(ctx context.Context) (bool, error) {
	next := p.log.segment + 1
	if !p.atSegmentEnd() {
		return false, p.file.explain(errLogMissing)
	}
	if next == len(p.file.segments) {
		return false, nil
	}
	afterGap, err := p.file.playFrom(ctx, p.World.Game(), next)
	if err == nil {
		p.Close()
		*p = *afterGap
	}
	return true, err
}

// NextSnapshot returns the first recorded snapshot that the player's own log leads to; nil if there is none.
func (p *Player) NextSnapshot() (tick int64, stored *snapshot.Snapshot, err error) {
	for _, s := range p.file.segments[p.log.segment+1:] {
		if !s.continues {
			break
		}
		stored, err = p.file.snapshot(s)
		if !errors.Is(err, errNoWorld) {
			return s.first, stored, err
		}
	}
	return 0, nil, nil
}
