package replication

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// outbox holds this peer's commands until each is seen applied or rejected.
type outbox struct {
	pending []pending // in order of sequence number
	last    int64
	bytes   int
}

type pending struct {
	proto.Command
	sequence int64
	sentAt   time.Time
	// quiet is set if the node made it, so the user hears nothing of its fate.
	quiet bool
}

// commandBytes is at least a command's encoded size.
func commandBytes(c proto.Command) int { return 24 + len(c.Input.Action) + len(c.Input.Data) }

func (o *outbox) hasRoomFor(c proto.Command) bool {
	room := 1
	if isRelease(c) || c.Control != proto.NoControl {
		room = 2 // a flood must not leave a key down, or the game paused
	}
	return len(o.pending) < room*maxPending && o.bytes+commandBytes(c) <= room*maxPendingBytes
}

func (o *outbox) add(c proto.Command, now time.Time) {
	o.last++
	o.bytes += commandBytes(c)
	o.pending = append(o.pending, pending{Command: c, sequence: o.last, sentAt: now})
}

func (o *outbox) addQuietly(c proto.Command, now time.Time) {
	o.add(c, now)
	o.pending[len(o.pending)-1].quiet = true
}

// countUpTo counts the pending commands up to a sequence number.
func (o *outbox) countUpTo(sequence int64) int {
	i, _ := slices.BinarySearchFunc(o.pending, sequence+1, func(p pending, n int64) int { return cmp.Compare(p.sequence, n) })
	return i
}

// after shows the pending commands beyond a sequence number.
func (o *outbox) after(sequence int64) []pending { return o.pending[o.countUpTo(sequence):] }

// take removes the commands from first to last.
func (o *outbox) take(first, last int64) []pending {
	from, to := o.countUpTo(first-1), o.countUpTo(last)
	if from >= to {
		return nil
	}
	taken := slices.Clone(o.pending[from:to])
	if from == 0 { // the usual case, which must not move the rest
		clear(o.pending[:to])
		o.pending = o.pending[to:]
	} else {
		o.pending = slices.Delete(o.pending, from, to)
	}
	for _, p := range taken {
		o.bytes -= commandBytes(p.Command)
	}
	return taken
}

// rewind numbers on from the mark of a new epoch's log, and returns the pending commands that this log lacks.
func (o *outbox) rewind(mark int64) []pending {
	unlogged := o.take(mark+1, o.last)
	o.last = mark
	return unlogged
}
