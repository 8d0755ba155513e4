package replication

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/journal"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// How a follower takes a world from its host.

func (f *follower) receiveTransfer(link Link, t *Transfer, now time.Time) {
	switch {
	case link != f.link:
	case t.Head.Purpose == proto.Assets:
		f.failOnTransfer(f.heardAssets(t.Assets, now))
	case f.linkState != welcomed:
		f.early = t
	case t.Head.Purpose == proto.Evidence:
		f.failOnTransfer(f.heardEvidence(t, now))
	default:
		f.failOnTransfer(f.heardSnapshot(t, now))
	}
}

func (f *follower) retryEarly(now time.Time) {
	if early := f.early; early != nil {
		f.early = nil
		f.receiveTransfer(f.link, early, now)
	}
}

// failOnTransfer does not blame the host for a world that is over this peer's own limits.
func (f *follower) failOnTransfer(err error) {
	if errors.Is(err, world.ErrLimit) {
		f.finish(&proto.Goodbye{}, fmt.Errorf("this peer cannot take the host's world: %w", err))
		return
	}
	f.failOn(err)
}

func (f *follower) heardSnapshot(t *Transfer, now time.Time) error {
	f.awaitsAssets = nil
	state, err := proto.DecodeState(t.Head.State)
	if err != nil {
		return err
	}
	if f.shouldRunUpTo(&state) {
		if f.inbox.End() < state.Index {
			f.early = t // the rest of the log is on its way, or word that it is skipped
			return nil
		}
		f.runUpTo(&state, now)
	}
	if f.done || f.link == nil {
		return nil
	}
	if state.Index < f.inbox.First() || f.syncState == inStep && state.Index == f.State.Index {
		f.reportAt = now // the log has already got this far, which the host should hear
		return nil
	}
	if !f.consider(&t.Head.Game) {
		return nil
	}
	if err := f.gatherAssets(); err != nil {
		return err
	}
	if !f.shelf.Full() {
		f.awaitsAssets = t
		f.link.Fetch(state.Index, f.shelf.Lacking())
		return nil
	}
	return f.adopt(replica.Checkpoint{Game: f.shelf.Equip(f.game), State: state, Snapshot: t.World}, now)
}

// shouldRunUpTo is true if few ticks come before the snapshot of an upgrade. They are run, so that none is missing
// from this peer's events and recording.
func (f *follower) shouldRunUpTo(state *proto.State) bool {
	return f.syncState == inStep && state.Reloads != f.State.Reloads && time.Duration(f.inbox.Ticks())*f.work.mean() <= maxRunBeforeUpgrade
}

func (f *follower) runUpTo(state *proto.State, now time.Time) {
	for !f.done && f.syncState == inStep && f.inbox.Next() != nil && f.State.Index < state.Index {
		f.applyNext(now)
	}
}

// adopt goes on from a world that the host sent.
func (f *follower) adopt(checkpoint replica.Checkpoint, now time.Time) error {
	if checkpoint.Snapshot == nil {
		return world.ErrDamaged
	}
	state := checkpoint.State
	done := f.link.Restoring(proto.Report{Received: f.inbox.End(), Echo: f.echo})
	r, err := checkpoint.Restore(context.Background(), replica.Loose(f.cfg.Limits))
	done()
	if errors.Is(err, replica.ErrOtherWorld) {
		return fmt.Errorf("%w: it does not have the hash that the host gave", world.ErrDamaged)
	} else if err != nil {
		return err
	}
	if f.syncState != diverged || f.journal.End() != state.Index { // a repair leaves the log as it was
		f.journal = journal.From(&state)
	}
	f.switchTo(r, now)
	f.inbox.SkipTo(state.Index)
	f.syncState, f.rewound = inStep, false
	f.noticeGap()
	f.playout.Restart(r.World.Game().Hz, f.inbox.LatestSpeed(state.Clock.Speed))
	f.reportAt = now
	if f.mayHaveKeysDown && f.ownSeat() != nil {
		f.letGoOfAll(now)
	}
	f.mayHaveKeysDown = false
	return nil
}

// letGoOfAll releases each key that the log has left down for this player, as a join would.
func (f *follower) letGoOfAll(now time.Time) {
	var down []string
	_ = f.World.View(context.Background(), func(v *world.View) (err error) { // fails only in a broken world
		down, err = world.Select[string](v, "SELECT action FROM held WHERE player_id = ? ORDER BY action", f.player)
		return err
	})
	for _, w := range f.State.Waiting {
		if f.owns(w) && w.Input.Kind == proto.InputPress && !slices.Contains(down, w.Input.Action) {
			down = append(down, w.Input.Action)
		}
	}
	for _, later := range f.unconfirmed(0) { // pressed anew while the world was on its way
		down = slices.DeleteFunc(down, func(action string) bool { return later.Input.Kind == proto.InputPress && later.Input.Action == action })
	}
	for _, action := range down {
		f.outbox.AddQuietly(proto.Command{Input: proto.Input{Kind: proto.InputRelease, Action: action}}, now)
	}
}
