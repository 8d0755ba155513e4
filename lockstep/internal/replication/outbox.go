package replication

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

// outbox holds this peer's commands until each is seen applied or rejected.
type outbox struct {
	pending []pending // by sequence number
	last    int64
	bytes   int
}

type pending struct {
	proto.Command
	sequence int64
	sentAt   time.Time
}

// commandBytes is at least a command's encoded size.
func commandBytes(c proto.Command) int { return 24 + len(c.Input.Action) + len(c.Input.Data) }

// after shows the pending commands beyond a sequence number.
func (o *outbox) after(sequence int64) []pending {
	i, _ := slices.BinarySearchFunc(o.pending, sequence+1, func(p pending, n int64) int { return cmp.Compare(p.sequence, n) })
	return o.pending[i:]
}

// take removes the commands from first to last.
func (o *outbox) take(first, last int64) []pending {
	from, to := len(o.pending)-len(o.after(first-1)), len(o.pending)-len(o.after(last))
	taken := slices.Clone(o.pending[from:to])
	if from == 0 {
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

// enqueue numbers a command, or rejects it at once.
func (r *Replica) enqueue(c proto.Command, now time.Time) bool {
	o, room := &r.outbox, 1
	if isRelease(c) || c.Control != proto.NoControl {
		room = 2 // a flood must not leave a key down, or the game paused
	}
	switch {
	case r.Player == 0:
		r.reject("a peer without a seat cannot do that", pending{Command: c})
	case len(o.pending) >= room*maxPending || o.bytes+commandBytes(c) > room*maxPendingBytes:
		r.reject("too many inputs are waiting to be applied", pending{Command: c})
	default:
		o.last++
		o.bytes += commandBytes(c)
		o.pending = append(o.pending, pending{c, o.last, now})
		return true
	}
	return false
}

func (r *Replica) reject(reason string, commands ...pending) {
	for _, p := range commands {
		if p.Control != proto.NoControl {
			r.cfg.Sink.Emit(event.Error{Message: "the clock is unchanged: " + reason})
		} else if p.Input.Kind != proto.InputPoint {
			r.cfg.Sink.Emit(event.Rejected{Action: p.Input.Action, Message: reason})
		}
	}
}

func (r *Replica) announceApplied(tick int64, now time.Time, commands ...pending) {
	for _, p := range commands {
		if p.Control == proto.NoControl && p.Input.Kind != proto.InputPoint {
			r.cfg.Sink.Emit(event.Applied{Tick: tick, Action: p.Input.Action, Delay: now.Sub(p.sentAt), Release: isRelease(p.Command)})
		}
	}
}

// ownSeat is nil until the log has seated this run.
func (r *Replica) ownSeat() *proto.Seat {
	if seat := r.State.Seat(r.Player); seat != nil && seat.Run == r.cfg.Run {
		return seat
	}
	return nil
}

func (r *Replica) owns(w proto.Waiting) bool { return w.Player == r.Player && w.Run == r.cfg.Run }

// settle tells the fate of own commands that an entry, not yet applied, decides.
func (r *Replica) settle(entry proto.Entry, now time.Time) {
	seat, o := r.ownSeat(), &r.outbox
	if seat == nil || len(o.pending) == 0 {
		return
	}
	switch e := entry.(type) {
	case *proto.Tick:
		for _, w := range r.State.Waiting {
			if r.owns(w) {
				r.announceApplied(r.State.Tick+1, now, o.take(w.Sequence, w.Sequence)...)
			}
		}
	case *proto.Withdraw:
		for _, place := range e.Places {
			if place < len(r.State.Waiting) && r.owns(r.State.Waiting[place]) {
				sequence := r.State.Waiting[place].Sequence
				r.reject(e.Reason, o.take(sequence, sequence)...)
			}
		}
	case *proto.SetClock:
		if e.Player == r.Player {
			o.take(seat.Mark+1, seat.Mark+1)
		}
	case *proto.Refuse:
		if e.Player == r.Player {
			r.reject(e.Reason, o.take(seat.Mark+1, seat.Mark+e.Count)...)
		}
	}
}

// settleSkipped tells the fate of own commands in the part of the log that a snapshot replaced.
func (r *Replica) settleSkipped(now time.Time) {
	seat := r.ownSeat()
	if seat == nil {
		return
	}
	for _, span := range seat.Refusals {
		r.reject("the host rejected it while this peer was away", r.outbox.take(span.First, max(span.First, span.Last))...)
	}
	first := int64(1)
	for _, w := range r.State.Waiting {
		if r.owns(w) && w.Sequence >= first {
			r.announceApplied(r.State.Tick, now, r.outbox.take(first, w.Sequence-1)...)
			first = w.Sequence + 1
		}
	}
	r.announceApplied(r.State.Tick, now, r.outbox.take(first, max(seat.Mark, first-1))...)
}
