package replication

// How a peer without a host takes the longest log among its calls.

import (
	"time"

	"github.com/tickbase/tickbase/proto"
)

// canGive is false across a restart, which changes the state without an entry.
func (c *canvass) canGive(to *proto.Stance) bool {
	from := to.Position
	return c.Replica != nil && to.Epoch == c.State.Epoch &&
		from.Index < c.State.Index && from.Index >= c.journal.Start() && c.State.Passed(from)
}

func (c *canvass) give(k *call, index int64) {
	const header = 32
	if log, _ := c.journal.Read(index, maxMessageBytes); len(log.Entries) <= proto.MaxClientBytes-header {
		k.link.Send(log)
	}
}

// heardLog takes the entries that this peer has asked for, unless it has moved on.
func (c *canvass) heardLog(k *call, log *proto.Log, now time.Time) {
	f, following := c.node.role.(*follower)
	if !following || !k.named || !k.sent.Asks || !f.isIdle() || k.sent.Position != c.State.Position() || log.First != c.State.Index {
		return
	}
	if k.heard.Position.Term != c.sworn.term {
		f.leaveHost() // whose log may go on otherwise
	}
	f.failOn(f.inbox.Add(log, true, func(proto.Entry) {}))
}

// donor is the call to ask for the entries that this peer lacks, or nil. One that has voted for another takes no more.
func (c *canvass) donor(now time.Time) (longest *call) {
	f, following := c.node.role.(*follower)
	if !following || !f.isIdle() || !c.hasVote() || f.footing(now) != proto.Orphaned && !c.isStanding(now) {
		return nil
	}
	position := c.State.Position()
	for _, k := range c.inSameFork(now) {
		m := k.heard
		if m.Gives && (m.Footing == proto.Orphaned || m.VotedFor == c.cfg.Run) && m.Position.Compare(position) > 0 {
			longest, position = k, m.Position
		}
	}
	return longest
}
