package replication

// How a host makes sure that it still has most of its voters.

import (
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
	// former are those to look for besides the successors: after a fork until seeksUntil, and after a restart until it is established.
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

func (b *ballot) isHeardWithin(d time.Duration, now time.Time) bool {
	return b.gone == present && now.Sub(b.heardAt) < d
}

type absence uint8

const (
	present absence = iota
	// dismissed is a voter that the host has put out, or that has started anew. It may have voted for another all the same.
	dismissed
	// departed is one that has said goodbye. It will not vote again, so it stands in nobody's way.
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

// mostVoters reports whether this host, the departed and those that meet a condition are a majority of some voters.
func (s *sequencer) mostVoters(voters []proto.Voter, meets func(*ballot) bool) bool {
	return isMajority(voters, func(v proto.Voter) bool {
		b := s.electorate.of(v)
		return v == s.voter() || b.gone == departed || meets(b)
	})
}

// barsOtherHost is mostVoters, but for two voters: the other one can never be elected without this one.
func (s *sequencer) barsOtherHost(voters []proto.Voter, meets func(*ballot) bool) bool {
	return len(voters) == 2 && s.electorate.established || s.mostVoters(voters, meets)
}

// mayTick is asked before each tick, and not left to watch, since this host may have been frozen since that.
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
	return s.barsOtherHost(s.State.Succession.Voters, echoed) && (previous == nil || s.barsOtherHost(previous, echoed))
}

// watchMajority pauses when the majority is lost, and goes on when it is back. A short lapse only holds the ticks back.
func (s *sequencer) watchMajority(now time.Time) {
	e, leased := &s.electorate, s.hasLease(now)
	if leased {
		e.lapsedAt = now
	}
	isNotSilent := func(b *ballot) bool { return b.gone != present || b.isHeardWithin(orphanAfter, now) }
	hearsMost := s.mostVoters(s.State.Succession.Voters, isNotSilent)
	if !hearsMost || now.Sub(e.lapsedAt) > tellOfLapseAfter {
		s.setNoMajority(true, backedBy, now)
	} else if leased && e.established {
		s.setNoMajority(false, backedBy, now)
	}
}

func (s *sequencer) setNoMajority(lost bool, by string, now time.Time) {
	if s.State.Clock.NoMajority != lost {
		entry := &proto.SetClock{Cause: proto.Majority, By: by, Clock: s.State.Clock}
		entry.Clock.NoMajority = lost
		s.logClock(entry, now)
	}
}

func (*sequencer) footing(time.Time) proto.Footing { return proto.Hosting }

func (s *sequencer) sought(now time.Time) (contacts []proto.Contact) {
	if s.State.Clock.NoMajority || s.summons.active {
		contacts = append(contacts, s.sworn.successors...)
	}
	return append(contacts, s.electorate.formerAt(now)...)
}

func (e *electorate) formerAt(now time.Time) []proto.Contact {
	if e.established && !now.Before(e.seeksUntil) {
		return nil
	}
	return e.former
}
