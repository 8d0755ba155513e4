package replication

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// ClientConfig is what a follower needs.
type ClientConfig struct {
	Config
	// Addr is the host's, for messages.
	Addr   string
	Secret proto.Secret
	// Games are those that this program has. With Strict it takes no other from the host.
	Games  []world.Game
	Strict bool
	// GiveUpAfter is how long to go on without a host that it once had.
	GiveUpAfter time.Duration
	// ReachWithin is how long to try for the first connection.
	ReachWithin time.Duration
}

// Follower is a client: it applies the host's log, and checks every hash.
type Follower struct {
	Replica
	client ClientConfig
	game   world.Game
	digest uint64
	name   string

	link     Link
	welcomed bool
	// reached is set by the first connection, and epoch by the first welcome.
	reached  bool
	epoch    uint64
	heardAt  time.Time
	linkedAt time.Time
	polledAt time.Time
	// early is a transfer that overtook the welcome.
	early *proto.Transfer

	inbox   inbox
	playout playout
	work    workMeter
	ticking bool
	// inStep is set while the world is the one that the log has built.
	inStep       bool
	verifiedTick int64
	verifiedHash uint64

	sender   sender
	reportAt time.Time
	pulse    proto.Pulse
	roster   []proto.Peer

	dispute *dispute
	desyncs []time.Time
}

// NewFollower returns a client that waits for its first link.
func NewFollower(cfg ClientConfig, now time.Time) *Follower {
	f := &Follower{client: cfg, heardAt: now, polledAt: now}
	f.Replica = Replica{cfg: cfg.Config, submit: f.Submit}
	return f
}

// WantsLink reports whether the driver should be dialling.
func (f *Follower) WantsLink() bool { return f.link == nil && !f.Done }

func (f *Follower) worldOptions() world.Options {
	return world.Options{Limits: replica.Loose(f.cfg.Limits)}
}

// whole reports whether the follower can go on from the log alone.
func (f *Follower) whole() bool { return f.inStep && f.State.Index == f.inbox.first }

// Receive implements [Machine].
func (f *Follower) Receive(link Link, message proto.Message, reliable bool, now time.Time) {
	if link != f.link || !reliable && !f.welcomed {
		return
	}
	f.heardAt = now
	var err error
	switch m := message.(type) {
	case *proto.Offer:
		f.heardOffer(m)
	case *proto.Welcome:
		err = f.heardWelcome(m, now)
	case *proto.Goodbye:
		f.heardGoodbye(m)
	case *proto.Log:
		err = f.inbox.add(m, reliable, func(entry proto.Entry) { f.arrived(entry, now) })
	case *proto.Pulse:
		f.pulse = *m
		f.sender.confirmed = max(f.sender.confirmed, m.Mark)
	case *proto.Roster:
		f.roster = m.Peers
	default:
		err = fmt.Errorf("a %T out of place", m)
	}
	f.failOn(err)
}

func (f *Follower) arrived(entry proto.Entry, now time.Time) {
	if f.World == nil {
		return
	}
	switch e := entry.(type) {
	case *proto.Tick:
		f.playout.arrived(now)
	case *proto.SetClock:
		f.playout.restart(f.World.Game().Hz, e.Clock.Speed)
	}
}

// ReceiveTransfer implements [Machine].
func (f *Follower) ReceiveTransfer(link Link, t *proto.Transfer, now time.Time) {
	switch {
	case link != f.link:
	case !f.welcomed:
		f.early = t
	case t.Purpose == proto.Evidence:
		f.failOn(f.heardEvidence(t, now))
	default:
		f.failOn(f.heardSnapshot(t, now))
	}
}

func (f *Follower) heardSnapshot(t *proto.Transfer, now time.Time) error {
	state, err := proto.DecodeState(t.State)
	if err != nil || state.Index < f.inbox.first || f.whole() && state.Index == f.State.Index {
		f.reportAt = now
		return err // the log has already got past it
	}
	w, err := world.Restore(context.Background(), f.game, t.World, f.worldOptions())
	if err != nil {
		return err
	}
	f.adopt(w, state, now)
	return nil
}

// adopt goes on from a world that the host sent.
func (f *Follower) adopt(w *world.World, state proto.State, now time.Time) {
	if w.Tick() != state.Tick || w.Hash() != state.Hash {
		w.Close()
		f.failOn(fmt.Errorf("%w: it does not have the hash that the host gave", world.ErrDamaged))
		return
	}
	first := f.World == nil
	if !first {
		f.World.Close()
	}
	f.World, f.State, f.inStep, f.ranAt, f.reportAt, f.pointerFrom = w, state, true, now, now, 0
	f.verifiedTick, f.verifiedHash = state.Tick, state.Hash
	f.inbox.skipTo(state.Index)
	speed := state.Clock.Speed
	for _, q := range f.inbox.entries {
		if e, ok := q.Entry.(*proto.SetClock); ok {
			speed = e.Clock.Speed
		}
	}
	f.playout.restart(w.Game().Hz, speed)
	f.cfg.Sink.Loaded()
	f.settleSkipped(now)
	if first {
		f.announceReady()
	} else {
		f.announceResync()
	}
}

// Poll implements [Machine].
func (f *Follower) Poll(now time.Time) time.Time {
	elapsed := now.Sub(f.polledAt)
	if f.polledAt = now; f.ticking {
		f.work.add(elapsed)
		f.ticking = false
	}
	if elapsed > ownStall {
		f.heardAt, f.linkedAt = earliest(f.heardAt.Add(elapsed), now), earliest(f.linkedAt.Add(elapsed), now)
	}
	f.watchHost(now)
	f.sharePointer(now)
	wake := earliest(now.Add(watchEvery), f.sendCommands(now), f.sendReport(now))
	for !f.Done && f.whole() && len(f.inbox.entries) > 0 {
		entry := f.inbox.entries[0].Entry
		if tick, ok := entry.(*proto.Tick); ok {
			if at := f.playout.dueAt(f.inbox.ticks); at.After(now) {
				return earliest(wake, at)
			}
			f.runTick(tick, now)
			return now
		}
		f.inbox.pop()
		f.failOn(f.apply(entry, now))
		if _, ended := entry.(*proto.End); ended {
			f.finish(&proto.Goodbye{}, nil)
		}
	}
	return wake
}

func (f *Follower) runTick(tick *proto.Tick, now time.Time) {
	f.ticking = true
	if err := f.step(f.State.Waiting); errors.Is(err, world.ErrLimit) {
		f.finish(&proto.Goodbye{}, fmt.Errorf("this peer cannot run what the host ran: %w", err))
		return
	} else if err != nil {
		f.desync(f.State.Tick+1, err, now)
		return
	}
	f.inbox.pop()
	f.inStep = f.World.Hash() == tick.Hash
	f.failOn(f.apply(tick, now))
	if !f.inStep {
		f.desync(f.State.Tick, nil, now)
		return
	}
	f.verifiedTick, f.verifiedHash = f.State.Tick, tick.Hash
	f.playBot(now)
}

func (f *Follower) sendReport(now time.Time) time.Time {
	every := reportEvery
	if f.State.Clock.Speed > 1 && !f.State.Paused() {
		every = fastReportEvery
	}
	if due(&f.reportAt, every, now) && f.welcomed {
		report := &proto.Report{Received: f.inbox.end(), Loaded: f.link.Stats().Loaded}
		if f.whole() {
			report.Applied, report.Tick, report.Hash = f.State.Index, f.verifiedTick, f.verifiedHash
			report.TickCost, report.InStep = f.work.mean(), true
		}
		f.link.SendDatagram(report)
	}
	return f.reportAt
}

// Status implements [Machine].
func (f *Follower) Status(now time.Time) event.Status {
	status := f.status(now, f.pulse, f.roster)
	status.HostSilent, status.Buffered, status.LateTicks = now.Sub(f.heardAt) > silentAfter, f.inbox.ticks, f.playout.late
	if f.link != nil {
		status.RoundTrip = f.link.Stats().RoundTrip
	}
	if status.HostSilent {
		status.ActualSpeed = 0
	}
	switch {
	case f.Done:
	case !f.welcomed && f.World == nil:
		status.Phase = event.Connecting
	case !f.welcomed:
		status.Phase = event.Reconnecting
	case f.dispute != nil:
		status.Phase = event.Repairing
	case !f.whole():
		status.Phase = event.Syncing
	}
	return status
}
