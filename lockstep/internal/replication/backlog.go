package replication

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/proto"
)

// amount is a number of inputs and their size.
type amount struct{ inputs, bytes int }

func (a amount) plus(b amount) amount {
	return amount{inputs: a.inputs + b.inputs, bytes: a.bytes + b.bytes}
}

func (a amount) within(limit amount) bool { return a.inputs <= limit.inputs && a.bytes <= limit.bytes }

func amountOf(in proto.Input) amount {
	return amount{inputs: 1, bytes: commandBytes(proto.Command{Input: in})}
}

// backlog counts what players have sent that waits for a tick.
type backlog struct {
	of  map[int]amount
	all amount
}

// recount starts anew from the log's state.
func (b *backlog) recount(waiting []proto.Waiting) {
	clear(b.of)
	b.all = amount{}
	for _, w := range waiting {
		if isAct(w) {
			b.add(w.Player, w.Input)
		}
	}
}

// isAct tells what a player has sent from its joins and leaves.
func isAct(w proto.Waiting) bool { return w.Input.Kind <= proto.InputPoint }

func (b *backlog) add(player int, in proto.Input) {
	b.of[player] = b.of[player].plus(amountOf(in))
	b.all = b.all.plus(amountOf(in))
}

var (
	errOwnBacklog = fmt.Errorf("too many inputs wait for the next tick: a player may have %d, or %d MiB",
		maxWaitingEach.inputs, maxWaitingEach.bytes>>20)
	errBacklog = errors.New("too many inputs of all players wait for the next tick")
)

// refusal says why one more input cannot wait. A release has twice the room, so that a flood leaves no key down.
func (b *backlog) refusal(player int, in proto.Input) error {
	fits := func(used, limit amount) bool {
		if in.Kind == proto.InputRelease {
			limit = limit.plus(limit)
		}
		return used.plus(amountOf(in)).within(limit)
	}
	own := b.of[player]
	switch {
	case !fits(own, maxWaitingEach):
		return errOwnBacklog
	case !fits(b.all, maxWaiting), !fits(own, ownWaitingRoom) && !fits(b.all, commonWaitingRoom):
		return errBacklog
	}
	return nil
}
