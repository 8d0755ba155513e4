package route

// Keeping an allocation. Pion renews one, but only logs its loss, so each is tested with an echo.

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/relay"
)

const (
	echoEvery = time.Second
	// An echo that is not back is repeated. After maxLostEchoes the allocation is asked for again.
	echoAgainAfter = 200 * time.Millisecond
	maxLostEchoes  = 7
	// allocateWithin covers three round trips, with some losses.
	allocateWithin = 3 * time.Second
	// A relay that is silent is asked again soon, so that players are back before their seats are given up.
	askSilentAfter   = 250 * time.Millisecond
	askRefusingAfter = 2 * time.Second
	// If the relay says that it holds this socket's silent allocation, that is believed trustHeld times. Then it is evicted.
	trustHeld = 3
	// An eviction gets awaitEviction more tries to work. Coturn takes a second or two, and starts anew if it is asked again.
	awaitEviction = 10
	// After maxShortLived allocations in a row that were lost within shortLife, a new one is not the cure.
	maxShortLived    = 3
	shortLife        = 10 * time.Second
	askUnsteadyAfter = 10 * time.Second
)

// Relay names a relay, and who this peer is to it.
type Relay struct {
	// Addr is HOST:PORT.
	Addr       string
	Credential relay.Credential
}

// RelayState is how a socket stands with its relay. It is zero until the first try has ended.
type RelayState struct {
	// Err is set while there is no allocation that works.
	Err error
	// Server is the relay's address, Allocated the allocation's, and SeenAs this socket's as the relay sees it.
	Server, Allocated, SeenAs netip.AddrPort
}

// Up reports whether packets can be relayed.
func (s RelayState) Up() bool { return s.Allocated.IsValid() }

// Relay returns the state, and a channel that is closed when that changes.
func (s *Socket) Relay() (RelayState, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state, s.changed
}

func (s *Socket) setState(state RelayState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if state != s.state {
		s.state = state
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

// setLeases puts one lease to use, and lets another hear from the relay. Either may be nil.
func (s *Socket) setLeases(inUse, asking *lease) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lease, s.leases = inUse, nil
	for _, l := range []*lease{inUse, asking} {
		if l != nil {
			s.leases = append(s.leases, l)
		}
	}
}

// keeper keeps one socket's allocation.
type keeper struct {
	socket *Socket
	relay  Relay
	// current is held on to while it is silent, until there is a new one.
	// It may only have been cut off for a while, and another relay than Tickbase's would give a new one another port.
	current *lease
	gotAt   time.Time
	// held counts the answers that the relay holds an allocation already, and shortLived the allocations that were soon lost.
	held, shortLived int
}

func (k *keeper) run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-time.After(k.step(ctx)):
		case <-ctx.Done():
		}
	}
	k.socket.setLeases(nil, nil)
	if k.current != nil {
		k.current.close()
	}
}

// step tests the allocation or else asks for one, and says how soon to come again.
func (k *keeper) step(ctx context.Context) time.Duration {
	switch l := k.current; {
	case l == nil:
		k.held = max(k.held, trustHeld)
	case l.echoes(ctx):
		k.held = 0
		k.socket.setState(RelayState{Server: l.server, Allocated: addrPort(l.relayed), SeenAs: l.seenAs})
		return echoEvery
	case k.shortLived >= maxShortLived && time.Since(k.gotAt) < shortLife:
		k.socket.setState(RelayState{Err: errUnsteady})
		return askUnsteadyAfter
	}
	next, err := k.ask(ctx)
	if err == nil {
		k.use(next)
		return 0
	}
	if errors.Is(err, errHeld) && k.held < trustHeld+awaitEviction {
		k.held++
		return askSilentAfter
	}
	k.held = 0
	k.socket.setState(RelayState{Err: err})
	if errors.Is(err, ErrSilent) {
		return askSilentAfter
	}
	return askRefusingAfter
}

func (k *keeper) use(next *lease) {
	k.socket.setLeases(next, nil)
	if old := k.current; old != nil {
		k.shortLived++
		if old.echoedAt.Sub(k.gotAt) >= shortLife {
			k.shortLived = 0
		}
		old.abandon()
		old.close()
	}
	k.current, k.gotAt, k.held = next, time.Now(), 0
}

// ask tries once for an allocation.
func (k *keeper) ask(ctx context.Context) (*lease, error) {
	ctx, cancel := context.WithTimeout(ctx, allocateWithin)
	defer cancel()
	server, err := Resolve(ctx, k.relay.Addr)
	if err != nil {
		return nil, errUnknown
	}
	l, err := newLease(k.socket.conn, server, k.relay.Credential)
	if err != nil {
		return nil, err
	}
	k.socket.setLeases(k.current, l)
	err = l.allocate(ctx, k.socket.deliver)
	if err == nil {
		return l, nil
	}
	if errors.Is(err, errHeld) && k.held == trustHeld {
		l.evict(ctx)
	}
	k.socket.setLeases(k.current, nil)
	l.close()
	return nil, err
}

// echoes reports whether a packet still comes back through the relay.
func (l *lease) echoes(ctx context.Context) bool {
	select {
	case <-l.echoed: // a late one from the last test
	default:
	}
	for range maxLostEchoes {
		l.send(echo, Relayed(l.relayed.Port))
		select {
		case <-l.echoed:
			l.echoedAt = time.Now()
			return true
		case <-ctx.Done():
			return false
		case <-time.After(echoAgainAfter):
		}
	}
	return false
}
