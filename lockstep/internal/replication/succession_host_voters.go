package replication

// How a host adds and removes its voters.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

func (p *peer) voter() proto.Voter { return proto.Voter{Key: p.proved, Run: p.run} }

// mayVote leaves out a host's own bots, which die with it.
func (p *peer) mayVote() bool { return p.player != 0 && !p.bot }

// noteBallot takes a report. What a peer has applied counts only once it is in step with this host.
func (s *sequencer) noteBallot(p *peer, m *proto.Report, now time.Time) {
	if !s.sworn.outlivesHost() {
		return
	}
	b := s.electorate.of(p.voter())
	b.heardAt, b.echo = now, max(b.echo, min(m.Echo, s.stamp(now)))
	if m.InStep {
		b.applied = max(b.applied, m.Applied)
	}
	if b.gone == dismissed {
		b.gone = present
	}
}

func (s *sequencer) noteAbsence(p *peer, how absence) {
	if s.sworn.outlivesHost() && p.admitted {
		b := s.electorate.of(p.voter())
		b.gone = max(b.gone, how)
	}
}

// watchVoters is a part of watch.
func (s *sequencer) watchVoters(now time.Time) {
	if !s.sworn.outlivesHost() || s.ending() {
		return
	}
	s.noteRestarts()
	s.countHolders()
	s.watchMajority(now)
	if s.State.Clock.NoMajority {
		return
	}
	if s.votersAreSettled() {
		s.changeVoters(now)
	}
	s.watchLineup(now)
	s.announceAccession(now)
}

// noteRestarts stops waiting for a voter whose key has come back as another run.
func (s *sequencer) noteRestarts() {
	runs := map[proto.Key]uint64{}
	for _, p := range s.peers {
		if p.mayVote() {
			runs[p.proved] = p.run
		}
	}
	for _, v := range s.State.Succession.Voters {
		if b := s.electorate.of(v); runs[v.Key] != 0 && runs[v.Key] != v.Run {
			b.gone = max(b.gone, dismissed)
		}
	}
}

// countHolders finds how much of the log is safe, and whether the last change of the voters counts.
func (s *sequencer) countHolders() {
	e, voters := &s.electorate, s.State.Succession.Voters
	holds := func(index int64) func(*ballot) bool { return func(b *ballot) bool { return b.applied >= index } }
	if e.previous != nil && s.barsOtherHost(e.previous, holds(e.changedAt)) {
		e.previous, e.established = nil, true
		s.forgetBallots()
	}
	if !e.established {
		return
	}
	// The search starts at the accession, since a majority that holds less could still be outvoted by a later term.
	for low, high := max(e.safe+1, e.termFrom), s.State.Index; low <= high; {
		middle := (low + high) / 2
		if s.mostVoters(voters, holds(middle)) && (e.previous == nil || s.mostVoters(e.previous, holds(middle))) {
			e.safe, low = middle, middle+1
		} else {
			high = middle - 1
		}
	}
	s.outbox.ForgetSettled(e.safe)
	if len(e.ballots) > 2*proto.MaxPeers {
		s.forgetBallots()
	}
}

// forgetBallots keeps only the voters'. A peer that is here makes a new one with its next report.
func (s *sequencer) forgetBallots() {
	e := &s.electorate
	kept := map[proto.Voter]*ballot{}
	for _, v := range slices.Concat(s.State.Succession.Voters, e.previous) {
		kept[v] = e.of(v)
	}
	for _, p := range s.peers {
		kept[p.voter()] = e.of(p.voter())
	}
	e.ballots = kept
}

func (s *sequencer) votersAreSettled() bool {
	return s.electorate.established && s.electorate.previous == nil
}

// isDoneWith reports whether a run's vote counts for nothing, since a majority has gone on without it.
func (s *sequencer) isDoneWith(v proto.Voter, now time.Time) bool {
	return !slices.Contains(s.State.Succession.Voters, v) && !slices.Contains(s.electorate.previous, v) && s.mayTick(now)
}

// changeVoters makes one change, since majorities before and after that have a voter in common.
func (s *sequencer) changeVoters(now time.Time) {
	change := s.nextChangeOfVoters(now)
	if change == nil {
		return
	}
	e := &s.electorate
	e.previous = s.State.Succession.Voters
	s.log(change, now)
	e.changedAt, s.lineupAt, s.leaseUntil = s.State.Index, now, now
}

func (s *sequencer) nextChangeOfVoters(now time.Time) *proto.Enrolment {
	stays := map[uint64]bool{s.cfg.Run: true}
	for _, p := range s.peers {
		stays[p.run] = stays[p.run] || p.mayVote()
	}
	for player := range s.expected {
		stays[s.State.Seat(player).Run] = true
	}
	isVoter := map[proto.Voter]bool{}
	for _, v := range s.State.Succession.Voters {
		if !stays[v.Run] && !s.isNeededForMajority(v, now) {
			return &proto.Enrolment{Voter: v, Struck: true}
		}
		isVoter[v] = true
	}
	if !isVoter[s.voter()] {
		return &proto.Enrolment{Voter: s.voter()}
	}
	for _, p := range s.peers {
		if p.mayVote() && !isVoter[p.voter()] && s.mayEnrol(p, now) {
			return &proto.Enrolment{Voter: p.voter()}
		}
	}
	return nil
}

// isNeededForMajority keeps a voter that has departed until a silent one is struck, which could otherwise block the rest.
func (s *sequencer) isNeededForMajority(v proto.Voter, now time.Time) bool {
	others := slices.DeleteFunc(slices.Clone(s.State.Succession.Voters), func(other proto.Voter) bool { return other == v })
	answers := func(b *ballot) bool { return b.isHeardWithin(silentAfter, now) && s.leaseHolds(b.echo, now) }
	return s.electorate.of(v).gone == departed && !s.mostVoters(others, answers)
}

// mayEnrol lets a handover go first, unless that needs this player.
func (s *sequencer) mayEnrol(p *peer, now time.Time) bool {
	isNeeded := p.name == s.summons.heir || len(s.State.Succession.Voters) == 1
	return (!s.summons.active || isNeeded) && !p.load.pending && !p.silent(now) && s.leaseHolds(s.electorate.of(p.voter()).echo, now)
}

// announceAccession waits until the lost host is no voter, so that a session that says it has a new host can lose that too.
func (s *sequencer) announceAccession(now time.Time) {
	e := &s.electorate
	if e.announced || !s.votersAreSettled() && (!e.established || now.Sub(e.since) < announceWithin) {
		return
	}
	e.announced = true
	if past := s.State.Succession.Past; s.State.Succession.Announced.Run != s.cfg.Run {
		s.log(&proto.Announcement{Tick: past[len(past)-1].Tick, Name: s.self.name, Run: s.cfg.Run}, now)
	}
	s.output = append(s.output, Inaugurated{Listed: s.State.Succession.Charter.Listed})
}

// isLastPlayer reports whether all other voters have said goodbye, and nobody is about to become one.
func (s *sequencer) isLastPlayer() bool {
	stays := func(v proto.Voter) bool { return v != s.voter() && s.electorate.of(v).gone != departed }
	hasWorld := func(p *peer) bool { return p.mayVote() && !p.load.pending }
	return !slices.ContainsFunc(s.State.Succession.Voters, stays) && !slices.ContainsFunc(s.peers, hasWorld)
}

// countPresent counts this host, and the voters that it hears.
func (s *sequencer) countPresent(now time.Time) int {
	return countOf(s.State.Succession.Voters, func(v proto.Voter) bool {
		return v == s.voter() || s.electorate.of(v).isHeardWithin(orphanAfter, now)
	})
}
