package simulator_test

// What must hold across changes of host. The logs of all terms are a tree, in which each peer is at one entry.

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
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
	// latest is the last term that was won, and safe the last entry that a majority ran.
	latest proto.Term
	safe   *written
	// votes has the candidate of each voter, by the number of the term.
	votes map[int64]map[proto.Voter]ballot
	// A person's word or a restart excuses what an election must not do, until the session has settled.
	wordsGiven        int
	forked, restarted bool
}

type ballot struct {
	voter     *peer
	candidate uint64
}

func newHistory() *history {
	return &history{entries: map[place]*written{}, votes: map[int64]map[proto.Voter]ballot{}}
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
	p.recorded, p.recordedAt = *changed.Checkpoint, p.at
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
	s.noteRun(p, known)
}

// noteRun finds the entries that a majority has run.
func (s *simulation) noteRun(p *peer, w *written) {
	if !w.author.hosting || w.author.at.Term != w.Term || s.history.isExcused() {
		return
	}
	w.ranOn = append(w.ranOn, p.voter)
	holds := func(v proto.Voter) bool { return slices.Contains(w.ranOn, v) }
	if safe := s.history.safe; w.isSettled(holds) && w.Term == s.history.latest && (safe == nil || w.Index > safe.Index) {
		s.history.safe = w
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
		if w.Term.Compare(h.latest) < 0 && !h.isExcused() {
			s.failf("two hosts: run %d has run tick %d in the term %+v, after %+v began", p.run, w.tick, w.Term, h.latest)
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
	case before.Term.Number == 0, w.epoch != before.epoch, w.Term.Forks == before.Term.Forks && w.Term.Number == before.Term.Number: // a start
	case p.forksWith(w.Term):
		if h.wordsGiven == 0 {
			s.failf("run %d has gone on without a majority, and nobody told it to", p.run)
		}
		h.forked = true
		s.tally.words++
	default:
		s.demandElected(p, w)
		s.tally.elections++
	}
	if w.Term.Compare(h.latest) > 0 || h.isExcused() {
		h.latest = w.Term
	}
}

// forksWith tells a term by a person's word from one that was voted on.
func (p *peer) forksWith(term proto.Term) bool {
	return term.Forks > p.swornTo.Forks && term.Forks > p.at.Term.Forks
}

// demandElected wants the votes of a majority, of whom none has run a tick that the new host lacks.
func (s *simulation) demandElected(p *peer, w *written) {
	h := s.history
	if h.isExcused() {
		return
	}
	isFor := func(v proto.Voter) bool {
		b := h.votes[w.Term.Number][v]
		return v == p.voter || b.candidate == p.voter.Run && (w.comesAfter(b.voter.at) || b.voter.at.Term.Compare(w.before.Term) < 0)
	}
	if !isMajority(w.voters, isFor) {
		s.failf("run %d has become the host without a majority whose ticks it has:%s", p.run, s.describePeers())
	}
	if h.safe != nil && !w.comesAfter(h.safe) {
		s.failf("run %d has become the host without tick %d, which a majority had run", p.run, h.safe.tick)
	}
}

// noteStance demands that a voter votes once in a term.
func (s *simulation) noteStance(p *peer, m *proto.Stance) {
	h := s.history
	p.voter.Run, p.swornTo = m.Run, m.Latest
	if m.VotedFor == 0 {
		return
	}
	p.votedIn = proto.Term{Number: m.Promised, Forks: m.Latest.Forks}
	if h.votes[m.Promised] == nil {
		h.votes[m.Promised] = map[proto.Voter]ballot{}
	}
	switch before := h.votes[m.Promised][p.voter]; {
	case before.voter != p:
		s.ambush(p)
	case before.candidate != m.VotedFor && !h.isExcused():
		s.failf("run %d has voted twice in term %d", p.run, m.Promised)
	}
	h.votes[m.Promised][p.voter] = ballot{voter: p, candidate: m.VotedFor}
}

// demandPromiseKept lets no voter greet the host of a term before the one that it has voted in.
func (s *simulation) demandPromiseKept(p, host *peer) {
	if s.history == nil || s.history.isExcused() || !host.hosting {
		return
	}
	if term := host.at.Term; term.Forks == p.votedIn.Forks && term.Number < p.votedIn.Number {
		s.failf("run %d has voted in term %d, and goes back to the host of term %d", p.run, p.votedIn.Number, term.Number)
	}
}

// demandCauseOfLoss lets inputs be lost only to a word or a restart.
func (s *simulation) demandCauseOfLoss(p *peer, e event.Event) {
	if notice, ok := e.(event.Notice); ok && strings.Contains(notice.Message, "of your inputs") {
		if !s.history.isExcused() {
			s.failf("run %d was told: %s", p.run, notice.Message)
		}
		p.excuses.lostInputs = true
	}
}

// demandNoMajority is for a session without a host: whoever has the longest log must be unfit,
// or most of its voters gone, or too far behind to know that it is in line.
func (s *simulation) demandNoMajority() {
	live := slices.DeleteFunc(s.live(), func(p *peer) bool { return p.at == nil || p.node.Player() == 0 && !p.hosting })
	if len(live) == 0 || s.history.isExcused() {
		return
	}
	longest := slices.MaxFunc(live, byPosition)
	wouldVote := func(v proto.Voter) bool {
		return slices.ContainsFunc(live, func(p *peer) bool {
			return p.voter == v && slices.ContainsFunc(p.line(), func(k proto.Contact) bool { return k.Voter == longest.voter })
		})
	}
	if longest.at.isSettled(wouldVote) && wouldVote(longest.voter) && longest.node.Replica().InStep() {
		s.failf("a majority lives, and has no host:%s", s.describePeers())
	}
}

// demandCauseOfStraying lets a peer miss the host only if all those that it knew of are gone.
func (s *simulation) demandCauseOfStraying(p *peer) {
	if s.history.isExcused() {
		return
	}
	knows := func(k proto.Contact) bool {
		return k.Key != p.key() && s.process(k.Key) != nil && s.process(k.Key).listens
	}
	r := p.node.Replica()
	if p.hosting && !r.State.Clock.NoMajority || len(p.node.Wanted(p.clock())) == 0 && !p.hosting ||
		r != nil && slices.ContainsFunc(p.line(), knows) {
		s.failf("run %d has not found the host:%s", p.run, s.describePeers())
	}
}

// line is the host and the successors in a peer's log.
func (p *peer) line() []proto.Contact {
	logged := p.node.Replica().State.Succession
	return append([]proto.Contact{logged.Host}, logged.Successors...)
}

func (s *simulation) describePeers() (text string) {
	for _, p := range s.live() {
		status := p.node.Status(p.clock())
		text += fmt.Sprintf("\nrun %d, %s: at %+v, %s, hosting %v, no majority %v, silent %v, host %s, then %v",
			p.run, p.name(), p.position(), status.Phase, status.Hosting, status.NoMajority, status.HostSilent, status.Host, status.Successors)
		if p.at != nil {
			text += ", voters"
			for _, v := range p.at.voters {
				text += fmt.Sprint(" ", v.Run)
			}
		}
	}
	return text
}
