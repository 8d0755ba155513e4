package proto

import (
	"time"

	"github.com/tickbase/tickbase/proto/internal/wire"
)

// Footing is how a peer stands to its host.
type Footing uint8

// The footings.
const (
	// Following is a peer that hears its host, or waits for one that it has voted for.
	Following Footing = iota
	// Adrift is one that has not heard it for a while, and Orphaned one that would vote for another.
	Adrift
	Orphaned
	Hosting
)

// Stance is all that one peer tells another while they look for a host. Each replaces the one before.
type Stance struct {
	Session uint64
	Run     uint64
	// Secret lets in a caller that the log does not name.
	Secret  Secret
	Footing Footing
	// Latest is the last term that the sender has had a part in, and Host is that one's host.
	Latest Term
	Host   Contact
	// Promised is the lowest number of a term that it will still follow.
	Promised int64

	// Epoch and Position are its replica's.
	Epoch    uint64
	Position Position
	// Gives means that it has the log from the receiver's position on. Asks wants that of the receiver.
	Gives, Asks bool

	// Callers counts the voters that have reached a successor, with itself.
	// Reach counts those who may vote for it, and is 0 unless it could win. Rank is its place in the line, from 0.
	Callers, Reach, Rank int
	// Backs is the run that it would vote for, and VotedFor the one that has its vote in the term Promised.
	Backs, VotedFor uint64
	// Releases is a host's word that the receiver is no voter any more, so that its promise binds it no longer.
	Releases bool
	// HandsOver marks the vote of a host that has stepped down for its heir.
	HandsOver bool
	// Stamp is the time by the sender's clock, and Echo the last of VotedFor's at the time of the vote.
	Stamp, Echo time.Duration
}

// Whereabouts are where a client can be found if it has to host.
type Whereabouts Addresses

// Lineage tells a joiner whom to ask if it loses its host, since it may not have the log by then.
type Lineage struct {
	Session    uint64
	Term       Term
	Host       Contact
	Successors []Contact
	// Seated is the position from which the log has this run in its seat, if the welcome gives it that. Else it is zero.
	Seated Position
}

func (m *Stance) code(c *wire.Coder) {
	for _, word := range []*uint64{&m.Session, &m.Run, &m.Epoch, &m.Backs, &m.VotedFor} {
		c.Word(word)
	}
	c.Fixed(m.Secret[:])
	wire.Number(c, &m.Footing, Hosting)
	m.Latest.code(c)
	m.Host.code(c)
	wire.Number(c, &m.Promised, maxCount)
	m.Position.code(c)
	c.Flags(&m.Gives, &m.Asks, &m.HandsOver, &m.Releases)
	for _, count := range []*int{&m.Callers, &m.Reach, &m.Rank} {
		wire.Number(c, count, MaxPeers)
	}
	wire.Number(c, &m.Stamp, maxCount)
	wire.Number(c, &m.Echo, maxCount)
}

func (m *Whereabouts) code(c *wire.Coder) { (*Addresses)(m).code(c) }

func (l *Lineage) code(c *wire.Coder) {
	c.Word(&l.Session)
	l.Term.code(c)
	l.Host.code(c)
	wire.List(c, &l.Successors, MaxSuccessors, (*Contact).code)
	l.Seated.code(c)
}
