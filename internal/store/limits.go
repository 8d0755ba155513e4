package store

import (
	"cmp"
	"time"
)

// Limits is world.Limits, which documents it, with the methods that a game does not need.
type Limits struct {
	TickSteps  int64
	TickTime   time.Duration
	QuerySteps int64
	QueryTime  time.Duration
	WorldBytes int64
}

// Scaled fills in the defaults, and multiplies the limits of a tick and of the world.
func (l Limits) Scaled(factor int64) Limits {
	return Limits{
		TickSteps:  factor * cmp.Or(l.TickSteps, 300e6),
		TickTime:   time.Duration(factor) * cmp.Or(l.TickTime, 5*time.Second),
		QuerySteps: cmp.Or(l.QuerySteps, 100e6),
		QueryTime:  cmp.Or(l.QueryTime, 2*time.Second),
		WorldBytes: factor * cmp.Or(l.WorldBytes, 256<<20),
	}
}

// Budget bounds one tick or one query.
type Budget struct {
	Steps int64
	Time  time.Duration
}

// Tick is the budget of a tick.
func (l Limits) Tick() Budget { return Budget{l.TickSteps, l.TickTime} }

// Query is the budget of a query.
func (l Limits) Query() Budget { return Budget{l.QuerySteps, l.QueryTime} }
