package replication

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// allegiance is what a peer knows of the hosts of a session that outlives them, and what it has promised.
// It can be ahead of the replica, since a welcome comes before the log.
type allegiance struct {
	// session is 0 without succession.
	session uint64
	// ticket stands for the invite's secret, in this session alone, so that no other player learns that.
	ticket proto.Secret
	// term is the latest that this peer has hosted or followed.
	term       proto.Term
	host       proto.Contact
	successors []proto.Contact
	// promised is the lowest number of a term that it will follow. A vote raises it.
	promised int64
	// seated is where the log gave this run its seat.
	seated proto.Position
}

func (a *allegiance) outlivesHost() bool { return a.session != 0 }

func (a *allegiance) enter(session uint64, secret proto.Secret) {
	if a.session == 0 {
		a.session, a.ticket = session, ticketOf(session, secret)
	}
}

// swear goes on under a term's host. A promise was made among the voters of one fork, and does not bind in another.
func (a *allegiance) swear(term proto.Term, host proto.Contact) {
	if term.Fork != a.term.Fork {
		a.promised = 0
	}
	a.term, a.host, a.promised = term, host, max(a.promised, term.Number)
}

// learn takes what a state says, unless that is older news.
func (a *allegiance) learn(of *proto.Succession) {
	if a.outlivesHost() && of.Term.Compare(a.term) >= 0 {
		a.swear(of.Term, of.Host)
		a.successors = of.Successors
	}
}

// mayFollow judges the host of a term. Stranded means that this peer has no host that could run a tick, and no hope of electing one.
//
// Say that ada hosts term 1, and that bob is cut off and takes over, which forks it. A player follows bob only if it is stranded,
// so ada keeps her majority. If that elects cat for term 2, bob follows her when they meet. Had ada forked too, neither would follow.
func (a *allegiance) mayFollow(term proto.Term, stranded bool) bool {
	switch own := a.term; {
	case term.Fork == own.Fork:
		return term.Number >= a.promised && term.Compare(own) >= 0
	case term.Fork.Depth > own.Fork.Depth:
		return stranded && term.Number >= own.Number
	default:
		return term.Fork.Depth < own.Fork.Depth && term.Number > own.Number
	}
}

// forkFor is the term in which a run goes on by a person's word.
func (a *allegiance) forkFor(run uint64) proto.Term {
	return proto.Term{Number: a.term.Number, Fork: proto.Fork{Depth: a.term.Fork.Depth + 1, Run: run}, Run: run}
}

func ticketOf(session uint64, secret proto.Secret) proto.Secret {
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(secret[:], session))
	return proto.Secret(sum[:])
}

// passOf is what the log may hold of a secret, since a recording must give nobody a way in.
func passOf(ticket proto.Secret) [32]byte { return sha256.Sum256(ticket[:]) }

// passes reports whether a secret or a ticket is that of one of the session's hosts.
func passes(charter *proto.Charter, shown proto.Secret) bool {
	return slices.Contains(charter.Passes, passOf(shown)) || slices.Contains(charter.Passes, passOf(ticketOf(charter.Session, shown)))
}

// isMajority reports whether more than half of the voters meet a condition.
func isMajority(voters []proto.Voter, meets func(proto.Voter) bool) bool {
	return 2*countOf(voters, meets) > len(voters)
}

func countOf(voters []proto.Voter, meets func(proto.Voter) bool) (count int) {
	for _, v := range voters {
		if meets(v) {
			count++
		}
	}
	return count
}

// voter is this peer.
func (l *local) voter() proto.Voter { return proto.Voter{Key: l.cfg.Key, Run: l.cfg.Run} }

// placeInLine finds this peer in the line, which the host heads. The rank is -1 if it is not there.
func (l *local) placeInLine() (rank int, own proto.Contact) {
	for i, contact := range append([]proto.Contact{l.State.Succession.Host}, l.State.Succession.Successors...) {
		if contact.Voter == l.voter() {
			return i, contact
		}
	}
	return -1, own
}

// stamp is a time as this peer's pulses and stances give it. It is never 0, which stands for none.
func (l *local) stamp(now time.Time) time.Duration { return now.Sub(l.cfg.Start) + 1 }

// Stamp is for a pulse that the driver sends by itself. Any goroutine may call it.
func (n *Node) Stamp(now time.Time) time.Duration { return n.local.stamp(now) }

// leaseHolds reports whether a peer that has echoed a stamp of this one's cannot have voted for another since.
func (l *local) leaseHolds(echo time.Duration, now time.Time) bool {
	return echo > 0 && l.stamp(now)-echo < leaseFor
}
