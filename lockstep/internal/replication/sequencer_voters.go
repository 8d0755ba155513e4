package replication

// How a host keeps its voters, and makes sure that it still has most of them.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// electorate is what a host knows of its voters in its own term.
type electorate struct {
	since   time.Time
	ballots map[proto.Voter]*ballot
	// termFrom and changedAt are the lengths of the log after the accession, and after the last change of the voters.
	termFrom, changedAt int64
	// previous are the voters before that change, until a majority of them holds it.
	previous []proto.Voter
	// established is set once a majority holds the accession, and announced once the users have been told.
	established, announced bool
	// safe counts the entries that no election can undo.
	safe int64
	// leased is set while no majority can have voted for another host. If not, lapsedAt is since when.
	leased   bool
	lapsedAt time.Time
	// former are those to look for besides the successors: while it has no majority, and until seeksUntil.
	former     []proto.Contact
	seeksUntil time.Time
}

// ballot is what one voter has shown.
type ballot struct {
	applied int64
	echo    time.Duration
	heardAt time.Time
	gone    absence
}

type absence uint8

const (
	present absence = iota
	// dismissed is a voter that the host has put out, or that has started anew. It may have voted for another all the same.
	dismissed
	// departed is one that has said goodbye, or that a person has kicked. It will not vote again, so it stands in nobody's way.
	departed
)

func (e *electorate) begin(state *proto.State, now time.Time) {
	*e = electorate{
		since: now, lapsedAt: now, ballots: map[proto.Voter]*ballot{},
		termFrom: state.Index, changedAt: state.Index, previous: state.Succession.Voters,
	}
}

func (e *electorate) elected(echoes map[proto.Voter]time.Duration, state *proto.State, now time.Time) {
	for _, v := range state.Succession.Voters {
		e.ballots[v] = &ballot{echo: echoes[v], heardAt: now}
	}
}

// excuse keeps the host's own stall from counting as the voters' silence. It does not renew the lease.
func (e *electorate) excuse(stall time.Duration, now time.Time) {
	e.lapsedAt = earliest(e.lapsedAt.Add(stall), now)
	for _, b := range e.ballots {
		b.heardAt = earliest(b.heardAt.Add(stall), now)
	}
}

func (e *electorate) of(v proto.Voter) *ballot {
	if e.ballots[v] == nil {
		e.ballots[v] = &ballot{}
	}
	return e.ballots[v]
}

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

// most reports whether this host, the departed and those that meet a condition are a majority of some voters.
func (s *sequencer) most(voters []proto.Voter, meets func(*ballot) bool) bool {
	return isMajority(voters, func(v proto.Voter) bool {
		b := s.electorate.of(v)
		return v == s.voter() || b.gone == departed || meets(b)
	})
}

// blocks is most, but for two voters: the other one can never be elected without this one.
func (s *sequencer) blocks(voters []proto.Voter, meets func(*ballot) bool) bool {
	return len(voters) == 2 && s.electorate.established || s.most(voters, meets)
}

// mayTick looks at the lease on each call, since this host may have been frozen since the last.
func (s *sequencer) mayTick(now time.Time) bool {
	if !s.sworn.outlivesHost() {
		return true
	}
	e := &s.electorate
	if !s.leaseUntil.After(now) {
		e.leased = s.hasLease(now)
		s.leaseUntil = now
		if ahead := now.Add(watchEvery); s.hasLease(ahead) { // far cheaper than counting on every tick
			s.leaseUntil = ahead
		}
	}
	return e.leased && !s.State.Clock.NoMajority
}

func (s *sequencer) hasLease(at time.Time) bool {
	echoed := func(b *ballot) bool { return s.leaseHolds(b.echo, at) }
	previous := s.electorate.previous
	return s.blocks(s.State.Succession.Voters, echoed) && (previous == nil || s.blocks(previous, echoed))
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
	if e.previous != nil && s.blocks(e.previous, holds(e.changedAt)) {
		e.previous, e.established = nil, true
		s.forgetBallots()
	}
	if !e.established {
		return
	}
	// The search starts at the accession, since a majority that holds less could still be outvoted by a later term.
	for low, high := max(e.safe+1, e.termFrom), s.State.Index; low <= high; {
		middle := (low + high) / 2
		if s.most(voters, holds(middle)) && (e.previous == nil || s.most(e.previous, holds(middle))) {
			e.safe, low = middle, middle+1
		} else {
			high = middle - 1
		}
	}
	s.outbox.forgetSettled(e.safe)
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

// watchMajority pauses when the majority is lost, and goes on when it is back. A short lapse only holds the ticks back.
func (s *sequencer) watchMajority(now time.Time) {
	e, leased := &s.electorate, s.hasLease(now)
	if leased {
		e.lapsedAt = now
	}
	hearsMost := s.most(s.State.Succession.Voters, func(b *ballot) bool { return b.gone != present || now.Sub(b.heardAt) < orphanAfter })
	if !hearsMost || now.Sub(e.lapsedAt) > tellOfLapseAfter {
		s.setNoMajority(true, now)
	} else if leased && e.established {
		s.setNoMajority(false, now)
	}
}

func (s *sequencer) setNoMajority(lost bool, now time.Time) {
	if s.State.Clock.NoMajority != lost {
		entry := &proto.SetClock{Cause: proto.Majority, By: backedBy, Clock: s.State.Clock}
		entry.Clock.NoMajority = lost
		s.logClock(entry, now)
	}
}

func (s *sequencer) votersAreSettled() bool {
	return s.electorate.established && s.electorate.previous == nil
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
		if !stays[v.Run] {
			return &proto.Enrolment{Voter: v, Struck: true}
		}
		isVoter[v] = true
	}
	if !isVoter[s.voter()] {
		return &proto.Enrolment{Voter: s.voter()}
	}
	for _, p := range s.peers {
		if p.mayVote() && !isVoter[p.voter()] && !p.load.pending && !p.silent(now) && s.leaseHolds(s.electorate.of(p.voter()).echo, now) {
			return &proto.Enrolment{Voter: p.voter()}
		}
	}
	return nil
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
		b := s.electorate.of(v)
		return v == s.voter() || b.gone == present && now.Sub(b.heardAt) < orphanAfter
	})
}

func (*sequencer) footing(time.Time) proto.Footing { return proto.Hosting }

func (s *sequencer) sought(now time.Time) (contacts []proto.Contact) {
	if s.State.Clock.NoMajority || s.summons.active {
		contacts = append(contacts, s.sworn.successors...)
	}
	if s.State.Clock.NoMajority || now.Before(s.electorate.seeksUntil) {
		contacts = append(contacts, s.electorate.former...)
	}
	return contacts
}
