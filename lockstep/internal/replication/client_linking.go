package replication

// How a follower gets a link, loses it, and gets another.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replication/inbox"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func (f *follower) opened(link Link, now time.Time) {
	f.linkState, f.link, f.linkedAt, f.echo = greeting, link, now, 0
	hello := &proto.Hello{
		Version: proto.Version, SQLite: world.SQLiteVersion(), Secret: f.client.Secret,
		Name: f.cfg.Name, Run: f.cfg.Run, Spectate: f.cfg.Spectate, Seated: f.sworn.seated,
		Game: f.digest, Epoch: f.epoch, InStep: f.syncState == inStep && !f.inbox.HasUpgrade(), Index: f.inbox.End(),
	}
	if f.sworn.outlivesHost() {
		hello.Secret = f.sworn.ticket
	}
	if f.name == hostName && hello.Spectate {
		hello.Name = cmp.Or(hello.Name, "ex-host")
	}
	if hello.InStep {
		hello.Term = f.inbox.LatestTerm(f.State.Succession.Term)
	}
	link.Send(hello)
}

func (f *follower) heardGoodbye(goodbye *proto.Goodbye) {
	if goodbye.Reason != proto.NotHosting || !f.sworn.outlivesHost() {
		f.finish(nil, (*Dismissal)(goodbye))
		return
	}
	f.desert()
	f.leaveHost()
	if f.epoch == 0 {
		f.linkState = reaching // it has never had a host
	}
}

func (f *follower) heardOffer(offer *proto.Offer) {
	if f.consider(offer) {
		f.link.Send(&proto.Accept{})
	}
}

// consider takes the offered game, or else leaves the session.
func (f *follower) consider(offer *proto.Offer) (taken bool) {
	game, err := f.gameFor(offer)
	if err != nil {
		f.finish(&proto.Goodbye{Reason: proto.OtherGame, Text: err.Error()}, fmt.Errorf("%w: the host plays by %w", ErrRefused, err))
		return false
	}
	f.take(offer, game)
	return true
}

// gameFor follows the host from one version of a game to the next, but not to another game.
func (f *follower) gameFor(offer *proto.Offer) (world.Game, error) {
	if *offer == f.offer {
		return f.game, nil
	}
	if f.digest == 0 {
		return gamelookup.Find(offer, f.client.Games, f.client.Strict)
	}
	offered, ours := gamelookup.Outline(offer.Identity), gamelookup.Outline(f.offer.Identity)
	if offered.Name != ours.Name || offered.Hz != ours.Hz {
		return world.Game{}, fmt.Errorf("%w: the host now runs another game, %q", gamelookup.ErrOtherGame, offer.Name)
	}
	return gamelookup.Follow(f.game, offer, f.client.Games)
}

func (f *follower) take(offer *proto.Offer, game world.Game) {
	unchanged := offer.Identity == f.offer.Identity && offer.Assets == f.offer.Assets
	f.insists = f.client.Strict && f.digest == 0 || f.insists && unchanged
	f.offer, f.game, f.digest = *offer, game, digestOf(offer.Identity)
}

func (f *follower) heardWelcome(welcome *proto.Welcome, now time.Time) error {
	if f.linkState != greeting || f.digest == 0 {
		return errors.New("a welcome out of place")
	}
	if f.Replica != nil && (welcome.Lineage == nil || welcome.Lineage.Host.Run == f.State.Succession.Host.Run) {
		f.emit(event.Reconnected{Tick: f.State.Tick})
	}
	if f.epoch != 0 && welcome.Epoch != f.epoch {
		f.enterEpoch(welcome)
	}
	if welcome.Lineage != nil {
		f.heardLineage(welcome)
	}
	if welcome.Mark > f.outbox.Last() {
		return errors.New("the host has commands that this client never sent")
	}
	f.linkState, f.reportAt = welcomed, now
	if f.epoch != welcome.Epoch || f.ownSeat() == nil { // else any move to another seat is still to come in the log
		f.player = welcome.Player
	}
	f.epoch, f.name, f.hostName = welcome.Epoch, welcome.Name, welcome.Host
	f.sender = sender{confirmed: welcome.Mark, streamed: welcome.Mark}
	f.retryEarly(now)
	return nil
}

// enterEpoch forgets a log that a resumed host no longer has, and tells what went with it.
// With succession it can also be the other way round: a resumed host has given way to one that went on without it.
func (f *follower) enterEpoch(welcome *proto.Welcome) {
	shared := welcome.Mark
	givesWay := welcome.Lineage != nil && (welcome.Epoch == f.before.epoch || f.epoch == f.before.ownEpoch)
	if givesWay {
		shared = min(shared, f.before.mark) // the two logs have other commands under the numbers since
	}
	f.outbox.ForgetSettled(math.MaxInt64)
	lost := max(f.outbox.Last()-shared, 0)
	unlogged := f.outbox.TakeAfter(shared)
	f.outbox.NumberFrom(welcome.Mark)
	f.before = epochBefore{epoch: f.epoch, mark: welcome.Mark}
	for _, p := range unlogged {
		if p.Quiet {
			lost--
		}
	}
	f.reject("it was lost when the host resumed the session", unlogged...)
	if !givesWay {
		f.notice("the host resumed the session from a recording: play after that is lost, with %d of your inputs and controls", lost)
	} else if lost > 0 {
		f.notice("the session has gone on without the restarted host, so %d of your inputs and controls are lost", lost)
	}
	f.syncState, f.inbox, f.roster = needsSnapshot, inbox.Inbox{}, nil
	f.mayHaveKeysDown = true
}

func (f *follower) lost(link Link, err error, _ time.Time) {
	if link != f.link {
		return
	}
	if errors.Is(err, proto.ErrMalformed) || errors.Is(err, world.ErrLimit) {
		f.failOnTransfer(err)
		return
	}
	f.relink()
}

func (f *follower) relink() {
	if f.linkState == welcomed && f.Replica != nil && !f.deserted && !f.toldStranded {
		f.notice("lost the connection to the host; trying again for up to %v", f.cfg.GiveUpAfter)
	}
	f.leaveHost()
}

func (f *follower) unlink(goodbye *proto.Goodbye) {
	if f.link != nil {
		f.link.Close(goodbye)
		f.linkState, f.link, f.early, f.awaitsAssets = relinking, nil, nil, nil
	}
}

// leaveHost closes the link, and tells the user nothing.
func (f *follower) leaveHost() {
	f.unlink(nil)
	f.closeDispute()
}

func (f *follower) resign(time.Time) { f.leaveHost() }

func (f *follower) watchHost(now time.Time) {
	silence := now.Sub(f.heardAt)
	silenceOnLink := min(silence, now.Sub(f.linkedAt))
	switch {
	case f.done:
	case f.linkState == reaching && silence > f.client.ReachWithin && f.sworn.outlivesHost():
		const text = "%w within %v: %w; try again, or ask the players for their host's invite"
		f.finish(nil, fmt.Errorf(text, ErrUnreachable, f.client.ReachWithin, ErrOnlyAPlayer))
	case f.linkState == reaching && silence > f.client.ReachWithin:
		f.finish(nil, fmt.Errorf("%w at %s within %v", ErrUnreachable, f.client.Addr, f.client.ReachWithin))
	case silence > f.cfg.GiveUpAfter && !f.awaitsTakeover():
		f.finish(nil, fmt.Errorf("%w: nothing heard for %v", ErrHostLost, f.cfg.GiveUpAfter))
	case f.link != nil && silenceOnLink > f.patience():
		f.relink() // a new connection is quicker than waiting out QUIC's back-off
	}
}

func (f *follower) awaitsTakeover() bool { return f.cfg.AwaitTakeover && f.toldStranded }

// patience is how long a link may be silent. A newcomer may have to wait its turn for a snapshot,
// but a player must be back before its seat is given up, though the host died in the handshake.
func (f *follower) patience() time.Duration {
	if f.linkState == greeting && f.Replica == nil {
		return handshakeWithin
	}
	return relinkAfter
}

func (f *follower) failOn(err error) {
	if err != nil {
		f.finish(&proto.Goodbye{Reason: proto.Malformed}, fmt.Errorf("%w: it sent something unusable: %w", ErrHostLost, err))
	}
}

// quit lets what was submitted before still reach the host.
func (f *follower) quit(time.Time) {
	if f.linkState == welcomed {
		f.streamCommands()
	}
	f.finish(&proto.Goodbye{}, nil)
}

func (f *follower) finish(goodbye *proto.Goodbye, err error) {
	if !f.done {
		f.done, f.err = true, err
		f.unlink(goodbye)
		f.closeDispute()
	}
}
