package window

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tickbase/tickbase/internal/record"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const (
	// bookmarkEvery is the work between two bookmarks, and so about what a step back costs.
	bookmarkEvery = 30 * time.Millisecond
	// workPerBookmark spaces them further in a world that is slow to copy.
	workPerBookmark  = 8
	maxBookmarks     = 256
	maxBookmarkBytes = 128 << 20
	// maxSnapshotSearch is further than any recorder spaces its snapshots.
	maxSnapshotSearch = 1 << 15
	// replayLeeway is by how much a recording's player loosens a tick's limits.
	replayLeeway = 4
)

// bookmarks are copies of a player at ticks that it has passed. A recording's own
// snapshots can be minutes apart, which would make every step back as slow as that.
type bookmarks struct {
	kept  []bookmark
	bytes int
	// work has been done since the last bookmark, which took cost to make.
	work, cost time.Duration
}

type bookmark struct {
	// place is the player without its world and state: where it is in the log.
	place        record.Player
	tick         int64
	state, world []byte
}

// consider is told of each tick that a player has run.
func (b *bookmarks) consider(p *record.Player, took time.Duration) {
	if b.work += took; b.work < max(bookmarkEvery, workPerBookmark*b.cost) {
		return
	}
	start := time.Now()
	mark := bookmark{place: *p, tick: p.State.Tick, state: p.State.Encode(), world: p.World.Snapshot()}
	mark.place.World, mark.place.State = nil, proto.State{}
	b.kept, b.bytes = append(b.kept, mark), b.bytes+len(mark.world)
	b.work, b.cost = 0, time.Since(start)

	distance := func(m bookmark) int64 { return max(m.tick-mark.tick, mark.tick-m.tick) }
	slices.SortFunc(b.kept, func(x, y bookmark) int { return cmp.Compare(distance(x), distance(y)) })
	for last := len(b.kept) - 1; last >= maxBookmarks || last > 0 && b.bytes > maxBookmarkBytes; last-- {
		b.bytes -= len(b.kept[last].world)
		b.kept = slices.Delete(b.kept, last, last+1)
	}
}

// jumpToward puts a player on the latest tick, up to the target, that takes no
// running: a snapshot, a bookmark, or where it is already unless it is spoilt.
func (b *bookmarks) jumpToward(ctx context.Context, file *record.File, p *record.Player, target int64, spoilt bool) error {
	var best *bookmark
	from := int64(-1)
	if !spoilt && p.State.Tick <= target {
		from = p.State.Tick
	}
	for i, mark := range b.kept {
		if from < mark.tick && mark.tick <= target {
			best, from = &b.kept[i], mark.tick
		}
	}
	snapshot := target
	for snapshot > from && snapshot > target-maxSnapshotSearch && !file.HasSnapshot(snapshot) {
		snapshot--
	}
	if snapshot == from && best == nil {
		return nil
	}
	var fresh *record.Player
	var err error
	if b.work = 0; snapshot > from {
		fresh, err = file.Seek(ctx, p.World.Game(), snapshot)
	} else {
		fresh, err = best.open(ctx, p.World.Game())
	}
	if err == nil {
		p.Close()
		*p = *fresh
	}
	return err
}

func (m *bookmark) open(ctx context.Context, game world.Game) (_ *record.Player, err error) {
	p := m.place
	if p.State, err = proto.DecodeState(m.state); err == nil {
		p.World, err = world.Restore(ctx, game, m.world, world.Options{Limits: world.Limits{}.Scaled(replayLeeway)})
	}
	return &p, err
}
