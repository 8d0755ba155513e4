package replication

import (
	"time"

	"github.com/tickbase/tickbase/proto"
)

// rounds times the sending of the log. A round is one datagram, which repeats the rounds just before it.
type rounds struct {
	// fresh is set when there is something that peers should have at once.
	fresh bool
	// starts holds where the log ended after each of the last rounds, oldest first.
	starts [datagramRounds]int64
	// repeats counts the rounds still to send if nothing new comes.
	repeats int
	sentAt  time.Time

	streamAt, pulseAt, rosterAt time.Time
}

func (r *rounds) restart(index int64) {
	for i := range r.starts {
		r.starts[i] = index
	}
	r.repeats = 0
}

// nextAt is when the next datagram is due, if any is.
func (r *rounds) nextAt(spacing time.Duration) (time.Time, bool) {
	if r.fresh {
		return r.sentAt.Add(spacing), true
	}
	return r.sentAt.Add(repeatAfter), r.repeats > 0
}

// sent notes a round that reached up to end.
func (r *rounds) sent(end int64, now time.Time) {
	r.repeats--
	if r.fresh {
		r.repeats = datagramRounds - 1
	}
	r.fresh, r.sentAt = false, now
	copy(r.starts[:], r.starts[1:])
	r.starts[datagramRounds-1] = end
}

// broadcast sends what is due and says when more will be.
func (s *sequencer) broadcast(now time.Time) time.Time {
	r := &s.rounds
	if len(s.peers) == 0 {
		r.fresh = false
		r.restart(s.journal.end())
		return s.watchAt
	}
	spacing, batching := minRound, s.fastForward()
	if batching {
		spacing = batchEvery
	}
	if at, wanted := r.nextAt(spacing); wanted && !now.Before(at) {
		if batching || !s.sendDatagrams() {
			r.streamAt = now
		}
		r.sent(s.journal.end(), now)
	}
	if due(&r.streamAt, streamEvery, now) {
		for _, p := range s.peers {
			s.stream(p)
		}
	}
	if due(&r.pulseAt, pulseEvery, now) {
		s.sendPulses(now)
	}
	if at, wanted := r.nextAt(spacing); wanted {
		return earliest(at, r.streamAt, r.pulseAt)
	}
	return earliest(r.streamAt, r.pulseAt)
}

// sendDatagrams sends as many of the last rounds as fit. It is false if not even the newest did.
func (s *sequencer) sendDatagrams() bool {
	for _, start := range s.rounds.starts {
		size := s.journal.bytesFrom(start)
		if size == 0 || size > datagramRoom || start < s.journal.first {
			continue
		}
		log, _ := s.journal.read(start, size)
		for _, p := range s.peers {
			if p.link != nil {
				p.link.SendDatagram(log)
			}
		}
		return true
	}
	return false
}

// stream sends a peer the log that it lacks, as far as it has room.
func (s *sequencer) stream(p *peer) {
	j := &s.journal
	if p.link == nil || p.report.Applied < j.first || p.cursor < j.first {
		return // it needs a snapshot
	}
	for p.cursor < j.end() && j.offset(p.cursor)-j.offset(p.report.Received) < maxInFlightBytes {
		var log *proto.Log
		log, p.cursor = j.read(p.cursor, maxMessageBytes)
		p.link.Send(log)
	}
}

func (s *sequencer) sendPulses(now time.Time) {
	var roster *proto.Roster
	if due(&s.rounds.rosterAt, max(rosterEvery, time.Duration(len(s.peers))*rosterEveryPerPeer), now) {
		roster = &proto.Roster{Peers: s.roster(now)}
	}
	pulse := s.pulse(now)
	for _, p := range s.peers {
		if p.link == nil {
			continue
		}
		pulse.Mark = s.mark(p)
		p.link.SendDatagram(&pulse)
		if roster != nil && now.Sub(p.progressAt) < silentAfter { // not onto a stream that is stuck
			p.link.Send(roster)
		}
	}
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
