package replay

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
	// workPerBookmark is the least work between two, as a multiple of the time that one takes to make.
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
	// work is the time spent on ticks since the last bookmark.
	work time.Duration
	// cost is how long the last bookmark took to make.
	cost time.Duration
}

// consider is told of each tick that a player has run, and makes a bookmark if one is due.
func (b *bookmarks) consider(p *record.Player, took time.Duration) {
	b.work += took
	if b.work < max(bookmarkEvery, workPerBookmark*b.cost) {
		return
	}
	start := time.Now()
	mark := p.Bookmark()
	b.kept = append(b.kept, mark)
	b.bytes += mark.Bytes()
	b.work = 0
	b.cost = time.Since(start)
	b.trim(mark.Tick)
}

// trim drops the bookmarks that are furthest from a tick, until the rest are within the limits.
func (b *bookmarks) trim(tick int64) {
	distance := func(m record.Bookmark) int64 { return max(m.Tick-tick, tick-m.Tick) }
	slices.SortFunc(b.kept, func(x, y record.Bookmark) int { return cmp.Compare(distance(x), distance(y)) })
	for last := len(b.kept) - 1; last >= maxBookmarks || last > 0 && b.bytes > maxBookmarkBytes; last-- {
		b.bytes -= b.kept[last].Bytes()
		b.kept = slices.Delete(b.kept, last, last+1)
	}
}

// jumpToward puts a player on the latest tick, up to the target, that takes no
// running: a snapshot, a bookmark, or where it is already, unless it has failed there.
func (b *bookmarks) jumpToward(ctx context.Context, file *record.File, p *record.Player, target int64, failed bool) error {
	var best *record.Bookmark
	from := int64(-1)
	if !failed && p.State.Tick <= target {
		from = p.State.Tick
	}
	for i, mark := range b.kept {
		if from < mark.Tick && mark.Tick <= target {
			best = &b.kept[i]
			from = mark.Tick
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
	b.work = 0
	if snapshot > from {
		fresh, err = file.Seek(ctx, p.World.Game(), snapshot)
	} else {
		fresh, err = best.Open(ctx)
	}
	if err != nil {
		return err
	}
	p.Close()
	*p = *fresh
	return nil
}
