package replication

// Which links a node wants, and who takes what comes on each: its role, or its canvass.

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// Opened takes a new link.
func (n *Node) Opened(link Link, now time.Time) {
	_, hosting := n.role.(*sequencer)
	switch {
	case hosting && !link.Dialled(), n.WantsLink() && link.Dialled():
		n.role.opened(link, now)
	case n.local.sworn.outlivesHost():
		n.canvass.opened(link, now)
	default:
		link.Close(nil)
	}
}

// Receive takes a message, which came on the stream if it is reliable.
func (n *Node) Receive(link Link, m proto.Message, reliable bool, now time.Time) {
	s, hosting := n.role.(*sequencer)
	f, following := n.role.(*follower)
	stance, isStance := m.(*proto.Stance)
	_, isHello := m.(*proto.Hello)
	if hosting && isStance && n.local.sworn.outlivesHost() && s.releaseCaller(link) {
		n.canvass.opened(link, now)
	}
	switch k := n.canvass.callOf(link); {
	case k != nil && hosting && isHello && !link.Dialled():
		n.canvass.release(k)
		s.opened(link, now)
		s.receive(link, m, reliable, now)
	case k != nil:
		n.canvass.receive(k, m, now)
	case following && isStance && link == f.link:
		n.heardHostsStance(f, stance, now)
	default:
		n.role.receive(link, m, reliable, now)
	}
}

// ReceiveTransfer takes a world.
func (n *Node) ReceiveTransfer(link Link, t *Transfer, now time.Time) {
	n.role.receiveTransfer(link, t, now)
}

// Lost reports a link's end, with the reason if it was the other side's fault.
func (n *Node) Lost(link Link, err error, now time.Time) {
	if k := n.canvass.callOf(link); k != nil {
		n.canvass.hangUp(k, nil)
	} else {
		n.role.lost(link, err, now)
	}
}

// WantsLink reports whether the driver should be dialling the host of the invite.
func (n *Node) WantsLink() bool {
	f, following := n.role.(*follower)
	return following && f.link == nil && !f.done && !f.sworn.outlivesHost()
}

// DialFailed ends a client's session with an error that another try would not mend.
func (n *Node) DialFailed(err error) {
	if n.WantsLink() {
		n.role.(*follower).finish(nil, err)
	}
}

// Wanted lists the peers that the driver should be dialling, once the node knows that the session outlives its host.
func (n *Node) Wanted(now time.Time) []proto.Contact {
	return slices.DeleteFunc(n.canvass.sought(now), func(k proto.Contact) bool { return n.canvass.callTo(k.Key) != nil })
}

// WantsCallers reports whether the driver should be listening, since this client may have to host.
func (n *Node) WantsCallers() bool { return n.local.sworn.outlivesHost() && n.local.player != 0 }

// SetWhereabouts says where others can find this peer, as far as it knows itself.
func (n *Node) SetWhereabouts(own proto.Addresses) {
	l := &n.local
	if sameAddresses(own, l.whereabouts) {
		return
	}
	l.whereabouts = own
	if f, following := n.role.(*follower); following && f.linkState == welcomed && l.sworn.outlivesHost() {
		f.link.Send((*proto.Whereabouts)(&own))
	}
}
