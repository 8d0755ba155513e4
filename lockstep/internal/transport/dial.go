package transport

// A client tries every way to its host at once, and keeps the first that answers.

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/proto"
)

// awaitRelayFor is how long one try waits for an allocation.
const awaitRelayFor = 3 * time.Second

// Dialer reaches the host of one invite. One goroutine at a time may dial.
type Dialer struct {
	invite Invite
	// last is the path of the last link, if that had one.
	last *route.Path

	mu   sync.Mutex // for those who do not dial
	ways []*way
}

// way is an address, or the relay. The address is zero if its name could not be looked up.
type way struct {
	name    string
	addr    netip.AddrPort
	relayed bool
	// found means that a link came upon it, and the invite does not have it. Told means that the log has.
	found, told bool
	failure     error
}

func (w *way) canBeTried() bool { return w.relayed || w.addr.IsValid() }

// hasWayTo needs the lock.
func (d *Dialer) hasWayTo(addr netip.AddrPort) bool {
	return slices.ContainsFunc(d.ways, func(w *way) bool { return w.addr == addr })
}

var (
	errImpostor = errors.New("another host answers there")
	errNoAnswer = errors.New("no answer")
	errNoRoute  = errors.New("this machine has no route to it")
)

// ImpostorError is a host with another key than the invite names. Another try would not mend that.
type ImpostorError struct{ Addr string }

func (e *ImpostorError) Error() string {
	return fmt.Sprintf("the host at %s is not the one that made this invite: ask for a new invite", e.Addr)
}

// NewDialer fails if the invite's only address is a name that cannot be looked up.
func NewDialer(ctx context.Context, invite Invite) (*Dialer, error) {
	first := &way{name: invite.Addr}
	first.addr, first.failure = route.Resolve(ctx, invite.Addr)
	d := &Dialer{invite: invite, ways: []*way{first}}
	for _, addr := range invite.Others {
		if addr != first.addr {
			d.ways = append(d.ways, &way{name: addr.String(), addr: addr})
		}
	}
	if invite.Relay.Addr != "" {
		d.ways = append(d.ways, &way{name: "the relay " + invite.Relay.Addr, relayed: true})
	}
	if len(d.ways) > 1 {
		return d, nil
	}
	return d, first.failure
}

// LocalAddr is where to open the client's socket. It stays unbound to any one network, so that a changed address keeps the connection.
func (d *Dialer) LocalAddr() string {
	host := d.ways[0].addr.Addr()
	relay, _ := netip.ParseAddrPort(d.invite.Relay.Addr)
	relayIsBeside := d.invite.Relay.Addr == "" || relay.Addr() == host
	if host.IsLoopback() && len(d.invite.Others) == 0 && relayIsBeside {
		if host.Is4() {
			return "127.0.0.1:0"
		}
		return "[::1]:0"
	}
	return ":0"
}

// Dial tries each way once, and hands the link, if it gets one, to the endpoint's handler.
// Its only error is an [ImpostorError]: one stranger among several ways may just have the host's address on another network.
func (d *Dialer) Dial(ctx context.Context, e *Endpoint) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d.addLastWay()
	var won atomic.Bool
	var tries sync.WaitGroup
	for _, w := range d.ways {
		if !w.canBeTried() {
			continue
		}
		tries.Go(func() {
			conn, err := d.try(ctx, e, w)
			switch {
			case err == nil && won.CompareAndSwap(false, true):
				cancel()
				d.last, _ = conn.RemoteAddr().(*route.Path)
				e.adopt(conn, false)
			case err == nil:
				_ = conn.CloseWithError(0, "")
			case ctx.Err() == nil:
				d.mu.Lock()
				defer d.mu.Unlock()
				w.failure = err
			}
		})
	}
	tries.Wait()
	if won.Load() {
		d.forgetFailures()
	}
	if len(d.ways) == 0 || slices.ContainsFunc(d.ways, func(w *way) bool { return !errors.Is(w.failure, errImpostor) }) {
		return nil
	}
	return &ImpostorError{Addr: d.invite.Addr}
}

// addLastWay lets a client return by the way that it opened through the NATs, even if the relay is gone.
func (d *Dialer) addLastWay() {
	if d.last == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if addr := d.last.Direct(); addr.IsValid() && !d.hasWayTo(addr) {
		d.ways = slices.DeleteFunc(d.ways, func(w *way) bool { return w.found })
		d.ways = append(d.ways, &way{name: addr.String(), addr: addr, found: true})
	}
}

func (d *Dialer) forgetFailures() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, w := range d.ways {
		if w.canBeTried() {
			w.failure = nil
		}
	}
}

func (d *Dialer) try(ctx context.Context, e *Endpoint, w *way) (*quic.Conn, error) {
	var addr net.Addr = net.UDPAddrFromAddrPort(w.addr)
	if w.relayed {
		if err := awaitRelay(ctx, e.socket); err != nil {
			return nil, err
		}
		addr = route.Relayed(d.invite.Relay.Port)
	}
	if e.socket != nil {
		addr = route.NewPath(addr)
	}
	var impostor atomic.Bool
	config, err := e.id.tlsConfig(func(key proto.Key) error {
		if d.invite.host != (fingerprint{}) && d.invite.host != fingerprintOf(key) {
			impostor.Store(true)
			return errImpostor
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	conn, err := e.quic.Dial(ctx, addr, config, quicConfig(-1))
	_, unsent := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		return conn, nil
	case impostor.Load():
		return nil, errImpostor
	case unsent:
		return nil, errNoRoute
	case w.relayed:
		return nil, errHostAway
	}
	return nil, errNoAnswer
}

func awaitRelay(ctx context.Context, socket *route.Socket) error {
	timeout := time.After(awaitRelayFor)
	for {
		state, changed := socket.Relay()
		if state.Up() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return relayFailure{cause: state.Err}
		}
	}
}
