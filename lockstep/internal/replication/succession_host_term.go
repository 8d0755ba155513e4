package replication

// How a host begins its term: as the first, after a restart, as a successor, or on a person's word.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// goesOnAsBefore reports whether a host starts from the state folder of a session with succession.
func (cfg *HostConfig) goesOnAsBefore(state *proto.State) bool {
	return cfg.Succession && cfg.KeepSeats && state.Succession.Charter.Session != 0
}

// beginFirstTerm is for a host that a person has started.
func (s *sequencer) beginFirstTerm(now time.Time) {
	before := s.State.Succession
	charter := proto.Charter{
		Session: before.Charter.Session, Passes: before.Charter.Passes,
		Open: s.host.Open, OpenToLAN: s.host.OpenToLAN, Listed: s.host.Listed, PauseWhenEmpty: s.host.PauseWhenEmpty, Fair: s.host.Fair,
		MaxPlayers: s.host.MaxPlayers, Policy: uint8(s.host.Policy), LastTick: s.host.LastTick,
		TickSteps: s.limits.TickSteps, TickTime: s.limits.TickTime, WorldBytes: s.limits.WorldBytes,
	}
	term := before.Term
	switch {
	case charter.Session == 0:
		charter.Session, term = s.host.Epoch, proto.Term{Number: 1, Run: s.cfg.Run}
	case before.Host.Voter == s.voter() && term.Run != 0:
		term.Restarts++
	default: // it was a client by then, so it gives way to anyone who has had a part in that term
		term.Restarts, term.Run = 0, 0
	}
	if s.self.key != s.cfg.Key {
		s.standIns = append(s.standIns, proto.StandIn{Key: s.cfg.Key, For: s.self.key})
	}
	s.sworn.enter(charter.Session, s.cfg.Secret)
	s.sworn.seated = proto.Position{Term: term, Index: s.State.Index}
	s.logCharter(charter, now)
	s.logAccession(term, now)
	if before.Host.Run != 0 && before.Host.Voter != s.voter() {
		s.electorate.former = []proto.Contact{before.Host}
	}
	if s.State.Clock.NoMajority {
		s.notice(`looking for the players, who may have chosen another host; if they are gone, "resume" goes on without them`)
	} else {
		s.voteAlone(now)
	}
}

// logCharter adds this host's invite and its stand-ins to what it enforces.
func (s *sequencer) logCharter(charter proto.Charter, now time.Time) {
	own := passOf(ticketOf(charter.Session, s.cfg.Secret))
	others := slices.DeleteFunc(slices.Clone(charter.Passes), func(pass [32]byte) bool { return pass == own })
	charter.Passes = others[max(len(others)+1-proto.MaxPasses, 0):]
	charter.Passes = append(charter.Passes, own)
	charter.StandIns = slices.Clone(s.standIns)
	s.log(&charter, now)
}

// logAccession keeps the address at which the host before saw this one, since that is on the far side of its NAT.
func (s *sequencer) logAccession(term proto.Term, now time.Time) {
	if _, own := s.placeInLine(); len(own.Addresses.Direct) > 0 {
		s.self.seenAt = own.Addresses.Direct[0]
	}
	s.self.whereabouts = s.whereabouts
	s.log(&proto.Accession{Term: term, Host: s.self.contact()}, now)
	s.sworn.swear(term, s.State.Succession.Host)
	s.electorate.begin(&s.State, now)
}

// newSuccessor makes a host of a client's replica, by the charter.
func newSuccessor(l *local, now time.Time) (*sequencer, error) {
	charter := l.State.Succession.Charter
	self := &peer{key: l.cfg.Key, proved: l.cfg.Key, name: hostName, run: l.cfg.Run, allowance: quota.NewAllowance(l.State.Tick, now)}
	if seat := l.ownSeat(); seat != nil {
		self.key, self.name, self.player = seat.Key, seat.Name, l.player
	}
	s, err := newSequencer(l, HostConfig{
		Succession: true, Open: charter.Open, OpenToLAN: charter.OpenToLAN, PauseWhenEmpty: charter.PauseWhenEmpty, Fair: charter.Fair,
		MaxPlayers: charter.MaxPlayers, Policy: Policy(charter.Policy), LastTick: charter.LastTick, Speed: l.State.Clock.Speed,
	}, l.World.Game(), self, now)
	if err != nil {
		return nil, err
	}
	s.standIns = slices.Clone(charter.StandIns)
	s.limits = limitsOf(&charter, l.cfg.Limits, l.World)
	return s, l.World.SetLimits(s.limits)
}

// limitsOf are the charter's, but no more than this peer allowed as a client. A restored world may have more pages than the host's had.
func limitsOf(charter *proto.Charter, own world.Limits, w *world.World) world.Limits {
	limits := replica.Loose(own)
	limits.TickSteps = min(limits.TickSteps, charter.TickSteps)
	limits.TickTime = min(limits.TickTime, charter.TickTime)
	limits.WorldBytes = min(limits.WorldBytes, max(charter.WorldBytes, int64(w.Size())))
	return limits.WithDefaults()
}

// succeed goes on with the log, as its last host would have.
func (s *sequencer) succeed(m mandate, now time.Time) {
	state := &s.State
	s.player = s.self.player
	s.rounds.restart(state.Index)
	s.keepHistory(s.World)
	s.backlog.Recount(state.Waiting)
	s.inheritClock()
	old := state.Succession.Host
	if m.echoes == nil {
		s.fork(m.term, now)
	} else {
		s.logAccession(m.term, now)
		s.electorate.elected(m.echoes, state, now)
	}
	s.logCharter(state.Succession.Charter, now)
	s.setNoMajority(false, backedBy, now)
	s.expectPlayers(now)
	for _, w := range state.Succession.Wishes {
		if !state.Seat(w.Player).Connected { // the last host got no further than its leave
			s.dropWish(w.Player, now)
		}
	}
	if m.ousts && old.Voter != s.voter() {
		s.oust(old, now)
	} else if old.Voter != s.voter() {
		s.keepInLine(old, now)
	}
	if s.player != 0 {
		s.keepOwnSeat(now)
	}
	s.checkLobby(now)
}

func (s *sequencer) inheritClock() {
	state := &s.State
	s.clock.PauseAt(state.Tick)
	if !state.Clock.Stops {
		s.clock.Resume()
	} else if left := state.Clock.Until - state.Tick; left > 0 {
		_ = s.clock.Step(min(left, clock.MaxStep)) // steps can add up to more, but even at 64x this many last for days
	}
	s.pausedBesidesWishes = state.Clock.Stops && !state.Clock.Empty
	for _, w := range state.Succession.Wishes {
		name := state.Seat(w.Player).Name
		s.wishes[w.Player] = &wish{name: name, speed: w.Speed, paused: w.Paused}
		if w.Paused && state.Clock.Failure == "" {
			s.pausedBesidesWishes = false
		}
	}
}

// oust has the game see a lost host's player leave at once, since it has been silent for a while already.
func (s *sequencer) oust(old proto.Contact, now time.Time) {
	for i, seat := range s.State.Seats {
		if seat.Connected && seat.Run == old.Run {
			s.giveUpOn(i+1, "the host was lost", now)
		}
	}
}

// keepOwnSeat logs those of its own commands that the last host did not. They have waited enough, even if it is fair.
func (s *sequencer) keepOwnSeat(now time.Time) {
	if s.mustJoin(s.self) {
		s.logJoin(s.self, now)
	}
	mark := s.mark(s.self)
	s.goOnFromMark(mark)
	for _, p := range slices.Clone(s.outbox.After(mark)) {
		s.command(s.self, p.Command, now)
	}
}

// fork goes on without a majority. For a while it still looks for the others, in case they have elected a host.
func (s *sequencer) fork(term proto.Term, now time.Time) {
	former := slices.Concat([]proto.Contact{s.sworn.host}, s.sworn.successors, s.electorate.formerAt(now))
	s.logAccession(term, now)
	s.electorate.former, s.electorate.seeksUntil = former, now.Add(seekAfterFork)
	s.voteAlone(now)
}

// voteAlone makes this host the only voter. Its players become voters again, one by one.
func (s *sequencer) voteAlone(now time.Time) {
	for _, v := range s.State.Succession.Voters {
		if v != s.voter() {
			s.log(&proto.Enrolment{Voter: v, Struck: true}, now)
		}
	}
	if len(s.State.Succession.Voters) == 0 {
		s.log(&proto.Enrolment{Voter: s.voter()}, now)
	}
	s.electorate.established, s.electorate.previous = true, nil
}

// override is a person's word to a host without its majority.
func (s *sequencer) override(now time.Time) {
	s.fork(s.sworn.forkFor(s.cfg.Run), now)
	s.setNoMajority(false, "", now) // by nobody, since the resume that follows names the person
}

func (s *sequencer) lineage(p *peer) *proto.Lineage {
	if !s.sworn.outlivesHost() {
		return nil
	}
	logged := &s.State.Succession
	lineage := &proto.Lineage{Session: s.sworn.session, Term: logged.Term, Host: logged.Host, Successors: logged.Successors}
	if s.mustJoin(p) {
		lineage.Seated = proto.Position{Term: logged.Term, Index: s.State.Index + 1}
	}
	return lineage
}
