package replication

import (
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
)

// diverge stops on a tick that failed or gave another hash, and tells the host.
func (f *follower) diverge(mismatch *replica.Mismatch, now time.Time) {
	f.syncState = diverged
	f.closeDispute()
	if f.done {
		return
	}
	failed := mismatch.Failure != nil
	d := newDispute(f.name, mismatch.Tick, failed, now)
	if failed {
		d.addNote(mismatch.Failure.Error())
	}
	f.desyncs = recent(f.desyncs, now)
	d.last = len(f.desyncs) >= maxDesyncs
	d.describeHost(f.Replica, f.State.Hash)
	d.ownTables, d.Peer = f.World.TableHashes(), snapshot.Of(f.World)
	f.dispute = d
	if f.linkState == welcomed {
		f.link.Expect(d.Peer)
		f.link.Send(&proto.Desync{Tick: d.Tick, Failed: failed, Tables: listTables(d.ownTables)})
	} else {
		f.relink() // its hello may have said that it is in step
	}
}

func (f *follower) heardEvidence(t *Transfer, now time.Time) error {
	d := f.dispute
	testimony := &Transfer{Head: proto.Transfer{Purpose: proto.Testimony, Tick: t.Head.Tick}, Against: t.World}
	if d == nil || t.Head.Tick != d.worldTick { // a snapshot has overtaken that desync
		if t.World != nil {
			f.link.Transfer(testimony)
		}
		return nil
	}
	d.compareTables(t.Head.Tables)
	d.noteEvidence(t)
	if t.World == nil {
		f.closeDispute() // a snapshot follows
		return nil
	}
	d.Host.Snapshot = t.World
	if d.Peer.Size() <= t.MaxAnswerBytes() {
		testimony.World = d.Peer
	}
	f.link.Transfer(testimony)
	f.closeDispute()
	if f.done || f.syncState != diverged {
		return nil
	}
	return f.adopt(replica.Checkpoint{Game: f.World.Game(), State: f.State, Snapshot: t.World}, now)
}

func (f *follower) closeDispute() {
	d := f.dispute
	if d == nil {
		return
	}
	f.dispute = nil
	f.output = append(f.output, d.Desync)
	if d.last {
		err := fmt.Errorf("%w: %s; \"check run\" finds the cause", replica.ErrDesync, desyncedTooOften)
		f.finish(&proto.Goodbye{Reason: proto.Desynced, Text: desyncedTooOften}, err)
	}
}
