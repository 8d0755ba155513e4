package replication

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/inbox"
	"github.com/tickbase/tickbase/lockstep/internal/replication/playout"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// ClientConfig is what a node needs to follow a host.
type ClientConfig struct {
	// Addr is the host's, for messages.
	Addr   string
	Secret proto.Secret
	// Games are those that this program has. With Strict it joins no other, though it follows a reload.
	Games  []world.Game
	Strict bool
	// ReachWithin is how long to try for the first connection.
	ReachWithin time.Duration
}

// A follower has two states, which change apart: a link can be lost while
// buffered ticks still run, and a world can diverge on a good link.

// linkState is how far a follower has got with the host.
type linkState uint8

const (
	reaching  linkState = iota // no link yet; to greeting
	greeting                   // the hello is sent; to welcomed or relinking
	welcomed                   // the host has let it in; to relinking
	relinking                  // the link was lost; to greeting
)

// syncState is how a follower's replica stands to the log.
type syncState uint8

const (
	needsSnapshot syncState = iota // it has no replica, or one that the log in the inbox does not continue; to inStep
	inStep                         // it can go on from the log alone; to needsSnapshot or diverged
	diverged                       // a tick failed or gave another hash; to inStep, by the host's world
)

// follower is the client's role: it applies the host's log, and checks every hash.
type follower struct {
	*local
	client ClientConfig
	// game is the one that it has taken for an offer, and digest that game's; 0 before.
	offer  proto.Offer
	game   world.Game
	digest uint64
	// insists is set while the game is the one that a strict client named, which keeps its own assets.
	insists bool
	// shelf has the assets of the last snapshot, which game lacks; nil before the first.
	shelf *manifest.Shelf
	// name is the one that the host gave it.
	name, hostName string

	linkState linkState
	link      Link // nil while reaching or relinking
	heardAt   time.Time
	linkedAt  time.Time
	// early is a transfer that overtook the welcome, or the log before an upgrade.
	early *Transfer
	// awaitsAssets is a snapshot for which the shelf is not yet full.
	awaitsAssets *Transfer

	syncState syncState
	inbox     inbox.Inbox
	playout   playout.Buffer
	work      workMeter
	polledAt  time.Time
	// ticked is set if the last poll ran a tick, whose cost the next one measures.
	ticked bool
	// drawing is the time since that poll which is no part of that cost.
	drawing time.Duration

	// mayHaveKeysDown is set from a new epoch until its world has come, since its log may have lost a release.
	mayHaveKeysDown bool

	// The rest of this group is for a session that outlives its host. linkTerm is the host's when the link was made.
	linkTerm proto.Term
	// deserted is set once the host has stepped down, and rewound while the replica may hold more than the new host's log.
	deserted, rewound bool
	// It keeps its calls for a handover until summonedUntil.
	summonedUntil             time.Time
	canTakeOver, toldStranded bool
	echo                      time.Duration
	trimAt                    time.Time

	sender   sender
	reportAt time.Time
	pulse    proto.Pulse
	roster   []event.Peer

	dispute *dispute
	desyncs []time.Time
}

func newFollower(l *local, cfg ClientConfig, now time.Time) *follower {
	f := &follower{local: l, client: cfg, heardAt: now, polledAt: now}
	if l.Replica != nil {
		f.take(gamelookup.Describe(l.World.Game()), l.World.Game())
	}
	return f
}

func (f *follower) receive(link Link, message proto.Message, reliable bool, now time.Time) {
	if link != f.link {
		return
	}
	if both, isPair := message.(*proto.PulsedLog); isPair {
		f.receive(link, &both.Log, reliable, now)
		f.receive(link, &both.Pulse, reliable, now)
		return
	}
	if pulse, isPulse := message.(*proto.Pulse); isPulse && pulse.Busy {
		f.heardAt = now // also before the welcome, since a new host's first tick may be a long one
	}
	// A log before the welcome answers a request from when this link was a call, and may no longer fit.
	if _, isLog := message.(*proto.Log); (isLog || !reliable) && f.linkState != welcomed {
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
		err = f.inbox.Add(m, reliable, func(entry proto.Entry) { f.arrived(entry, now) })
		f.noticeGap()
		if err == nil {
			f.retryEarly(now)
		}
	case *proto.Pulse:
		f.heardPulse(m, now)
	case *proto.Roster:
		f.roster = describePeers(m.Peers)
	default:
		err = fmt.Errorf("a %T out of place", m)
	}
	f.failOn(err)
}

func (f *follower) heardPulse(m *proto.Pulse, now time.Time) {
	f.pulse = *m
	f.sender.confirmed = max(f.sender.confirmed, m.Mark)
	if f.echo == 0 && m.Stamp > 0 {
		f.reportAt = now // a new host waits for its lease
	}
	f.echo = max(f.echo, m.Stamp)
	f.outbox.ForgetSettled(m.Safe)
	if m.Summons {
		f.summonedUntil = now.Add(orphanAfter)
	}
}

func (f *follower) arrived(entry proto.Entry, now time.Time) {
	if f.Replica == nil {
		return
	}
	switch e := entry.(type) {
	case *proto.Tick:
		f.playout.Arrived(now)
	case *proto.SetClock:
		f.playout.Restart(f.World.Game().Hz, e.Clock.Speed)
	}
}

// noticeGap stops at a part of the log that the host has skipped, since a snapshot comes in its place.
func (f *follower) noticeGap() {
	if f.syncState == inStep && f.inbox.First() != f.State.Index {
		f.syncState = needsSnapshot
	}
}

func (f *follower) poll(_ context.Context, now time.Time) time.Time {
	f.notePoll(now)
	f.watchHost(now)
	f.keepJournal(now)
	wake := earliest(now.Add(watchEvery), f.sendCommands(now), f.sendReport(now))
	for !f.done && f.syncState == inStep && f.inbox.Next() != nil {
		if _, isTick := f.inbox.Next().(*proto.Tick); !isTick {
			f.applyNext(now)
			continue
		}
		if at := f.playout.DueAt(f.inbox.Ticks()); at.After(now) {
			return earliest(wake, at, f.reportAt)
		}
		f.ticked = true
		f.applyNext(now)
		return now
	}
	return earliest(wake, f.reportAt)
}

// applyNext follows the first entry of the inbox.
func (f *follower) applyNext(now time.Time) {
	switch entry := f.inbox.Next().(type) {
	case *proto.Tick:
		f.runTick(entry, now)
	case *proto.Upgrade:
		f.syncState = needsSnapshot // which the host has sent
	default:
		f.inbox.Pop()
		f.failOn(f.apply(context.Background(), entry, replica.Verify, now))
		switch entry.(type) {
		case *proto.End:
			f.finish(&proto.Goodbye{}, nil)
		case *proto.Accession, *proto.Enrolment:
			f.reportAt = now // the host waits for a majority to hold it
		}
	}
}

// notePoll measures the last tick, and keeps this peer's own stall from counting as the host's silence.
func (f *follower) notePoll(now time.Time) {
	elapsed := now.Sub(f.polledAt)
	f.polledAt = now
	if f.ticked {
		f.work.add(max(elapsed-f.drawing, 0))
	}
	f.ticked, f.drawing = false, 0
	if elapsed > ownStall {
		f.heardAt = earliest(f.heardAt.Add(elapsed), now)
		f.linkedAt = earliest(f.linkedAt.Add(elapsed), now)
	}
}

func (f *follower) runTick(tick *proto.Tick, now time.Time) {
	err := f.apply(context.Background(), tick, replica.Verify, now)
	mismatch, differs := errors.AsType[*replica.Mismatch](err)
	if err != nil && !differs {
		f.finish(&proto.Goodbye{}, fmt.Errorf("this peer cannot run what the host ran: %w", err))
		return
	}
	f.inbox.SkipTo(f.State.Index) // a tick that failed stays, to run again on the host's world
	if differs {
		f.diverge(mismatch, now)
	}
}

func (f *follower) sendReport(now time.Time) time.Time {
	every := reportEvery
	if f.fastForward() {
		every = fastReportEvery
	} else if f.isCrowd(len(f.roster)) {
		every = crowdReportEvery
	}
	if due(&f.reportAt, every, now) && f.linkState == welcomed {
		report := &proto.Report{Received: f.inbox.End(), Loaded: f.link.Stats().Loaded, Echo: f.echo}
		if f.syncState == inStep {
			report.InStep = true
			report.Applied, report.Tick, report.Hash = f.State.Index, f.State.Tick, f.State.Hash
			report.TickCost = f.work.mean()
		}
		f.link.SendDatagram(proto.Encode(report))
	}
	return f.reportAt
}
