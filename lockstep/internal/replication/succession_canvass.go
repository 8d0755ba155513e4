package replication

// How peers that may be about to change their host keep each other informed. Each calls the host and the successors,
// and the two ends of a call repeat their stances. What they make of those is in succession_election.go.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// canvass holds a node's calls, which outlive its role.
type canvass struct {
	*local
	node   *Node
	calls  []*call
	rumour rumour
	// leaving keeps a peer that is about to quit from standing.
	leaving bool
}

// rumour is the latest host that another peer has told of.
type rumour struct {
	term  proto.Term
	host  proto.Contact
	until time.Time
}

// call is a link that is not between a host and its client.
type call struct {
	link Link
	// heard is nil until the other end has shown that it belongs to the session. Named means that it has a say.
	heard           *proto.Stance
	named           bool
	heardAt, sentAt time.Time
	sent            proto.Stance
}

func (k *call) voter() proto.Voter { return proto.Voter{Key: k.link.Key(), Run: k.heard.Run} }

// counts reports whether the other end has a say, and has used it lately.
func (k *call) counts(now time.Time) bool { return k.named && now.Sub(k.heardAt) < staleAfter }

func (c *canvass) callOf(link Link) *call {
	if i := slices.IndexFunc(c.calls, func(k *call) bool { return k.link == link }); i >= 0 {
		return c.calls[i]
	}
	return nil
}

// callTo is the call that this peer has made to a key, or nil.
func (c *canvass) callTo(key proto.Key) *call {
	if i := slices.IndexFunc(c.calls, func(k *call) bool { return k.link.Dialled() && k.link.Key() == key }); i >= 0 {
		return c.calls[i]
	}
	return nil
}

func (c *canvass) opened(link Link, now time.Time) {
	if len(c.calls) >= maxCalls {
		i := slices.IndexFunc(c.calls, func(k *call) bool { return !k.named })
		c.hangUp(c.calls[max(i, 0)], nil)
	}
	if link.Dialled() && c.callTo(link.Key()) != nil {
		link.Close(nil)
		return
	}
	c.calls = append(c.calls, &call{link: link, heardAt: now})
}

// release forgets a call, and leaves its link open.
func (c *canvass) release(k *call) {
	c.calls = slices.DeleteFunc(c.calls, func(other *call) bool { return other == k })
}

func (c *canvass) hangUp(k *call, goodbye *proto.Goodbye) {
	c.release(k)
	k.link.Close(goodbye)
}

// sought lists whom this peer wants a call to.
func (c *canvass) sought(now time.Time) (contacts []proto.Contact) {
	if !c.sworn.outlivesHost() || c.done {
		return nil
	}
	contacts = c.node.role.sought(now)
	if now.Before(c.rumour.until) && c.rumour.term != c.sworn.term && c.mayFollow(c.rumour.term, now) {
		contacts = append([]proto.Contact{c.rumour.host}, contacts...)
	}
	return slices.DeleteFunc(contacts, func(k proto.Contact) bool { return k.Key == c.cfg.Key })
}

func (c *canvass) mayFollow(term proto.Term, now time.Time) bool {
	f, following := c.node.role.(*follower)
	return c.sworn.mayFollow(term, following && f.isStranded(now) || c.Replica != nil && c.State.Clock.NoMajority)
}

func (c *canvass) receive(k *call, message proto.Message, now time.Time) {
	switch m := message.(type) {
	case *proto.Stance:
		c.heardStance(k, m, now)
	case *proto.Log:
		c.heardLog(k, m, now)
	case *proto.Hello:
		c.redirect(k, m, now)
	case *proto.Goodbye:
		c.hangUp(k, nil)
		if f, following := c.node.role.(*follower); following && k.link.Dialled() && m.Reason == proto.Kicked {
			f.heardGoodbye(m)
		}
	case *proto.Pulse: // a busy host sends one on every link
	default:
		c.hangUp(k, nil)
	}
}

func (c *canvass) heardStance(k *call, m *proto.Stance, now time.Time) {
	if c.turnsAway(k, now) {
		return
	}
	who := proto.Voter{Key: k.link.Key(), Run: m.Run}
	k.named = k.link.Dialled() || c.Replica != nil && isNamed(&c.State, who) // it dials only whom it has been told of
	if m.Session != c.sworn.session || k.heard != nil && m.Run != k.heard.Run || !k.named && !c.mayAsk(k.link, m.Secret) {
		c.hangUp(k, nil)
		return
	}
	k.heard, k.heardAt = m, now
	if !k.named {
		return
	}
	if !k.link.Dialled() {
		k.link.Admit()
	}
	c.noteHosts(k.link.Key(), m, now)
	if m.Asks && c.canGive(m) {
		c.give(k, m.Position.Index)
	}
}

// turnsAway ends the call of a peer that was kicked. It says so only if its own log is up to date.
func (c *canvass) turnsAway(k *call, now time.Time) bool {
	key := k.link.Key()
	isLaterHost := k.link.Dialled() && (key == c.rumour.host.Key || key == c.sworn.host.Key) // so the kick was undone
	if c.Replica == nil || isLaterHost || !isKeptOut(&c.State, key) {
		return false
	}
	if k.link.Dialled() || hasLostHost(c.node.role.footing(now)) {
		c.hangUp(k, nil)
	} else {
		c.hangUp(k, &proto.Goodbye{Reason: proto.Kicked, Text: kicked})
	}
	return true
}

// mayAsk reports whether a peer that the log does not name may learn who hosts.
func (c *canvass) mayAsk(link Link, secret proto.Secret) bool {
	if c.Replica == nil {
		return false
	}
	charter := &c.State.Succession.Charter
	return charter.Open || charter.OpenToLAN && link.Nearby() || passes(charter, secret)
}

// redirect answers a joiner whose invite leads to a peer that no longer hosts.
func (c *canvass) redirect(k *call, hello *proto.Hello, now time.Time) {
	if c.turnsAway(k, now) {
		return
	}
	if k.named || c.mayAsk(k.link, hello.Secret) {
		k.link.Send(new(c.stance(now)))
	}
	c.hangUp(k, notHosting())
}

func notHosting() *proto.Goodbye {
	return &proto.Goodbye{Reason: proto.NotHosting, Text: "this invite's peer no longer hosts the session: ask for the new invite"}
}

// noteHosts takes in what a named peer says of the hosts.
func (c *canvass) noteHosts(key proto.Key, m *proto.Stance, now time.Time) {
	isLatest := m.Latest.Compare(c.rumour.term) >= 0 || !now.Before(c.rumour.until)
	if isLatest && m.Latest.Compare(c.sworn.term) > 0 && c.mayFollow(m.Latest, now) {
		c.rumour = rumour{term: m.Latest, host: m.Host, until: now.Add(believeRumourFor)}
	}
	f, following := c.node.role.(*follower)
	fromOwnHost := c.sworn.host.Voter == proto.Voter{Key: key, Run: m.Run} && m.Latest == c.sworn.term
	if following && fromOwnHost && m.Footing != proto.Hosting {
		f.desert()
		if m.HandsOver {
			c.election.heir = candidate{run: m.VotedFor, number: m.Promised}
		}
	}
}

// poll does what is due, and says when to call it again.
func (c *canvass) poll(now time.Time) time.Time {
	footing := c.node.role.footing(now)
	if len(c.calls) == 0 && footing != proto.Orphaned && !c.election.isUnderWay(now) {
		return now.Add(stanceEvery)
	}
	sought := c.sought(now)
	for _, k := range slices.Clone(c.calls) {
		unwanted := k.link.Dialled() && !slices.ContainsFunc(sought, func(s proto.Contact) bool { return s.Key == k.link.Key() })
		if unwanted || now.Sub(k.heardAt) > hangUpAfter {
			c.hangUp(k, nil)
		}
	}
	acted := c.decide(now)
	c.sendStances(now)
	if acted {
		return now
	}
	return now.Add(watchEvery)
}

// stance is the part that is the same for every call.
func (c *canvass) stance(now time.Time) proto.Stance {
	m := proto.Stance{
		Session: c.sworn.session, Run: c.cfg.Run, Footing: c.node.role.footing(now),
		Latest: c.sworn.term, Host: c.sworn.host, Promised: c.sworn.promised, Stamp: c.stamp(now),
	}
	if c.Replica != nil {
		m.Epoch, m.Position = c.State.Epoch, c.State.Position()
	}
	c.election.describe(&m, now)
	return m
}

func (c *canvass) sendStances(now time.Time) {
	common, donor := c.stance(now), c.donor(now)
	for _, k := range c.calls {
		if k.heard == nil && !k.link.Dialled() {
			continue
		}
		m := common
		m.Gives, m.Asks = k.named && c.canGive(k.heard), k == donor
		if k.link.Dialled() {
			m.Secret = c.sworn.ticket
		} else if s, hosting := c.node.role.(*sequencer); hosting {
			m.Releases = !k.named && s.isDoneWith(k.voter(), now)
		}
		if isNews(&m, &k.sent) || now.Sub(k.sentAt) >= stanceEvery {
			k.sent, k.sentAt = m, now
			k.link.Send(&m)
		}
	}
}

// isNews leaves out what changes all the time.
func isNews(m, before *proto.Stance) bool {
	return m.Footing != before.Footing || m.Latest != before.Latest || m.Promised != before.Promised ||
		m.Backs != before.Backs || m.VotedFor != before.VotedFor || (m.Reach == 0) != (before.Reach == 0) ||
		m.Asks != before.Asks || m.Asks && m.Position != before.Position
}
