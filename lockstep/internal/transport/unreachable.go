package transport

// What to tell a player who cannot reach a host.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/route"
)

var errHostAway = errors.New("it answers, but the host is not there")

// relayFailure is a relay that gave no allocation. Its cause is nil if it has not yet said a word.
type relayFailure struct{ cause error }

func (f relayFailure) Unwrap() error { return cmp.Or(f.cause, route.ErrSilent) }

func (f relayFailure) Error() string {
	if errors.Is(f, route.ErrRefuses) {
		return "it does not accept this invite"
	}
	return "it " + f.Unwrap().Error()
}

// RelayFailed reports whether the relay has been tried in vain since the last link.
func (d *Dialer) RelayFailed() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.ways, func(w *way) bool { return w.relayed && w.failure != nil })
}

// Explain says what was tried, and what to do. Any goroutine may call it.
func (d *Dialer) Explain() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	var tried []string
	for _, w := range d.ways {
		tried = append(tried, fmt.Sprintf("%s (%v)", w.name, cmp.Or(w.failure, errNoAnswer)))
	}
	return fmt.Sprintf("Tried %s. %s", strings.Join(tried, ", "), d.advice())
}

// AdviceOnFlags is the one part of an explanation that only a command line can follow. The menu puts its own in its place.
const AdviceOnFlags = "If it is on another network, it needs a relay (--relay) or an open UDP port (--map-port)"

func (d *Dialer) advice() string {
	failedBy := func(cause error) bool {
		return slices.ContainsFunc(d.ways, func(w *way) bool { return errors.Is(w.failure, cause) })
	}
	isPublic := func(w *way) bool { return route.IsPublic(w.addr.Addr()) && w.addr.Addr().Is4() }
	switch {
	case failedBy(route.ErrRefuses):
		return "The host must be given the relay's present secret, and then send you a new invite"
	case failedBy(route.ErrFull):
		return "Try again later, or have whoever runs the relay raise its limits"
	case failedBy(errHostAway), failedBy(errImpostor):
		return "Check that the host is running, and ask it for its latest invite"
	case d.invite.Relay.Addr != "":
		return "Check that the relay is running, and that your network lets UDP out"
	case d.ways[0].addr.Addr().IsLoopback():
		return "Check that the host is running. This invite works only on the host's own machine"
	case slices.ContainsFunc(d.ways, isPublic):
		return "Check the address, that the host is running, and that its UDP port is open"
	}
	return "Check that the host is running, and that you have its whole invite. " + AdviceOnFlags
}
