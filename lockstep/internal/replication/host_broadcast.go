package replication

// What a host sends to all. Nearly all of its cost for a peer is by the packet, so while ticks come quickly
// a peer on a clean link gets one for each, and nothing else: the next round is its repeat, and carries its pulse.

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/proto"
)

// broadcast sends what is due and says when more will be.
func (s *sequencer) broadcast(now time.Time) time.Time {
	r := &s.rounds
	if len(s.peers) == 0 {
		r.fresh = false
		r.restart(s.journal.End())
		return s.watchAt
	}
	spacing := s.spacing(now)
	if at, wanted := r.nextAt(spacing); wanted && !now.Before(at) {
		if s.fastForward() || !s.sendRound(now) {
			s.streamToAll(now)
		}
		r.sent(s.journal.End(), now)
		r.tickAt, spacing = s.pace.ranAt, s.spacing(now)
	}
	if due(&r.streamAt, streamEvery, now) {
		s.backUpRounds(now)
	}
	if due(&r.pulseAt, pulseEvery, now) {
		s.sendPulses(nil, now)
	}
	if at, wanted := r.nextAt(spacing); wanted {
		return earliest(at, r.streamAt, r.pulseAt)
	}
	return earliest(r.streamAt, r.pulseAt)
}

func (s *sequencer) hasCrowd() bool { return s.isCrowd(len(s.peers)) }

// isUrgent reports whether an entry needs a round of its own. The others wait for their tick, or for the stream.
func (s *sequencer) isUrgent(entry proto.Entry) bool {
	switch entry.(type) {
	case *proto.Act:
		return false
	case *proto.Join, *proto.Leave:
		return !s.hasCrowd()
	}
	return true
}

// spacing is the least time from the last round to the next.
func (s *sequencer) spacing(now time.Time) time.Duration {
	if s.hasCrowd() {
		return s.crowdSpacing(now)
	}
	if s.fastForward() {
		return batchEvery
	}
	return minRound
}

// crowdSpacing goes by the starts of quick ticks, so that each round leaves right after one, however long that took.
func (s *sequencer) crowdSpacing(now time.Time) time.Duration {
	switch {
	case !s.rounds.fresh || !s.ticksQuickly(now):
		return crowdRound
	case s.pace.ranAt.Sub(s.rounds.tickAt) < crowdRound:
		return crowdRound + quickTick // the tick that it waits for comes before then
	}
	return 0
}

// ticksQuickly reports whether another round is sure to follow soon.
func (s *sequencer) ticksQuickly(now time.Time) bool {
	stands := s.State.Paused() || s.State.Clock.Awaited > 0 || s.ending() || !s.mayTick(now)
	return !stands && !s.fastForward() && clock.Period(s.hz, s.clock.Speed()) <= quickTick
}

// isClean reports whether a peer can do with one packet for each tick.
func (p *peer) isClean(now time.Time) bool {
	return now.Sub(p.loss.lostAt) > cleanAfter && !p.load.pending && p.dispute == nil
}

// sendRound sends as many of the last rounds as fit. It is false if not even the newest did.
func (s *sequencer) sendRound(now time.Time) bool {
	r, log := &s.rounds, s.nextRound()
	if log == nil {
		return false
	}
	quick := s.ticksQuickly(now)
	if quick && r.fresh && r.pulseAt.Sub(now) <= quickTick+minRound && len(log.Entries) <= datagramRoom-pulseRoom {
		r.pulseAt = now.Add(pulseEvery)
		s.sendPulses(log, now)
		return true
	}
	data := proto.Encode(log)
	for _, p := range s.peers {
		if p.link != nil && (r.fresh || !quick || !p.isClean(now)) {
			p.link.SendDatagram(data)
		}
	}
	return true
}

func (s *sequencer) nextRound() *proto.Log {
	for _, start := range s.rounds.nextStarts() {
		size := s.journal.BytesFrom(start)
		if size > 0 && size <= datagramRoom && start >= s.journal.First() {
			log, _ := s.journal.Read(start, size)
			return log
		}
	}
	return nil
}

func (s *sequencer) streamToAll(now time.Time) {
	for _, p := range s.peers {
		s.stream(p)
	}
	s.rounds.streamAt = now.Add(streamEvery)
}

// backUpRounds streams to each peer that the datagrams may have failed.
func (s *sequencer) backUpRounds(now time.Time) {
	quick := s.ticksQuickly(now)
	for _, p := range s.peers {
		if max(p.report.Received, p.cursor) >= p.owed.index {
			p.owed = owed{index: s.journal.End(), since: now}
		}
		overdue := now.Sub(p.owed.since) > p.loss.roundTrip+confirmWithin
		if !quick || overdue || !p.isClean(now) {
			s.stream(p)
		}
	}
}

// owed is a place in the log up to which a peer should soon confirm. Not every lost datagram is a lost packet: a queue may drop it.
type owed struct {
	index int64
	since time.Time
}

// stream sends a peer the log that it lacks, as far as it has room.
func (s *sequencer) stream(p *peer) {
	j := &s.journal
	p.cursor = max(p.cursor, p.report.Received)
	if p.link == nil || p.report.Applied < j.First() || p.cursor < j.First() {
		return // it needs a snapshot
	}
	for p.cursor < j.End() && j.BytesFrom(p.report.Received)-j.BytesFrom(p.cursor) < maxInFlightBytes {
		var log *proto.Log
		log, p.cursor = j.Read(p.cursor, maxMessageBytes)
		p.link.Send(log)
	}
}

// sendPulses puts each in one datagram with a round, unless that is nil.
func (s *sequencer) sendPulses(round *proto.Log, now time.Time) {
	var roster []byte
	if due(&s.rounds.rosterAt, s.rosterGap(rosterEveryPerPeer), now) {
		roster = proto.Encode(&proto.Roster{Peers: s.roster(now)})
	}
	both := &proto.PulsedLog{Pulse: s.pulse(now)}
	var message proto.Message = &both.Pulse
	if round != nil {
		both.Log, message = *round, both
	}
	for _, p := range s.peers {
		if p.link == nil {
			continue
		}
		both.Pulse.Mark = s.mark(p)
		p.link.SendDatagram(proto.Encode(message))
		if roster != nil && now.Sub(p.progressAt) < silentAfter { // not onto a stream that is stuck
			p.link.SendEncoded(roster)
		}
	}
}

func (s *sequencer) rosterGap(perPeer time.Duration) time.Duration {
	return max(rosterEvery, time.Duration(len(s.peers))*perPeer)
}

func (s *sequencer) roster(now time.Time) []proto.Peer {
	peers := make([]proto.Peer, 0, len(s.peers)+1)
	if s.self.player != 0 {
		peers = append(peers, proto.Peer{Name: s.self.name, Player: s.self.player, Verified: s.State.Tick})
	}
	for _, p := range s.peers {
		peers = append(peers, proto.Peer{
			Name: p.name, Player: p.player, RoundTrip: p.loss.roundTrip, Loss: p.loss.share, Relayed: p.loss.relayed,
			Verified: p.report.Tick, Behind: s.State.Tick - p.report.Tick, Silent: p.silent(now), Loading: p.load.pending,
		})
	}
	return peers
}
