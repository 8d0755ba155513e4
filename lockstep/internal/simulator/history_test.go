package simulator_test

// What must hold across changes of host. The logs of all terms are a tree, in which each peer is at one entry.

import (
	"bytes"
	"slices"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
)

// place names the end of a log.
type place struct {
	epoch uint64
	proto.Position
}

// written is an entry, with what the log has built once it is applied.
type written struct {
	place
	before  *written
	encoded []byte
	tick    int64
	// previous are the voters before their last change, which may not count yet.
	voters, previous []proto.Voter
	author           *peer
	// ranOn are the peers that applied it while its author was the host.
	ranOn []proto.Voter
}

type history struct {
	entries map[place]*written
	// For each fork, latest is the last term that was won, and safe the last entry that a majority ran.
	latest map[proto.Fork]proto.Term
	safe   map[proto.Fork]*written
	// votes has the candidate of each voter, by the fork and the number of the term.
	votes map[proto.Term]map[proto.Voter]ballot
	// Until the session has settled, a person's word excuses a second fork, and a restart the loss of what its folder lacked.
	wordsGiven        int
	forked, restarted bool
}

type ballot struct {
	voter     *peer
	candidate uint64
}

func newHistory() *history {
	return &history{
		entries: map[place]*written{}, votes: map[proto.Term]map[proto.Voter]ballot{},
		latest: map[proto.Fork]proto.Term{}, safe: map[proto.Fork]*written{},
	}
}

func (h *history) isExcused() bool { return h.forked || h.restarted }

// since lists the entries after an earlier one, up to this one.
func (w *written) since(earlier *written) (entries []*written) {
	for ; w != earlier; w = w.before {
		entries = append(entries, w)
	}
	slices.Reverse(entries)
	return entries
}

func (w *written) comesAfter(earlier *written) bool { return lastShared(w, earlier) == earlier }

func lastShared(a, b *written) *written {
	for a != b {
		if a.Index > b.Index {
			a = a.before
		} else {
			b = b.before
		}
	}
	return a
}

func (p *peer) noteFate(e event.Event) {
	switch e := e.(type) {
	case event.Applied:
		p.sent.fates[e.Action].toldAt = p.at.Index
	case event.Rejected:
		p.sent.fates[e.Action].toldAt = p.at.Index
	}
}

// noteSnapshot also holds a peer to what it tells its recording.
func (s *simulation) noteSnapshot(p *peer, changed replication.ReplicaChanged) {
	state, before := &changed.Checkpoint.State, p.at
	at := place{epoch: state.Epoch, Position: state.Position()}
	if s.history.entries[at] == nil && p.hosting { // its start
		if before == nil {
			before = &written{}
		}
		s.history.entries[at] = before
	}
	p.at, p.epoch = s.history.entries[at], state.Epoch
	if p.at == nil {
		s.failf("run %d has a snapshot of no host's log: %+v", p.run, at)
	}
	p.recorded, p.recordedAt, p.state = *changed.Checkpoint, p.at, replica.CloneState(*state)
	if before == nil || p.hosting {
		return
	}
	shared, undone := lastShared(before, p.at), int64(0)
	if shared.tick < before.tick {
		undone = shared.tick + 1
		s.tally.rewinds++
	}
	for _, f := range p.sent.fates {
		f.undone = f.undone || shared != before && f.toldAt >= shared.Index
	}
	if changed.Undone != undone {
		s.failf("run %d takes its ticks from %d on for undone, and not those from %d", p.run, changed.Undone, undone)
	}
}

// demandOneHistory notes a host's entry, or holds a client's to that of the same term and index, and to the one before.
func (s *simulation) demandOneHistory(p *peer, applied replication.Applied) {
	next := &written{
		place:  place{epoch: p.epoch, Position: proto.Position{Term: p.at.Term, Index: applied.Index + 1}},
		before: p.at, encoded: stored.Latest().AppendEntry(nil, applied.Entry), tick: applied.Tick,
		voters: p.at.voters, previous: p.at.previous, author: p,
	}
	switch e := applied.Entry.(type) {
	case *proto.Accession:
		next.Term = e.Term
	case *proto.Enrolment:
		next.previous = next.voters
		next.voters = slices.DeleteFunc(slices.Clone(next.voters), func(v proto.Voter) bool { return v == e.Voter })
		if !e.Struck {
			next.voters = append(next.voters, e.Voter)
		}
	}
	known := s.history.entries[next.place]
	switch {
	case p.hosting && known != nil:
		s.failf("runs %d and %d have both logged %+v", known.author.run, p.run, next.place)
	case p.hosting:
		s.history.entries[next.place], known = next, next
		s.judgeEntry(p, applied.Entry, next)
	case known == nil || known.before != p.at || !bytes.Equal(known.encoded, next.encoded):
		s.failf("run %d has another entry %d than its host: %+v", p.run, applied.Index, applied.Entry)
	}
	p.at = known
	s.must(p.state.Apply(applied.Entry))
	s.noteRun(p, known)
}

// noteRun finds the entries that a majority has run.
func (s *simulation) noteRun(p *peer, w *written) {
	if !w.author.hosting || w.author.at.Term != w.Term {
		return
	}
	w.ranOn = append(w.ranOn, p.voter)
	holds := func(v proto.Voter) bool { return slices.Contains(w.ranOn, v) }
	h, fork := s.history, w.Term.Fork
	if safe := h.safe[fork]; w.isSettled(holds) && w.Term == h.latest[fork] && (safe == nil || w.Index > safe.Index) {
		h.safe[fork] = w
	}
}

func (w *written) isSettled(holds func(proto.Voter) bool) bool {
	return isMajority(w.voters, holds) && isMajority(w.previous, holds)
}

func isMajority(voters []proto.Voter, meets func(proto.Voter) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(voters), func(v proto.Voter) bool { return !meets(v) })) > len(voters)
}

// judgeEntry looks at what a host has just logged.
func (s *simulation) judgeEntry(p *peer, entry proto.Entry, w *written) {
	h := s.history
	switch e := entry.(type) {
	case *proto.Tick:
		if latest := h.latest[w.Term.Fork]; w.Term.Number < latest.Number || w.Term.Number == latest.Number && w.Term.Run != latest.Run {
			s.failf("two hosts: run %d has run tick %d in the term %+v, after %+v began", p.run, w.tick, w.Term, latest)
		}
	case *proto.Leave:
		s.demandCauseOfUnseating(p, p.state.Seat(e.Player), e.Reason)
	case *proto.Withdraw:
		for _, place := range e.Places {
			s.demandOwnFault(&p.state, p.state.Waiting[place], e.Reason)
		}
	case *proto.Accession:
		p.voter = e.Host.Voter
		s.judgeAccession(p, w)
	case *proto.SetClock:
		if e.Cause == proto.Majority && e.Clock.NoMajority {
			s.tally.lostMajorities++
		}
	}
}

func (s *simulation) judgeAccession(p *peer, w *written) {
	h, before := s.history, w.before
	switch {
	case before.Term.Number == 0, w.Term.Fork == before.Term.Fork && w.Term.Number == before.Term.Number: // a start
	case w.Term.Fork != before.Term.Fork && w.Term.Fork.Run == w.Term.Run:
		if h.wordsGiven == 0 {
			s.failf("run %d has gone on without a majority, and nobody told it to", p.run)
		}
		h.forked, h.safe[w.Term.Fork] = true, nil
		s.tally.words++
	default:
		s.demandElected(p, w)
		s.tally.elections++
	}
	if w.Term.Compare(h.latest[w.Term.Fork]) > 0 {
		h.latest[w.Term.Fork] = w.Term
	}
}

// demandElected wants the votes of a majority, of whom none has run a tick that the new host lacks.
func (s *simulation) demandElected(p *peer, w *written) {
	h := s.history
	isFor := func(v proto.Voter) bool {
		b := h.votes[proto.Term{Number: w.Term.Number, Fork: w.Term.Fork}][v]
		return v == p.voter || b.candidate == p.voter.Run && (w.comesAfter(b.voter.at) || b.voter.at.Term.Compare(w.before.Term) < 0)
	}
	if !isMajority(w.voters, isFor) {
		s.failf("run %d has become the host without a majority whose ticks it has:%s", p.run, s.describePeers())
	}
	if safe := h.safe[w.Term.Fork]; safe != nil && !w.comesAfter(safe) && !h.restarted {
		s.failf("run %d has become the host without tick %d, which a majority had run", p.run, safe.tick)
	}
}
