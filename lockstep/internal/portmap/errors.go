package portmap

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/tickbase/tickbase/lockstep/internal/safetext"
)

// maxReasonBytes bounds a router's own words.
const maxReasonBytes = 100

var errNoGateway = errors.New("this machine has no IPv4 route to a router: check its connection, and the address that the host listens on")

// notPublicError is a router that the internet cannot reach. Many such routers tell no address.
type notPublicError struct{ addr netip.Addr }

func (e *notPublicError) Error() string {
	if !e.addr.IsValid() || e.addr.IsUnspecified() {
		return "the router has no public address, so it is offline or behind a second NAT"
	}
	return fmt.Sprintf("the router's own address, %s, is not public, so it is behind a second NAT", e.addr)
}

// refusedError is a router that answered, and said no.
type refusedError struct{ reason string }

func (e *refusedError) Error() string {
	return fmt.Sprintf("the router refused (%s)", safetext.Cut(safetext.Text(e.reason), maxReasonBytes))
}

// isAnswer reports whether the router has answered by any protocol.
func isAnswer(failures error) bool {
	_, notPublic := errors.AsType[*notPublicError](failures)
	_, refused := errors.AsType[*refusedError](failures)
	return notPublic || refused
}

// explain picks the most telling of the protocols' failures, and adds what to do.
func explain(failures error, port uint16) error {
	byHand := fmt.Sprintf("use a relay (--relay), or forward UDP port %d by hand "+
		"and give the router's public IP as --public-addr, in place of --map-port", port)
	if notPublic, ok := errors.AsType[*notPublicError](failures); ok {
		return fmt.Errorf("%w; use a relay (--relay), or let someone else host", notPublic)
	}
	if refused, ok := errors.AsType[*refusedError](failures); ok {
		return fmt.Errorf("%w; allow this machine to map ports in the router's settings, %s", refused, byHand)
	}
	if errors.Is(failures, errNoGateway) {
		return errNoGateway
	}
	return fmt.Errorf("the router answers neither UPnP nor NAT-PMP; turn one on in its settings, %s", byHand)
}
