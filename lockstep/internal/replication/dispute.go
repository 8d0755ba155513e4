package replication

// A desync, from both sides. The client stops on the tick that differs and
// says so. The host sends its own world of that tick, which is both the evidence
// and the repair. The client answers with its world, so that each side can
// compare the two without trusting the other's account.

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// dispute is one side's account of a desync.
type dispute struct {
	Case
	since time.Time
	// worldTick is Tick, or the tick before if the client could not run Tick at all.
	worldTick  int64
	ownTables  world.TableHashes
	sent, last bool
	// next is a later desync whose message overtook this one's testimony.
	next *proto.Desync
}

func wireTables(tables world.TableHashes) []proto.TableHash {
	var list []proto.TableHash
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		list = append(list, proto.TableHash{Name: name, Hash: tables[name]})
	}
	return list
}

func (d *dispute) compare(theirs []proto.TableHash) {
	if tables := (world.TableHashes{}); len(theirs) > 0 && d.ownTables != nil {
		for _, t := range theirs {
			tables[t.Name] = t.Hash
		}
		d.Tables = d.ownTables.Differing(tables)
	}
}

func (d *dispute) addNote(note string) { d.Note = strings.TrimPrefix(d.Note+"; "+note, "; ") }

func (d *dispute) noteEvidence(t *proto.Transfer) {
	if len(t.World) == 0 {
		d.addNote("the host's history no longer reaches that tick, so rows cannot be compared")
	}
	if t.HostSuspected {
		d.addNote("most clients differ from the host on that tick, so the host is the likely cause")
	}
}

func newDispute(name string, tick int64, failed bool, now time.Time) *dispute {
	d := &dispute{Case: Case{Tick: tick, Name: name}, since: now, worldTick: tick}
	if failed {
		d.worldTick--
		d.addNote("the tick failed on the peer, so the worlds are those of the tick before")
	}
	return d
}

// noteState describes the host's world for the dump.
func (d *dispute) noteState(seats []proto.Seat, hostHash uint64) {
	state := proto.State{Tick: d.worldTick, Hash: hostHash, Clock: proto.Clock{Speed: 1}, Seats: seats}
	d.State = state.Encode()
}

// recent adds now to a list of desyncs and forgets the old ones.
func recent(desyncs []time.Time, now time.Time) []time.Time {
	return append(slices.DeleteFunc(desyncs, func(at time.Time) bool { return now.Sub(at) > desyncWindow }), now)
}

func xor(data, with []byte) []byte {
	mixed := slices.Clone(data)
	n := min(len(data), len(with))
	subtle.XORBytes(mixed, data[:n], with[:n])
	return mixed
}

func (s *Sequencer) heardDesync(p *peer, m *proto.Desync, now time.Time) error {
	if d := p.dispute; d != nil && d.sent {
		d.next = m
		return nil
	}
	s.closeDispute(p, nil, now)
	if p.desyncs = recent(p.desyncs, now); m.Tick < 1 || m.Tick > s.State.Tick || len(p.desyncs) > 2*maxDesyncs {
		return errors.New("a desync that cannot be")
	}
	d, history := newDispute(p.name, m.Tick, m.Failed, now), s.World.History()
	d.ownTables, d.Host = history.TableHashes(d.worldTick), history.Snapshot(d.worldTick)
	d.compare(m.Tables)
	hash, _ := s.journal.hashAt(d.worldTick)
	d.noteState(s.State.Seats, hash)
	p.dispute, p.progressAt, s.pace.stale = d, now, true
	s.desyncsAt[m.Tick]++
	s.sendEvidence(p, now)
	return nil
}

// sendEvidence waits briefly for the other clients' verdicts on the same tick.
func (s *Sequencer) sendEvidence(p *peer, now time.Time) {
	d := p.dispute
	undecided := func(other *peer) bool {
		return other.dispute == nil && other.report.Tick < d.Tick && !other.silent(now)
	}
	if d.sent || now.Sub(d.since) < verdictWithin && slices.ContainsFunc(s.peers, undecided) {
		return
	}
	differing := s.desyncsAt[d.Tick]
	evidence := &proto.Transfer{
		Purpose: proto.Evidence, Tick: d.worldTick, Tables: wireTables(d.ownTables), World: d.Host,
		HostSuspected: differing >= 2 && 2*differing > len(s.peers),
	}
	d.sent = true
	d.noteEvidence(evidence)
	p.link.Transfer(evidence)
	if d.Host == nil {
		s.closeDispute(p, nil, now)
		s.sendSnapshot(p, now)
	}
}

// ReceiveTransfer implements [Machine].
func (s *Sequencer) ReceiveTransfer(link Link, t *proto.Transfer, now time.Time) {
	p := s.byLink[link]
	if p == nil || p.dispute == nil || t.Purpose != proto.Testimony || t.Tick != p.dispute.worldTick {
		return
	}
	d := p.dispute
	if s.closeDispute(p, xor(t.World, d.Host), now); d.last {
		s.drop(p, proto.Desynced, desyncedTooOften, now)
	} else if d.next != nil {
		s.Receive(link, d.next, true, now)
	}
}

// closeDispute reports what is known, with the client's world if that came.
func (s *Sequencer) closeDispute(p *peer, theirs []byte, now time.Time) {
	if p.dispute == nil {
		return
	}
	p.dispute.Peer, p.progressAt = theirs, now
	s.cfg.Sink.Investigate(p.dispute.Case)
	p.dispute = nil
	if !slices.ContainsFunc(s.peers, func(p *peer) bool { return p.dispute != nil }) {
		clear(s.desyncsAt)
	}
}

var desyncedTooOften = fmt.Sprintf("%d desyncs within %v", maxDesyncs, desyncWindow)

// desync stops a follower on a tick that failed or gave another hash.
func (f *Follower) desync(tick int64, failure error, now time.Time) {
	if f.closeDispute(); f.Done {
		return
	}
	d := newDispute(f.name, tick, failure != nil, now)
	if failure != nil {
		d.addNote(failure.Error())
	}
	f.desyncs = recent(f.desyncs, now)
	d.ownTables, d.Peer, d.last = f.tables(), f.World.Snapshot(), len(f.desyncs) >= maxDesyncs
	d.noteState(f.State.Seats, f.State.Hash)
	f.dispute, f.inStep = d, false
	if f.welcomed {
		f.link.Send(&proto.Desync{Tick: tick, Failed: failure != nil, Tables: wireTables(d.ownTables)})
	} else {
		f.relink() // its hello may have said that it is in step
	}
}

func (f *Follower) heardEvidence(t *proto.Transfer, now time.Time) error {
	d := f.dispute
	if d == nil || t.Tick != d.worldTick { // a snapshot has overtaken that desync
		if len(t.World) > 0 {
			f.link.Transfer(&proto.Transfer{Purpose: proto.Testimony, Tick: t.Tick})
		}
		return nil
	}
	d.compare(t.Tables)
	d.noteEvidence(t)
	if len(t.World) == 0 {
		f.closeDispute() // a snapshot follows
		return nil
	}
	d.Host = t.World
	testimony := &proto.Transfer{Purpose: proto.Testimony, Tick: t.Tick}
	if len(d.Peer) <= t.MaxAnswerBytes() {
		testimony.World = xor(d.Peer, d.Host)
	}
	f.link.Transfer(testimony)
	if f.closeDispute(); f.Done || f.inStep || f.State.Tick != t.Tick {
		return nil
	}
	w, err := world.Restore(context.Background(), f.game, t.World, f.worldOptions())
	if err != nil {
		return err
	}
	f.adopt(w, f.State, now)
	return nil
}

func (f *Follower) closeDispute() {
	d := f.dispute
	if d == nil {
		return
	}
	f.dispute = nil
	f.cfg.Sink.Investigate(d.Case)
	if d.last {
		f.finish(&proto.Goodbye{Reason: proto.Desynced, Text: desyncedTooOften}, fmt.Errorf("%w: %s; \"check run\" finds the cause", ErrDesync, desyncedTooOften))
	}
}

func (f *Follower) announceResync() {
	f.cfg.Sink.Emit(event.Resynced{Tick: f.State.Tick, Hash: event.Hash(f.World.Hash())})
	f.announcePause()
}
