package quota

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// Each tick adds commandsPerTick, so that bots can play at 64x.
const (
	// CommandBurst is how many commands a player may send at once.
	CommandBurst      = 4096
	commandsPerSecond = 1000
	commandsPerTick   = 4
	byteBurst         = 8 << 20
	bytesPerSecond    = 1 << 20
)

// ErrTooFast is the reason to give for a command beyond an allowance.
var ErrTooFast = fmt.Errorf("too many inputs: a player may send %d or %d MiB at once, and then %d or %d MiB a second",
	CommandBurst, byteBurst>>20, commandsPerSecond, bytesPerSecond>>20)

// Allowance is what a player may still send. It refills with time and with ticks.
type Allowance struct {
	commands, bytes float64
	at              time.Time
	tick            int64
}

// NewAllowance is a full one.
func NewAllowance(tick int64, now time.Time) Allowance {
	return Allowance{commands: CommandBurst, bytes: byteBurst, at: now, tick: tick}
}

// Spend reports whether there was enough for a command. A key release or a control may run into debt,
// so that a flood of inputs does not drop it.
func (a *Allowance) Spend(c proto.Command, tick int64, now time.Time) bool {
	seconds := now.Sub(a.at).Seconds()
	a.commands = min(a.commands+seconds*commandsPerSecond+float64(tick-a.tick)*commandsPerTick, CommandBurst)
	a.bytes = min(a.bytes+seconds*bytesPerSecond, byteBurst)
	a.at, a.tick = now, tick
	size, credit := float64(replica.CommandBytes(c)), 0.0
	if replica.IsRelease(c) {
		credit = 1
	} else if c.Control != proto.NoControl {
		credit = 1.0 / 64
	}
	if a.commands < 1-credit*CommandBurst || a.bytes < size-credit*byteBurst {
		return false
	}
	a.commands, a.bytes = a.commands-1, a.bytes-size
	return true
}
