package checker

import (
	"cmp"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

const (
	// DefaultSeconds is how much of a game a check plays.
	DefaultSeconds = 10
	defaultPlayers = 2
)

// Options configure a check. Zero fields mean their defaults.
type Options struct {
	Ticks int64
	Seed  uint64
	// Players is negative for none.
	Players int
	Limits  world.Limits
	// Print, if set, gets what the game prints, once.
	Print func(event.Print)
	// Progress, if set, is told how far the work is.
	Progress func(done, total int64)
}

// WithDefaults fills in the zero fields, for a game.
func (o Options) WithDefaults(game world.Game) Options {
	o.Ticks = cmp.Or(o.Ticks, max(DefaultSeconds*int64(game.Hz), 600))
	if o.Players == 0 {
		o.Players = max(defaultPlayers, game.MinPlayers)
		if game.MaxPlayers != 0 {
			o.Players = min(o.Players, game.MaxPlayers)
		}
	}
	if o.Print == nil {
		o.Print = func(event.Print) {}
	}
	if o.Progress == nil {
		o.Progress = func(_, _ int64) {}
	}
	return o
}
