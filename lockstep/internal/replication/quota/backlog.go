package quota

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// The inputs that wait for a tick, as while paused. Each player has a share of its own.
// Beyond that it draws on a common room, up to its own maximum.
var (
	ownWaitingRoom    = amount{inputs: 64, bytes: 128 << 10}
	commonWaitingRoom = amount{inputs: 48 << 10, bytes: 32 << 20}
	maxWaitingEach    = amount{inputs: 8192, bytes: 16 << 20}
	// maxWaiting holds the shares of players who have left too.
	maxWaiting = amount{inputs: 116 << 10, bytes: 160 << 20}
)

// With joins and leaves counted, this leaves room for everyone to join and to leave.
const maxWaitingWithActs = proto.MaxWaiting - 4*proto.MaxPeers

// amount is a number of inputs and their size.
type amount struct{ inputs, bytes int }

func (a amount) plus(b amount) amount {
	return amount{inputs: a.inputs + b.inputs, bytes: a.bytes + b.bytes}
}

func (a amount) within(limit amount) bool { return a.inputs <= limit.inputs && a.bytes <= limit.bytes }

func amountOf(in proto.Input) amount {
	return amount{inputs: 1, bytes: replica.CommandBytes(proto.Command{Input: in})}
}

// Backlog counts what players have sent that waits for a tick. Call Recount first.
type Backlog struct {
	of  map[int]amount
	all amount
}

// Recount starts anew from the log's state.
func (b *Backlog) Recount(waiting []proto.Waiting) {
	if b.of == nil {
		b.of = map[int]amount{}
	}
	clear(b.of)
	b.all = amount{}
	for _, w := range waiting {
		if replica.IsAct(w) {
			b.Add(w.Player, w.Input)
		}
	}
}

// Add counts an input that has been logged.
func (b *Backlog) Add(player int, in proto.Input) {
	b.of[player] = b.of[player].plus(amountOf(in))
	b.all = b.all.plus(amountOf(in))
}

var (
	errOwnBacklog = fmt.Errorf("too many inputs wait for the next tick: a player may have %d, or %d MiB",
		maxWaitingEach.inputs, maxWaitingEach.bytes>>20)
	errBacklog = errors.New("too many inputs of all players wait for the next tick")
)

// Refusal says why one more input cannot wait, where that many do already, joins and leaves included.
// A release has twice the room, so that a flood leaves no key down.
func (b *Backlog) Refusal(player int, in proto.Input, waiting int) error {
	fits := func(used, limit amount) bool {
		if in.Kind == proto.InputRelease {
			limit = limit.plus(limit)
		}
		return used.plus(amountOf(in)).within(limit)
	}
	own := b.of[player]
	switch {
	case waiting >= maxWaitingWithActs:
		return errBacklog
	case !fits(own, maxWaitingEach):
		return errOwnBacklog
	case !fits(b.all, maxWaiting), !fits(own, ownWaitingRoom) && !fits(b.all, commonWaitingRoom):
		return errBacklog
	}
	return nil
}
