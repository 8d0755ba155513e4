package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/clock"
)

// System is one step of a tick. Make one with [SQL], [On] or [Go].
type System struct {
	name   string
	every  int
	action string
	sql    string
	run    func(*Ctx) error
}

// SQL is a system of one or more statements.
func SQL(name, sql string) System { return System{name: name, every: 1, sql: sql} }

// On is a system that runs once for each input of an action, in input order
// and before all other systems, with :player, :x, :y and :data.
func On(action, sql string) System {
	return System{name: "on " + action, every: 1, action: action, sql: sql}
}

// Go is a system in Go. It must be a pure function of what the Ctx gives it:
// no clock, no map order, no state of its own. An error or a panic fails the
// tick, and a tick that fails may be run again with other inputs.
func Go(name string, run func(*Ctx) error) System { return System{name: name, every: 1, run: run} }

// Name is the name that the system was given; that of an [On] system is "on ACTION".
func (s System) Name() string { return s.name }

// Action is the action of an [On] system, and empty for any other.
func (s System) Action() string { return s.action }

// Every makes the system run on each nth tick only, with a dt that much longer.
// Systems of one interval take different ticks. Such a system cannot read inputs.
func (s System) Every(n int) System {
	s.every = n
	return s
}

func (s System) check() error {
	_, err := clock.Spread(s.every)
	if s.action != "" && s.every != 1 {
		err = errors.New("it runs for each input, so it takes no interval")
	}
	if err != nil {
		err = fmt.Errorf("system %q: %w", s.name, err)
	}
	return cmp.Or(checkName("a system's name", s.name), err)
}

// Drawing is one part of a game's picture. Make one with [DrawSQL] or [DrawGo].
type Drawing struct {
	sql string
	run func(*View) ([]Shape, error)
}

// DrawSQL draws a shape for each row of read-only queries, which may use
// :player, :paused, :speed, :pointer_x, :pointer_y, :screen_x, :screen_y,
// :view_x, :view_y, :view_w and :view_h, and the database local.
// Columns are named as [Shape]'s fields.
func DrawSQL(sql string) Drawing { return Drawing{sql: sql} }

// DrawGo draws what a function returns. It is called between ticks, at most once a frame, or twice with [Game.Predict].
func DrawGo(draw func(*View) ([]Shape, error)) Drawing { return Drawing{run: draw} }

// Bot plays for a player. Make one with [BotSQL] or [BotGo].
type Bot struct {
	every int
	sql   string
	run   func(*View) ([]Input, error)
}

// BotSQL sends an input for each row of read-only queries, which may use :player
// and :pending. Columns are action and, optionally, x, y, data and hold.
func BotSQL(sql string) Bot { return Bot{every: 1, sql: sql} }

// BotGo sends the inputs that a function returns. It is called after each tick.
func BotGo(play func(*View) ([]Input, error)) Bot { return Bot{every: 1, run: play} }

// Every makes the bot act after each nth tick only.
func (b Bot) Every(n int) Bot {
	b.every = n
	return b
}
