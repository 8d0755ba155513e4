package window

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/record"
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
)

// bookmarks are copies of a player at ticks that it has passed. A recording's own
// snapshots can be minutes apart, which would make every step back as slow as that.
type bookmarks struct {
	kept  []record.Bookmark
	bytes int
	// work has been done since the last bookmark, which took cost to make.
	work, cost time.Duration
}

// consider is told of each tick that a player has run.
func (b *bookmarks) consider(p *record.Player, took time.Duration) {
	if b.work += took; b.work < max(bookmarkEvery, workPerBookmark*b.cost) {
		return
	}
	start := time.Now()
	mark := p.Bookmark()
	b.kept, b.bytes = append(b.kept, mark), b.bytes+mark.Bytes()
	b.work, b.cost = 0, time.Since(start)

	distance := func(m record.Bookmark) int64 { return max(m.Tick-mark.Tick, mark.Tick-m.Tick) }
	slices.SortFunc(b.kept, func(x, y record.Bookmark) int { return cmp.Compare(distance(x), distance(y)) })
	for last := len(b.kept) - 1; last >= maxBookmarks || last > 0 && b.bytes > maxBookmarkBytes; last-- {
		b.bytes -= b.kept[last].Bytes()
		b.kept = slices.Delete(b.kept, last, last+1)
	}
}

// jumpToward puts a player on the latest tick, up to the target, that takes no
// running: a snapshot, a bookmark, or where it is already unless it is spoilt.
func (b *bookmarks) jumpToward(ctx context.Context, file *record.File, p *record.Player, target int64, spoilt bool) error {
	var best *record.Bookmark
	from := int64(-1)
	if !spoilt && p.State.Tick <= target {
		from = p.State.Tick
	}
	for i, mark := range b.kept {
		if from < mark.Tick && mark.Tick <= target {
			best, from = &b.kept[i], mark.Tick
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
		fresh, err = best.Open(ctx)
	}
	if err == nil {
		p.Close()
		*p = *fresh
	}
	return err
}
