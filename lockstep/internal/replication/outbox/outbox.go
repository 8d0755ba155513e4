// Package outbox holds a peer's own commands, under their numbers, until the log has settled each:
// applied it or rejected it. Where the host can change, it keeps them on until no election can undo that.
package outbox

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// These bound the commands that are not yet settled, and also those that a change of host could undo.
const (
	maxPending      = 16384
	maxPendingBytes = 16 << 20
)

// Outbox is the commands of one run. The zero Outbox numbers them from 1.
type Outbox struct {
	pending []Pending // in order of sequence number
	last    int64
	bytes   int
	// settled are those that a change of host could still undo, in the order of their settling.
	settled      []settled
	settledBytes int
}

type settled struct {
	Pending
	// safeAt is the length of a log that has settled it.
	safeAt int64
}

// Pending is a command whose fate is open.
type Pending struct {
	proto.Command
	Sequence int64
	SentAt   time.Time
	// Quiet is set if the node made it, so the user hears nothing of its fate.
	Quiet bool
	// Applied is set if the user has heard that it ran, before a change of host undid that.
	Applied bool
}

// Last is the number of the latest command.
func (o *Outbox) Last() int64 { return o.last }

// All shows the pending commands, in order.
func (o *Outbox) All() []Pending { return o.pending }

// HasRoomFor reports whether one more command may be added.
func (o *Outbox) HasRoomFor(c proto.Command) bool {
	room := 1
	if replica.IsRelease(c) || c.Control != proto.NoControl {
		room = 2 // a flood must not leave a key down, or the game paused
	}
	return len(o.pending) < room*maxPending && o.bytes+replica.CommandBytes(c) <= room*maxPendingBytes
}

// Add gives a command the next number.
func (o *Outbox) Add(c proto.Command, now time.Time) {
	o.last++
	o.bytes += replica.CommandBytes(c)
	o.pending = append(o.pending, Pending{Command: c, Sequence: o.last, SentAt: now})
}

// AddQuietly is Add for a command that no user has sent.
func (o *Outbox) AddQuietly(c proto.Command, now time.Time) {
	o.Add(c, now)
	o.pending[len(o.pending)-1].Quiet = true
}

// countUpTo counts the pending commands up to a sequence number.
func (o *Outbox) countUpTo(sequence int64) int {
	i, _ := slices.BinarySearchFunc(o.pending, sequence+1, func(p Pending, n int64) int { return cmp.Compare(p.Sequence, n) })
	return i
}

// After shows the pending commands beyond a sequence number.
func (o *Outbox) After(sequence int64) []Pending { return o.pending[o.countUpTo(sequence):] }

// Take removes the commands from first to last.
func (o *Outbox) Take(first, last int64) []Pending {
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
		o.bytes -= replica.CommandBytes(p.Command)
	}
	return taken
}

// TakeAfter removes the commands beyond a sequence number.
func (o *Outbox) TakeAfter(sequence int64) []Pending { return o.Take(sequence+1, o.last) }

// NumberFrom gives the next command the number after a mark. No pending one may be beyond that.
func (o *Outbox) NumberFrom(mark int64) { o.last = mark }

// Keep holds on to a settled command, in case it has to be sent again.
func (o *Outbox) Keep(p Pending, safeAt int64) {
	o.settled = append(o.settled, settled{Pending: p, safeAt: safeAt})
	o.settledBytes += replica.CommandBytes(p.Command)
	if len(o.settled) > maxPending || o.settledBytes > maxPendingBytes {
		o.ForgetSettled(o.settled[0].safeAt)
	}
}

// ForgetSettled lets go of those that a log of that length has settled.
func (o *Outbox) ForgetSettled(safe int64) {
	for len(o.settled) > 0 && o.settled[0].safeAt <= safe {
		o.settledBytes -= replica.CommandBytes(o.settled[0].Command)
		o.settled[0] = settled{}
		o.settled = o.settled[1:]
	}
}

// Reopen makes the settled commands pending again, under their numbers, for another host's log to settle.
func (o *Outbox) Reopen() {
	for _, s := range o.settled {
		o.pending = append(o.pending, s.Pending)
	}
	o.bytes += o.settledBytes
	o.settled, o.settledBytes = nil, 0
	slices.SortFunc(o.pending, func(a, b Pending) int { return cmp.Compare(a.Sequence, b.Sequence) })
}

// CloseGap numbers the commands after a mark on from it, and counts those that are missing in between.
func (o *Outbox) CloseGap(mark int64) (missing int64) {
	later := o.After(mark)
	missing = max(o.last-mark-int64(len(later)), 0)
	o.last = mark
	for i := range later {
		o.last++
		later[i].Sequence = o.last
	}
	return missing
}

// Batch takes commands from the start of a list, as many as fit but at least one.
func Batch(commands []Pending, maxBytes int) (m *proto.Commands, bytes int) {
	m = &proto.Commands{First: commands[0].Sequence}
	for _, p := range commands[:min(len(commands), proto.MaxCommands)] {
		if len(m.List) > 0 && bytes+replica.CommandBytes(p.Command) > maxBytes {
			break
		}
		m.List = append(m.List, p.Command)
		bytes += replica.CommandBytes(p.Command)
	}
	return m, bytes
}
