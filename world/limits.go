package world

import (
	"cmp"
	"time"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Limits bound what a game's SQL may cost. A zero field means its default.
type Limits struct {
	// TickSteps and TickTime bound one tick, and the setup. Steps are those of
	// SQLite's machine; moving one entity takes about 30. The defaults are 300 million and 5 s.
	TickSteps int64
	TickTime  time.Duration
	// QuerySteps and QueryTime bound one call of [World.View]. The defaults are 100 million and 2 s.
	// A [UI] or a [FrameSystem] gets an eighth of them.
	QuerySteps int64
	QueryTime  time.Duration
	// WorldBytes bounds the database. The default is 256 MiB.
	WorldBytes int64
}

// WithDefaults returns the limits that a world would use.
func (l Limits) WithDefaults() Limits {
	return Limits{
		TickSteps:  cmp.Or(l.TickSteps, 300e6),
		TickTime:   cmp.Or(l.TickTime, 5*time.Second),
		QuerySteps: cmp.Or(l.QuerySteps, 100e6),
		QueryTime:  cmp.Or(l.QueryTime, 2*time.Second),
		WorldBytes: cmp.Or(l.WorldBytes, 256<<20),
	}
}

func (l Limits) tick() store.Budget  { return store.Budget{Steps: l.TickSteps, Time: l.TickTime} }
func (l Limits) query() store.Budget { return store.Budget{Steps: l.QuerySteps, Time: l.QueryTime} }

// local is the budget for a UI or a frame system. It is small, since a host's ticks wait for its own.
func (l Limits) local() store.Budget { return l.query().Share(1.0 / 8) }

// restore is the budget for reading a world through.
func (l Limits) restore() store.Budget {
	const ticks = 10
	return store.Budget{Steps: ticks * l.TickSteps, Time: ticks * l.TickTime}
}

// check is the budget for checking a snapshot, which reads every row and index. It grows with the snapshot,
// since ticks within any limit can build a world of any size. WorldBytes bounds that, and so a stranger's too.
func (l Limits) check(snapshotBytes int64) store.Budget {
	return withRoomFor(snapshotBytes, l.restore())
}

// upgrade is the budget for the changes of an upgrade, which may move every row.
func (l Limits) upgrade(worldBytes int64) store.Budget { return withRoomFor(worldBytes, l.tick()) }

func withRoomFor(bytes int64, budget store.Budget) store.Budget {
	const stepsPerByte, timePerByte = 16, 500 * time.Nanosecond
	budget.Steps += bytes * stepsPerByte
	budget.Time += time.Duration(bytes) * timePerByte
	return budget
}

// SetLimits changes a world's limits. If it is already larger than they allow, the error wraps [ErrFull].
func (w *World) SetLimits(limits Limits) error {
	limits = limits.WithDefaults()
	if err := w.store.SetMaxBytes(limits.WorldBytes); err != nil {
		return err
	}
	w.limits = limits
	return nil
}

// LimitMemory bounds SQLite's memory in the whole process, so only a main function should call it.
// It is the one limit that holds within a single row.
func LimitMemory(bytes int64) { sqlite.LimitMemory(bytes) }
