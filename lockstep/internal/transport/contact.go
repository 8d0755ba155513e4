package transport

// Dialling a peer that the log names, where a session outlives its host.

import (
	"slices"

	"github.com/tickbase/tickbase/proto"
)

// NewContactDialer has no ways until [Dialer.Aim] gives it some.
func NewContactDialer() *Dialer { return &Dialer{} }

// Aim adds the ways to a contact, in place of those that it added before, and insists on its key. No Dial may be running.
// A peer can make this one send only to another machine, or to its own if the session is on that.
func (d *Dialer) Aim(e *Endpoint, contact proto.Contact, loopback bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.invite.host = fingerprintOf(contact.Key)
	d.ways = slices.DeleteFunc(d.ways, func(w *way) bool { return w.told })
	for _, addr := range contact.Addresses.Direct {
		allowed := addr.Addr().IsGlobalUnicast() || loopback && addr.Addr().IsLoopback()
		if allowed && !d.hasWayTo(addr) {
			d.ways = append(d.ways, &way{name: addr.String(), addr: addr, told: true})
		}
	}
	if e.socket == nil || contact.Addresses.Relayed == 0 {
		return
	}
	d.invite.Relay.Port = contact.Addresses.Relayed
	if !slices.ContainsFunc(d.ways, func(w *way) bool { return w.relayed }) {
		d.ways = append(d.ways, &way{name: "the relay", relayed: true, told: true})
	}
}

// IsLoopback reports whether the dialer's invite leads to this machine.
func (d *Dialer) IsLoopback() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.ways[0].addr.Addr().IsLoopback()
}
