package world

import (
	"cmp"
	"errors"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Ctx is a Go system's access to the world, valid until the system returns.
// Only the system's goroutine may use it, except that the function of a
// [ParEach] may read through it.
type Ctx struct {
	scope
	tick     int64
	schedule clock.Schedule
	stream   sqlite.Stream
	inputs   []Input
}

func (c *Ctx) call(name string, run func(*Ctx) error) error {
	return callGo(name, func() error {
		defer c.expire()
		err := run(c)
		fatal := cmp.Or(c.fatal, c.w.store.Stopped())
		if errors.Is(fatal, ErrRunaway) && !errors.Is(err, ErrRunaway) {
			return fatal // a system that was cut short may put that in its own words, which would hide the cause
		}
		return cmp.Or(err, fatal)
	})
}

// Tick is the number of the running tick.
func (c *Ctx) Tick() int64 { return c.tick }

// Dt is time.delta: the seconds between two runs of this system.
func (c *Ctx) Dt() float64 { return clock.Seconds(int64(c.every), c.w.game.Hz) }

// Uptime is time.uptime: the simulated seconds since tick 0.
func (c *Ctx) Uptime() float64 { return clock.Seconds(c.tick, c.w.game.Hz) }

// Rand is SQL's rand: a float in [0, 1) that depends only on the seed, the tick,
// the system's name and the keys. A key is a number, bool, string, []byte or nil.
func (c *Ctx) Rand(keys ...any) float64 { return rand(c.stream, keys) }

// Inputs lists this tick's taps and presses, as the input table does.
// Calling it in a system with an interval fails the tick.
func (c *Ctx) Inputs() []Input {
	if c.every > 1 {
		c.lock()
		defer c.unlock()
		c.fatal = errMissed
		return nil
	}
	var rows []Input
	for _, in := range c.inputs {
		if in.isRow() {
			rows = append(rows, in)
		}
	}
	return rows
}

// Turn picks the entities that a loop visits. The zero Turn is [All].
type Turn struct {
	group clock.Turn
	dt    float64
	err   error
}

// All is the Turn of every entity.
var All Turn

// Turns spreads work over n runs of the system, as SQL's turn does.
// A loop over the result visits each entity once in those runs.
func (c *Ctx) Turns(n int) Turn {
	schedule := c.schedule
	if schedule == (clock.Schedule{}) { // during Init
		every, _ := clock.Spread(1)
		schedule = every[0]
	}
	group, err := schedule.Turn(c.tick, n)
	return Turn{group: group, dt: clock.Seconds(int64(n)*int64(c.every), c.w.game.Hz), err: err}
}

// Dt is SQL's turn_dt: the seconds between two turns of an entity.
// It panics for [All], which belongs to no system: use [Ctx.Dt].
func (t Turn) Dt() float64 {
	if t == All {
		panic("world.All has no Dt: use ctx.Dt()")
	}
	return t.dt
}

// Exec runs SQL, which is prepared once and cached by its text. The nth
// parameter of each statement takes the nth argument: a number, bool, string,
// []byte or nil.
func (c *Ctx) Exec(sql string, args ...any) error {
	c.lock()
	defer c.unlock()
	if c.fatal != nil {
		return c.fatal
	}
	return c.run(c.w.store.Cached(sql), args, nil, nil)
}
