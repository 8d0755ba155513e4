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
	// settled are those that a change of host could still undo, in the order of their settling.
	settled      []settled
	settledBytes int
}

type settled struct {
	pending
	// safeAt is the length of a log that has settled it.
	safeAt int64
}

type pending struct {
	proto.Command
	sequence int64
	sentAt   time.Time
	// quiet is set if the node made it, so the user hears nothing of its fate.
	quiet bool
	// applied is set if the user has heard that it ran, before a change of host undid that.
	applied bool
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

// keep holds on to a settled command, in case it has to be sent again.
func (o *outbox) keep(p pending, safeAt int64) {
	o.settled = append(o.settled, settled{pending: p, safeAt: safeAt})
	o.settledBytes += commandBytes(p.Command)
	if len(o.settled) > maxPending || o.settledBytes > maxPendingBytes {
		o.forgetSettled(o.settled[0].safeAt)
	}
}

func (o *outbox) forgetSettled(safe int64) {
	for len(o.settled) > 0 && o.settled[0].safeAt <= safe {
		o.settledBytes -= commandBytes(o.settled[0].Command)
		o.settled[0] = settled{}
		o.settled = o.settled[1:]
	}
}

// reopen makes the settled commands pending again, under their numbers, for another host's log to settle.
func (o *outbox) reopen() {
	for _, s := range o.settled {
		o.pending = append(o.pending, s.pending)
	}
	o.bytes += o.settledBytes
	o.settled, o.settledBytes = nil, 0
	slices.SortFunc(o.pending, func(a, b pending) int { return cmp.Compare(a.sequence, b.sequence) })
}

// closeGap numbers the commands after a mark on from it, and counts those that are missing in between.
func (o *outbox) closeGap(mark int64) (missing int64) {
	later := o.after(mark)
	missing = max(o.last-mark-int64(len(later)), 0)
	o.last = mark
	for i := range later {
		o.last++
		later[i].sequence = o.last
	}
	return missing
}
