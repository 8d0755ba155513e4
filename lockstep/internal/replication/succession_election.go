package replication

// How the voters choose a host.
//
// A peer that has not heard its host for orphanAfter backs the successor that most voters have reached. Backing binds
// nobody, so one peer's bad link disturbs no host. A successor that a majority backs takes the longest log among its
// callers, and stands for the next term. Each voter votes once in that, and then ignores the terms before it.

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// election is this peer's own part in that.
type election struct {
	// heir is whom the host has handed over to.
	heir candidate
	vote vote
	// These are as in its stance.
	backs                uint64
	callers, reach, rank int
}

// candidate is a run that stands for a term.
type candidate struct {
	run    uint64
	number int64
}

// vote keeps a peer from all other candidates until it runs out. A candidate has one for itself.
type vote struct {
	candidate
	echo  time.Duration
	until time.Time
	// handsOver is set in the old host's vote for its heir.
	handsOver bool
}

func (e *election) isUnderWay(now time.Time) bool { return now.Before(e.vote.until) }

func (e *election) describe(m *proto.Stance, now time.Time) {
	m.Backs, m.Callers, m.Reach, m.Rank = e.backs, e.callers, e.reach, e.rank
	if e.isUnderWay(now) && e.vote.number == m.Promised {
		m.VotedFor, m.Echo, m.HandsOver = e.vote.run, e.vote.echo, e.vote.handsOver
	}
}

// decide does what the stances call for, and reports whether the node has another host or role now.
func (c *canvass) decide(now time.Time) bool {
	if s, hosting := c.node.role.(*sequencer); hosting {
		return c.giveWay(s, now)
	}
	f := c.node.role.(*follower)
	if c.follow(f, now) {
		return true
	}
	if f.footing(now) == proto.Orphaned {
		f.fallBackOnOwnLog(now)
		c.voteIfAsked(f, now)
	}
	c.assess(f, now)
	c.back(f, now)
	if c.hasBacking(f, now) {
		c.castVote(f, vote{candidate: candidate{run: c.cfg.Run, number: c.highestPromise(now) + 1}}, now)
	}
	return c.countVotes(f, now)
}

// inSameFork lists the calls that count in an election.
func (c *canvass) inSameFork(now time.Time) []*call {
	return slices.DeleteFunc(slices.Clone(c.calls), func(k *call) bool { return !k.counts(now) || k.heard.Latest.Fork != c.sworn.term.Fork })
}

// callers has the stance of each peer that has reached this one.
func (c *canvass) callers(now time.Time) map[proto.Voter]*proto.Stance {
	stances := map[proto.Voter]*proto.Stance{}
	for _, k := range c.inSameFork(now) {
		if !k.link.Dialled() {
			stances[k.voter()] = k.heard
		}
	}
	return stances
}

// countCallers counts this peer, and the other voters among its callers that meet a condition.
func (c *canvass) countCallers(now time.Time, meets func(*proto.Stance) bool) (count int, isMajority bool) {
	callers, voters := c.callers(now), c.State.Succession.Voters
	count = countOf(voters, func(v proto.Voter) bool { return v == c.voter() || callers[v] != nil && meets(callers[v]) })
	return count, 2*count > len(voters)
}

// voteIfAsked votes for the old host's heir, or else for a candidate that stands for a new term.
func (c *canvass) voteIfAsked(f *follower, now time.Time) {
	heir := c.election.heir
	if heir.run == c.cfg.Run && heir.number > c.sworn.promised && c.isFit(f) {
		c.castVote(f, vote{candidate: heir}, now)
		return
	}
	var best vote
	for _, k := range c.inSameFork(now) {
		m := k.heard
		asked := candidate{run: m.Run, number: m.Promised}
		if m.Run == heir.run && m.Promised < heir.number {
			asked = heir // it is about to hear of that too
		} else if m.VotedFor != m.Run {
			continue
		}
		if k.link.Dialled() && asked.number > max(c.sworn.promised, best.number) {
			best = vote{candidate: asked, echo: m.Stamp}
		}
	}
	if best.run != 0 && c.hasVote() {
		c.castVote(f, best, now)
	}
}

// hasVote is false for a spectator, whose promise would only keep it from its host.
func (c *canvass) hasVote() bool {
	return c.Replica != nil && (c.player != 0 || slices.Contains(c.State.Succession.Voters, c.voter()))
}

func (c *canvass) castVote(f *follower, v vote, now time.Time) {
	v.until = now.Add(orphanAfter)
	c.sworn.promised, c.election.vote, c.election.backs = v.number, v, 0
	if v.candidate != c.election.heir { // an heir takes the old host's whole log, so the rest of that is safe to run
		f.leaveHost()
		f.dropInbox()
	}
}

// isFit reports whether the log lets this peer stand, and it has a verified world to host.
func (c *canvass) isFit(f *follower) bool {
	if !f.couldHost() {
		return false
	}
	rank, _ := c.placeInLine()
	return !c.leaving && rank >= 0 && slices.Contains(c.State.Succession.Voters, c.voter())
}

// assess works out how good a host this peer would make.
func (c *canvass) assess(f *follower, now time.Time) {
	e := &c.election
	e.callers, e.reach, e.rank = 0, 0, 0
	if !c.isFit(f) || f.catchingUp() {
		return
	}
	e.rank, _ = c.placeInLine()
	e.callers, _ = c.countCallers(now, func(*proto.Stance) bool { return true })
	reach, couldWin := c.countCallers(now, func(m *proto.Stance) bool {
		return hasLostHost(m.Footing) && (m.Gives || m.Position.Compare(c.State.Position()) <= 0)
	})
	if couldWin && hasLostHost(f.footing(now)) {
		e.reach = reach
	}
}

func hasLostHost(footing proto.Footing) bool {
	return footing == proto.Adrift || footing == proto.Orphaned
}

// back picks by what the successors say of themselves, so that all who have reached the best one pick the same.
func (c *canvass) back(f *follower, now time.Time) {
	e := &c.election
	e.backs = 0
	if f.footing(now) != proto.Orphaned {
		return
	}
	best := &proto.Stance{Run: c.cfg.Run, Reach: e.reach, Rank: e.rank}
	for _, k := range c.inSameFork(now) {
		m := k.heard
		if k.link.Dialled() && cmp.Or(cmp.Compare(m.Reach, best.Reach), cmp.Compare(best.Rank, m.Rank), cmp.Compare(m.Run, best.Run)) > 0 {
			best = m
		}
	}
	if best.Reach > 0 {
		e.backs = best.Run
	}
}

func (c *canvass) hasBacking(f *follower, now time.Time) bool {
	if c.election.backs != c.cfg.Run || !f.isIdle() || c.donor(now) != nil {
		return false
	}
	_, backed := c.countCallers(now, func(m *proto.Stance) bool { return m.Backs == c.cfg.Run })
	return backed
}

func (c *canvass) highestPromise(now time.Time) int64 {
	highest := c.sworn.promised
	for _, k := range c.inSameFork(now) {
		highest = max(highest, k.heard.Promised)
	}
	return highest
}

func (c *canvass) isStanding(now time.Time) bool {
	e := &c.election
	return e.isUnderWay(now) && e.vote.run == c.cfg.Run && e.vote.number == c.sworn.promised
}

// countVotes makes this peer the host once a majority has voted for it, of whom none has a longer log.
func (c *canvass) countVotes(f *follower, now time.Time) bool {
	if !c.isStanding(now) || !c.isFit(f) || !f.isIdle() || c.donor(now) != nil {
		return false
	}
	standing, old := c.election.vote.candidate, c.State.Succession.Host.Voter
	isFor := func(m *proto.Stance) bool {
		return m != nil && m.VotedFor == standing.run && m.Promised == standing.number &&
			c.leaseHolds(m.Echo, now) && m.Position.Compare(c.State.Position()) <= 0
	}
	callers := c.callers(now)
	if _, won := c.countCallers(now, isFor); !won || standing == c.election.heir && !isFor(callers[old]) {
		return false
	}
	mandate := mandate{
		term:   proto.Term{Number: standing.number, Fork: c.sworn.term.Fork, Run: c.cfg.Run},
		echoes: map[proto.Voter]time.Duration{},
		ousts:  callers[old] == nil,
	}
	for voter, m := range callers {
		if isFor(m) {
			mandate.echoes[voter] = m.Echo
		}
	}
	c.node.accede(mandate, now)
	return true
}
