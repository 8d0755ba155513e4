package replication

// What a follower does when its host may change.

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication/inbox"
	"github.com/tickbase/tickbase/proto"
)

func (f *follower) footing(now time.Time) proto.Footing {
	switch silence := now.Sub(f.heardAt); {
	case f.election.isUnderWay(now): // it waits for its candidate
		return proto.Following
	case f.deserted || silence >= orphanAfter:
		return proto.Orphaned
	case silence >= adriftAfter:
		return proto.Adrift
	}
	return proto.Following
}

// isStranded reports whether an election has had its time, and has brought no host.
func (f *follower) isStranded(now time.Time) bool {
	return f.footing(now) == proto.Orphaned && now.Sub(f.heardAt) >= strandedAfter
}

func (f *follower) sought(now time.Time) (contacts []proto.Contact) {
	inDoubt := f.footing(now) != proto.Following || f.election.isUnderWay(now)
	if f.link == nil || inDoubt {
		contacts = append(contacts, f.sworn.host)
	}
	if inDoubt || now.Before(f.summonedUntil) || f.Replica != nil && f.State.Clock.NoMajority {
		contacts = append(contacts, f.sworn.successors...)
	}
	return contacts
}

// desert notes that the host has stepped down, so nothing is left to wait for.
func (f *follower) desert() {
	f.deserted = true
	f.playout.Flush()
}

func (f *follower) dropInbox() {
	if f.syncState == inStep {
		f.inbox = inbox.From(f.State.Index)
	}
}

// follow greets a host on a link that was a call.
func (f *follower) follow(link Link, now time.Time) {
	f.leaveHost()
	f.heardAt, f.linkTerm = now, f.sworn.term
	f.deserted, f.summonedUntil = false, time.Time{}
	f.opened(link, now)
}

// hasVerifiedWorld also demands the latest epoch, since the outbox is numbered for that.
func (f *follower) hasVerifiedWorld() bool {
	return f.Replica != nil && f.InStep() && f.State.Epoch == f.epoch
}

// couldHost is true without a seat only for one that has hosted so.
func (f *follower) couldHost() bool {
	return f.syncState == inStep && f.hasVerifiedWorld() && (f.ownSeat() != nil || f.State.Succession.Host.Voter == f.voter())
}

// isIdle reports whether it has applied all the log that it has.
func (f *follower) isIdle() bool { return f.syncState == inStep && f.inbox.Next() == nil }

// fallBackOnOwnLog stops waiting for the snapshot of a lost host, since the world that it has may be the best that is left.
func (f *follower) fallBackOnOwnLog(now time.Time) {
	if f.syncState != needsSnapshot || !f.hasVerifiedWorld() {
		return
	}
	f.leaveHost()
	f.syncState, f.rewound = inStep, false
	f.dropInbox()
	f.findOwnSeat()
	f.settleSkipped(now)
}

// heardLineage takes the part of a welcome that only a session with succession has.
func (f *follower) heardLineage(welcome *proto.Welcome) {
	lineage := welcome.Lineage
	f.sworn.enter(lineage.Session, f.client.Secret)
	f.sworn.swear(lineage.Term, lineage.Host)
	f.sworn.successors, f.linkTerm = lineage.Successors, lineage.Term
	if lineage.Seated.Index > 0 {
		f.sworn.seated = lineage.Seated
	}
	f.toldStranded = false
	f.link.Send((*proto.Whereabouts)(&f.whereabouts))
	switch {
	case f.Replica == nil:
		f.inbox = inbox.Inbox{}
	case welcome.Resumes:
		f.playout.Restart(f.World.Game().Hz, f.inbox.LatestSpeed(f.State.Clock.Speed))
	default:
		f.rewind(welcome)
	}
}

// rewind prepares for a snapshot that may lack some of what this peer has run.
func (f *follower) rewind(welcome *proto.Welcome) {
	f.syncState, f.inbox, f.rewound = needsSnapshot, inbox.Inbox{}, true
	f.player = welcome.Player
	f.outbox.Reopen()
	if f.player == 0 {
		f.reject("its sender's seat was lost with the host", f.outbox.TakeAfter(0)...)
		f.outbox.NumberFrom(0)
	}
	f.mayHaveKeysDown = f.goOnFromMark(welcome.Mark) || f.mayHaveKeysDown
}

// goOnFromMark numbers the outbox on from a new host's mark, and reports whether commands are lost in between.
// That takes a person's word, since a majority has all that a peer has let go of.
func (l *local) goOnFromMark(mark int64) (lostSome bool) {
	lost := l.outbox.CloseGap(mark)
	if lost > 0 {
		l.notice("the session goes on from an earlier moment, so %d of your inputs and controls are lost", lost)
	}
	return lost > 0
}

// heardHostsStance takes that of a peer which was greeted as the host, and says that it is not.
func (n *Node) heardHostsStance(f *follower, m *proto.Stance, now time.Time) {
	if m.Footing == proto.Hosting {
		return // it was on its way when the call became this link
	}
	if !f.sworn.outlivesHost() {
		f.sworn.enter(m.Session, f.client.Secret)
		f.sworn.swear(m.Latest, m.Host)
		// Until a welcome names the successors, only the invite's peer can say who follows that host, should it be lost.
		f.sworn.successors = []proto.Contact{{Voter: proto.Voter{Key: f.link.Key(), Run: m.Run}}}
		f.notice("the invite's peer no longer hosts the session, so this one looks for the new host")
	}
	if m.Session == f.sworn.session {
		n.canvass.noteHosts(f.link.Key(), m, now)
	}
}

// keepJournal lets go of what a peer that becomes the host would not need.
func (f *follower) keepJournal(now time.Time) {
	if f.sworn.outlivesHost() && f.Replica != nil && due(&f.trimAt, watchEvery, now) {
		f.journal.Trim(f.State.Index)
		f.World.History().ForgetBefore(f.State.Tick) // it has one if it has hosted
	}
}
