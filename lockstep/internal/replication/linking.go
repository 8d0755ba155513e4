package replication

// How a follower gets a link, loses it, and gets another.

import (
	"errors"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Opened implements [Machine].
func (f *Follower) Opened(link Link, now time.Time) {
	if !f.WantsLink() {
		link.Close(nil)
		return
	}
	f.link, f.linkedAt, f.reached = link, now, true
	hello := &proto.Hello{
		Version: proto.Version, Secret: f.client.Secret, Name: f.cfg.Name, Run: f.cfg.Run,
		Spectate: f.cfg.Spectate, SQLite: world.SQLiteVersion(), Game: f.digest, Epoch: f.epoch, InStep: f.whole(), Index: f.inbox.end(),
	}
	link.Send(hello)
}

func (f *Follower) heardOffer(offer *proto.Offer) {
	game, err := replica.Find(offer, f.client.Games, f.client.Strict)
	if err == nil && f.World != nil {
		err = fmt.Errorf("%w: the host now runs another game, %q", replica.ErrOtherGame, offer.Name)
	}
	if err != nil {
		f.finish(&proto.Goodbye{Reason: proto.OtherGame, Text: err.Error()}, fmt.Errorf("%w: the host plays by %w", ErrRefused, err))
		return
	}
	f.game, f.digest = game, xxh3.HashString(offer.Identity)
	f.link.Send(&proto.Accept{})
}

func (f *Follower) heardWelcome(welcome *proto.Welcome, now time.Time) error {
	if f.welcomed || f.digest == 0 {
		return errors.New("a welcome out of place")
	}
	if f.World != nil {
		f.cfg.Sink.Emit(event.Reconnected{Tick: f.State.Tick})
	}
	if f.epoch != 0 && welcome.Epoch != f.epoch {
		f.enterEpoch(welcome)
	}
	if welcome.Mark > f.outbox.last {
		return errors.New("the host has commands that this client never sent")
	}
	f.welcomed, f.epoch, f.Player, f.name, f.reportAt = true, welcome.Epoch, welcome.Player, welcome.Name, now
	f.sender = sender{confirmed: welcome.Mark, streamed: welcome.Mark}
	if early := f.early; early != nil {
		f.early = nil
		f.ReceiveTransfer(f.link, early, now)
	}
	return nil
}

// enterEpoch forgets a log that a resumed host no longer has, and tells what went with it.
func (f *Follower) enterEpoch(welcome *proto.Welcome) {
	o := &f.outbox
	lost := max(o.last-welcome.Mark, 0)
	f.reject("it was lost when the host resumed the session", o.take(welcome.Mark+1, max(o.last, welcome.Mark))...)
	f.notice("the host resumed the session from a recording: play after that is lost, with %d of your inputs and controls", lost)
	o.last = welcome.Mark
	f.inbox, f.inStep, f.roster = inbox{}, false, nil
}

func (f *Follower) heardGoodbye(goodbye *proto.Goodbye) {
	kind := ErrRefused
	if goodbye.Reason == proto.Desynced {
		kind = ErrDesync
	}
	f.finish(nil, fmt.Errorf("%w: %s", kind, goodbye.Text))
}

// Lost implements [Machine].
func (f *Follower) Lost(link Link, err error, _ time.Time) {
	if link != f.link {
		return
	}
	if errors.Is(err, proto.ErrMalformed) {
		f.failOn(err)
		return
	}
	f.relink()
}

// DialFailed takes an error that another try would not mend.
func (f *Follower) DialFailed(err error) { f.finish(nil, err) }

func (f *Follower) relink() {
	if f.welcomed && f.World != nil {
		f.notice("lost the connection to the host; trying again for up to %v", f.client.GiveUpAfter)
	}
	f.unlink(nil)
	f.closeDispute()
}

func (f *Follower) unlink(goodbye *proto.Goodbye) {
	if f.link != nil {
		f.link.Close(goodbye)
	}
	f.link, f.welcomed, f.early = nil, false, nil
}

func (f *Follower) watchHost(now time.Time) {
	switch silence := now.Sub(f.heardAt); {
	case f.Done:
	case !f.reached && silence > f.client.ReachWithin:
		f.finish(nil, fmt.Errorf("%w at %s: no answer within %v; check the address, and that its UDP port is open", ErrUnreachable, f.client.Addr, f.client.ReachWithin))
	case silence > f.client.GiveUpAfter:
		f.finish(nil, fmt.Errorf("%w: nothing heard for %v", ErrHostLost, f.client.GiveUpAfter))
	case f.link != nil && f.welcomed && min(silence, now.Sub(f.linkedAt)) > relinkAfter,
		f.link != nil && !f.welcomed && min(silence, now.Sub(f.linkedAt)) > handshakeWithin:
		f.relink() // a new connection is quicker than waiting out QUIC's back-off
	}
}

func (f *Follower) failOn(err error) {
	if err != nil {
		f.finish(&proto.Goodbye{Reason: proto.Malformed}, fmt.Errorf("%w: it sent something unusable: %w", ErrHostLost, err))
	}
}

// Quit implements [Machine]. What was submitted before still reaches the host.
func (f *Follower) Quit(time.Time) {
	if f.welcomed {
		f.streamCommands()
	}
	f.finish(&proto.Goodbye{}, nil)
}

func (f *Follower) finish(goodbye *proto.Goodbye, err error) {
	if !f.Done {
		f.Done, f.Err = true, err
		f.unlink(goodbye)
		f.closeDispute()
	}
}
