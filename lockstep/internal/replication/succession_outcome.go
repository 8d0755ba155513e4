package replication

// What a peer does when a call leads to a host, or shows that its own term is over.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// bestHost is the call to the host of the latest term that this peer may follow, or nil.
func (c *canvass) bestHost(now time.Time) (best *call) {
	for _, k := range c.calls {
		hosts := k.counts(now) && k.link.Dialled() && k.heard.Footing == proto.Hosting
		if hosts && (c.mayFollow(k.heard.Latest, now) || c.isReleasedBy(k)) && (best == nil || k.heard.Latest.Compare(best.heard.Latest) > 0) {
			best = k
		}
	}
	return best
}

// isReleasedBy lets a peer back to its host, after an election that came to nothing.
func (c *canvass) isReleasedBy(k *call) bool {
	term := k.heard.Latest
	return k.heard.Releases && term.Fork == c.sworn.term.Fork && term.Compare(c.sworn.term) >= 0
}

// giveWay makes a client of a host that has met a later term, or a voter who will no longer follow it.
func (c *canvass) giveWay(s *sequencer, now time.Time) bool {
	outranks := func(k *call) bool {
		return k.heard.Promised > c.sworn.term.Number || k.heard.Latest.Compare(c.sworn.term) > 0
	}
	later := c.bestHost(now)
	if s.ending() || later == nil && !slices.ContainsFunc(c.inSameFork(now), outranks) {
		return false
	}
	c.notice("the other players have moved on without this host, so it rejoins them as a client")
	c.node.stepDown(s, now, func() {
		if later != nil {
			c.sworn.swear(later.heard.Latest, later.heard.Host)
		}
	})
	return true
}

// follow turns a call into the link to the host.
func (c *canvass) follow(f *follower, now time.Time) bool {
	k := c.bestHost(now)
	if k == nil || f.link != nil && k.heard.Latest == f.linkTerm && f.footing(now) != proto.Orphaned {
		return false
	}
	c.release(k)
	if k.heard.Releases {
		c.sworn.promised = 0
	}
	c.sworn.swear(k.heard.Latest, k.heard.Host)
	c.election = election{}
	f.follow(k.link, now)
	return true
}
