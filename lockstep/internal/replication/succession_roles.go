package replication

// How a node changes between its two roles, on the replica that it has.

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// mandate is what lets a client become the host.
type mandate struct {
	term proto.Term
	// echoes has the voters that voted for it. It is nil if a person has given the word instead.
	echoes map[proto.Voter]time.Duration
	// ousts means that the old host is lost.
	ousts bool
}

func (n *Node) accede(m mandate, now time.Time) {
	l := &n.local
	s, err := newSuccessor(l, now)
	if err != nil {
		l.done, l.err = true, fmt.Errorf("this peer cannot host the session: %w", err)
		return
	}
	n.change(s, now)
	l.election = election{}
	l.output = append(l.output, RoleChanged{Hosting: true})
	s.succeed(m, now)
}

// stepDown makes the host a client. Its clients get the rest of its log, and then its stance as settle leaves that.
func (n *Node) stepDown(s *sequencer, now time.Time, settle func()) {
	l := &n.local
	links := s.releaseLinks(now)
	f := newFollower(l, ClientConfig{}, now)
	f.name, f.linkState = s.self.name, relinking
	n.change(f, now)
	l.output = append(l.output, RoleChanged{})
	_ = l.World.SetLimits(replica.Loose(l.cfg.Limits)) // they are no lower than those that it had
	l.World.History().Keep(0)
	f.desert()
	f.fallBackOnOwnLog(now)
	settle()
	stance := n.canvass.stance(now)
	for _, link := range links {
		link.Send(&stance)
		link.Close(notHosting())
	}
}

// releaseLinks sends each client all the log that it has room for, and lets go of its link.
func (s *sequencer) releaseLinks(now time.Time) (links []Link) {
	s.logRefusals(s.self, now)
	for _, p := range slices.Concat(s.peers, s.halfOpen) {
		if p.link == nil || p.hello == nil {
			continue
		}
		if p.admitted {
			s.stream(p)
		}
		links = append(links, p.link)
		p.link = nil
	}
	return links
}

// TakeOver makes a client that has lost its host the host, though no majority has voted for it.
func (n *Node) TakeOver(now time.Time) error {
	if err := n.canvass.refusalOfTakeover(now); err != nil {
		return err
	}
	n.accede(mandate{term: n.local.sworn.forkFor(n.local.cfg.Run), ousts: true}, now)
	return n.local.err
}

var (
	errNoSuccession = errors.New("this session cannot change its host, since it was started without --succession")
	errHosting      = errors.New("this peer is the host already")
	errSpectator    = errors.New("a spectator cannot take over")
	errHostIsThere  = errors.New("the host is not lost: it can give its place with \"handover\"")
	errChoosing     = errors.New("the players may still choose a host by themselves: try again in a moment")
	errUnverified   = errors.New("this peer has no verified world to host")
	errOthersFollow = errors.New("other players still have a host, so it is this peer that is cut off")
)

func (c *canvass) refusalOfTakeover(now time.Time) error {
	f, following := c.node.role.(*follower)
	hasHost := func(k *call) bool {
		return k.counts(now) && k.heard.Footing == proto.Following && k.heard.VotedFor == 0 && k.heard.Position.Index > 0
	}
	switch {
	case !c.sworn.outlivesHost():
		return errNoSuccession
	case !following:
		return errHosting
	case c.Replica != nil && !c.hasVote():
		return errSpectator
	case f.footing(now) == proto.Following && !c.election.isUnderWay(now):
		return errHostIsThere
	case !f.isStranded(now):
		return errChoosing
	case !f.couldHost():
		return errUnverified
	case slices.ContainsFunc(c.calls, hasHost):
		return errOthersFollow
	case !f.isIdle() || c.donor(now) != nil:
		return errChoosing
	}
	return nil
}

// offerTakeover tells a stranded player what it can do, once for each host that it loses.
func (n *Node) offerTakeover(f *follower, now time.Time) {
	offered := f.isStranded(now) && n.canvass.refusalOfTakeover(now) == nil
	if offered && !f.toldStranded {
		f.toldStranded = true
		n.local.notice(`the host is lost, and too few players are left to choose another; "takeover" goes on as the host`)
	}
	f.canTakeOver = offered
}
