package replication

import (
	"errors"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
)

func (s *sequencer) heardDesync(p *peer, m *proto.Desync, now time.Time) error {
	if d := p.dispute; d != nil && d.evidenceSent {
		d.next = m
		return nil
	}
	s.closeDispute(p, nil, now)
	p.desyncs = recent(p.desyncs, now)
	if m.Tick < 1 || m.Tick > s.State.Tick || len(p.desyncs) > 2*maxDesyncs {
		return errors.New("a desync that cannot be")
	}
	d := newDispute(p.name, m.Tick, m.Failed, now)
	hash, _ := s.journal.HashAt(d.worldTick)
	d.describeHost(s.Replica, hash)
	if m.Tick > s.journal.UpgradedAt() { // else the client's world is one of the old rules
		d.Host.Snapshot = snapshot.OfTick(s.World, d.worldTick)
		d.ownTables = s.World.History().TableHashes(d.worldTick)
	}
	d.compareTables(m.Tables)
	p.dispute, p.progressAt = d, now
	s.pace.stale = true
	s.desyncsAt[m.Tick]++
	s.sendEvidence(p, now)
	return nil
}

// sendEvidence waits briefly for the other clients' verdicts on the same tick.
func (s *sequencer) sendEvidence(p *peer, now time.Time) {
	d := p.dispute
	undecided := func(other *peer) bool {
		return other.dispute == nil && other.report.Tick < d.Tick && !other.silent(now)
	}
	if d.evidenceSent || now.Sub(d.since) < verdictWithin && slices.ContainsFunc(s.peers, undecided) {
		return
	}
	differing := s.desyncsAt[d.Tick]
	head := proto.Transfer{
		Purpose: proto.Evidence, Tick: d.worldTick, Tables: listTables(d.ownTables),
		HostSuspected: differing >= 2 && 2*differing > len(s.peers),
	}
	evidence := &Transfer{Head: head, World: d.Host.Snapshot}
	d.evidenceSent = true
	d.noteEvidence(evidence)
	p.link.Transfer(evidence)
	if d.Host.Snapshot == nil {
		s.closeDispute(p, nil, now)
		s.sendSnapshot(p, now)
	}
}

// receiveTransfer takes a testimony, the only world that a client sends.
func (s *sequencer) receiveTransfer(link Link, t *Transfer, now time.Time) {
	p := s.byLink[link]
	if p == nil || p.dispute == nil || p.dispute.Host.Snapshot == nil {
		return
	}
	d := p.dispute
	if t.Head.Purpose != proto.Testimony || t.Head.Tick != d.worldTick {
		return
	}
	s.closeDispute(p, t.World, now)
	if d.last {
		s.drop(p, proto.Desynced, desyncedTooOften, now)
	} else if d.next != nil {
		s.receive(link, d.next, true, now)
	}
}

// closeDispute reports what is known, with the client's world if that came.
func (s *sequencer) closeDispute(p *peer, theirs *snapshot.Snapshot, now time.Time) {
	d := p.dispute
	if d == nil {
		return
	}
	d.Peer, d.PeerIsRemote = theirs, true
	s.output = append(s.output, d.Desync)
	p.dispute, p.progressAt = nil, now
	if !slices.ContainsFunc(s.peers, func(p *peer) bool { return p.dispute != nil }) {
		clear(s.desyncsAt)
	}
}
