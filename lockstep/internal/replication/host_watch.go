package replication

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/internal/replication/journal"
	"github.com/tickbase/tickbase/proto"
)

func (p *peer) silent(now time.Time) bool { return p.link == nil || now.Sub(p.heardAt) > silentAfter }

// heardReport takes only what is news, since datagrams come in any order.
func (s *sequencer) heardReport(p *peer, m *proto.Report, now time.Time) error {
	if m.Received > s.journal.End() || m.Applied > s.journal.End() || m.Tick > s.State.Tick {
		return errors.New("a report of the future")
	}
	s.noteBallot(p, m, now)
	known := &p.report
	if m.Loaded > known.Loaded || m.Applied > known.Applied {
		p.progressAt = now
	}
	known.Loaded, known.Received = max(known.Loaded, m.Loaded), max(known.Received, m.Received)
	if m.Applied < known.Applied || !m.InStep {
		return nil
	}
	if hash, kept := s.journal.HashAt(m.Tick); kept && m.Tick > p.load.tick && hash != m.Hash {
		return fmt.Errorf("it passed tick %d with another hash", m.Tick)
	}
	known.Applied, known.Tick, known.TickCost = m.Applied, m.Tick, m.TickCost
	s.pace.stale = true
	if p.load.pending {
		if !p.load.askedForAssets {
			p.load.took = now.Sub(p.load.since)
		}
		p.load.pending, p.load.sent, p.steadySince = false, nil, now
		s.recountLobby()
	}
	p.inLobby = true
	s.checkLobby(now)
	return nil
}

// excuse keeps the host's own stall from counting as everyone else's silence.
func (s *sequencer) excuse(stall time.Duration) {
	for player, until := range s.expected {
		s.expected[player] = until.Add(stall)
	}
	s.electorate.excuse(stall, s.polledAt)
	for _, p := range slices.Concat(s.peers, s.halfOpen) {
		for _, t := range []*time.Time{&p.heardAt, &p.progressAt, &p.openedAt} {
			*t = earliest(t.Add(stall), s.polledAt)
		}
	}
}

// watch does what needs no more than a look every so often.
func (s *sequencer) watch(now time.Time) {
	for _, p := range slices.Clone(s.halfOpen) {
		if now.Sub(p.openedAt) > handshakeWithin {
			s.abandon(p)
		} else {
			s.admit(p, now)
		}
	}
	s.logRefusals(s.self, now)
	s.watchExpected(now)
	s.conduct.Forget(now)
	oldestTick, oldestEntry := s.State.Tick, s.State.Index
	for _, p := range slices.Clone(s.peers) {
		s.logRefusals(p, now)
		s.watchPeer(p, now)
		oldestTick, oldestEntry = min(oldestTick, p.report.Tick), min(oldestEntry, p.report.Applied)
	}
	s.watchVoters(now)
	s.findFairDelay(now)
	if len(s.expected) > 0 && s.sworn.outlivesHost() {
		oldestEntry = s.journal.First() // they come with whatever the last host had sent them
	}
	s.World.History().ForgetBefore(oldestTick)
	s.journal.Trim(oldestEntry)
	s.pace.stale = true
	if !s.State.Paused() && now.Sub(s.pace.ranAt) < ownStall+clock.Period(s.hz, s.clock.Speed()) {
		s.pace.meter.note(s.State.Tick, s.pace.ranAt)
	}
}

func (s *sequencer) watchPeer(p *peer, now time.Time) {
	if p.link != nil {
		stats, wasClean := p.link.Stats(), p.isClean(now)
		p.loss.update(stats, now)
		if wasClean && !p.isClean(now) {
			s.stream(p) // it may be waiting for what was lost
		}
		p.seenAt = cmp.Or(stats.Addr, p.seenAt)
	}
	if p.report.Applied == s.journal.End() && !p.load.pending && p.dispute == nil {
		p.progressAt = now
	}
	switch silence := now.Sub(p.heardAt); {
	case s.ending() && (silence > endSilence || now.After(s.endingBy)):
		s.drop(p, proto.Over, "the session ended before this peer could follow it", now)
	case silence > dropAfter:
		if p.player != 0 {
			s.heldFor[p.player] = now.Add(seatHeld)
		}
		s.unlink(p, nil) // with no goodbye, so that it comes back if it can
		s.drop(p, proto.Quit, fmt.Sprintf("silent for %v", dropAfter), now)
	case p.silent(now):
	case now.Sub(p.progressAt) > stuckAfter:
		s.drop(p, proto.TooSlow, fmt.Sprintf("it took in nothing for %v", stuckAfter), now)
	case p.dispute != nil:
		s.sendEvidence(p, now)
	case !p.load.pending && !s.ending():
		s.watchLag(p, now)
	}
}

// watchLag sends a snapshot to a peer for which that beats replaying.
func (s *sequencer) watchLag(p *peer, now time.Time) {
	replay := time.Duration(min(s.State.Tick-p.report.Tick, 2*journal.MaxEntries)) * p.report.TickCost
	if replay > farBehind/3 {
		p.steadySince = now
	} else if now.Sub(p.steadySince) > steadyFor {
		p.catchUps = 0
	}
	if replay <= max(farBehind, 2*p.load.took) && p.report.Applied >= s.journal.First() || !s.hasRoomToLoad() {
		return
	}
	p.catchUps++
	if p.catchUps > maxCatchUps {
		s.drop(p, proto.TooSlow, fmt.Sprintf("too slow: it fell behind again after %d catch-ups", maxCatchUps), now)
		return
	}
	s.sendSnapshot(p, now)
}
