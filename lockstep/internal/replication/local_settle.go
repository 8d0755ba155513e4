package replication

// How a peer learns the fate of its own commands, from the log alone.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/outbox"
	"github.com/tickbase/tickbase/proto"
)

// enqueue numbers a command, or rejects it at once.
func (l *local) enqueue(c proto.Command, now time.Time) bool {
	switch {
	case l.player == 0:
		l.reject("a peer without a seat cannot do that", outbox.Pending{Command: c})
	case !l.outbox.HasRoomFor(c):
		l.reject("too many inputs are waiting to be applied", outbox.Pending{Command: c})
	default:
		l.outbox.Add(c, now)
		return true
	}
	return false
}

func (l *local) reject(message string, commands ...outbox.Pending) {
	reason := withoutPlace(message)
	for _, p := range commands {
		if p.Control != proto.NoControl {
			l.emit(event.Error{Message: "the clock is unchanged: " + message})
		} else if p.Input.Kind != proto.InputPoint && !p.Quiet {
			l.emit(event.Rejected{Action: p.Input.Action, Message: message, Reason: reason})
		}
	}
}

// settleRejected tells of commands that the log has rejected. If a change of host undoes that, an empty command,
// which any host refuses, takes the number of each: what its sender was told will not run must not be sent again.
func (l *local) settleRejected(message string, commands []outbox.Pending) {
	l.reject(message, commands...)
	for _, p := range commands {
		l.keepUntilSafe(outbox.Pending{Sequence: p.Sequence, Quiet: true})
	}
}

func (l *local) keepUntilSafe(p outbox.Pending) {
	if l.sworn.outlivesHost() {
		l.outbox.Keep(p, l.State.Index+1) // the entry that settles it may be the next
	}
}

// settleApplied tells of commands that have run, once each, though a change of host may make them run anew.
func (l *local) settleApplied(now time.Time, commands []outbox.Pending) {
	for _, p := range commands {
		told := p.Applied || p.Quiet
		p.Applied = true
		l.keepUntilSafe(p)
		if p.Control == proto.NoControl && p.Input.Kind != proto.InputPoint && !told {
			l.emit(event.Applied{Tick: l.State.Tick, Action: p.Input.Action, Delay: now.Sub(p.SentAt), Release: replica.IsRelease(p.Command)})
		}
	}
}

// ownSeat is nil until the log has seated this run.
func (l *local) ownSeat() *proto.Seat {
	if l.Replica == nil {
		return nil
	}
	if seat := l.State.Seat(l.player); seat != nil && seat.Run == l.cfg.Run {
		return seat
	}
	return nil
}

func (l *local) owns(w proto.Waiting) bool { return w.Run == l.cfg.Run }

// findOwnSeat follows this run to the seat that the host has moved it to.
func (l *local) findOwnSeat() {
	if l.ownSeat() != nil {
		return
	}
	if i := slices.IndexFunc(l.State.Seats, func(seat proto.Seat) bool { return seat.Run == l.cfg.Run }); i >= 0 {
		l.player = i + 1
	}
}

// settleBefore takes the commands that an entry is about to reject or, if they are controls, to carry out.
func (l *local) settleBefore(entry proto.Entry, now time.Time) {
	seat := l.ownSeat()
	if seat == nil || len(l.outbox.All()) == 0 {
		return
	}
	switch e := entry.(type) {
	case *proto.Withdraw:
		for _, place := range e.Places {
			if place < len(l.State.Waiting) && l.owns(l.State.Waiting[place]) {
				sequence := l.State.Waiting[place].Sequence
				l.settleRejected(e.Reason, l.outbox.Take(sequence, sequence))
			}
		}
	case *proto.SetClock:
		if e.Player == l.player {
			l.settleApplied(now, l.outbox.Take(seat.Mark+1, seat.Mark+1))
		}
	case *proto.Refuse:
		if e.Player == l.player {
			l.settleRejected(e.Reason, l.outbox.Take(seat.Mark+1, seat.Mark+e.Count))
		}
	}
}

// settleSkipped follows a snapshot, for the part of the log that it replaced.
// A command up to the mark was refused, or still waits, or else has run.
func (l *local) settleSkipped(now time.Time) {
	seat := l.ownSeat()
	if seat == nil {
		return
	}
	for _, span := range seat.Refusals {
		l.settleRejected("the host rejected it while this peer was away", l.outbox.Take(span.First, span.Last))
	}
	l.settleRun(now)
}

// settleRun follows a tick: every command that the log holds has now run, unless it was rejected or still waits.
func (l *local) settleRun(now time.Time) {
	seat := l.ownSeat()
	if seat == nil || len(l.outbox.All()) == 0 {
		return
	}
	first := int64(1)
	for _, w := range l.State.Waiting {
		if l.owns(w) && w.Sequence >= first {
			l.settleApplied(now, l.outbox.Take(first, w.Sequence-1))
			first = w.Sequence + 1
		}
	}
	l.settleApplied(now, l.outbox.Take(first, seat.Mark))
}
