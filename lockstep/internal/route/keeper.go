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

// keepLease holds on to a silent allocation until there is a new one.
// It may only have been cut off for a while, and another relay than Tickbase's would give a new one another port.
func (s *Socket) keepLease(ctx context.Context, r Relay) {
	var current *lease
	silences, held := 0, 0
	for ctx.Err() == nil {
		if current != nil && current.echoes(ctx) {
			s.setState(RelayState{Server: current.server, Allocated: addrPort(current.relayed), SeenAs: current.seenAs})
			held = 0
			sleep(ctx, echoEvery)
			continue
		}
		if current == nil {
			held = max(held, trustHeld)
		}
		next, err := s.ask(ctx, r, current, silences, held == trustHeld)
		if err == nil {
			s.replace(current, next)
			current, held = next, 0
			continue
		}
		if errors.Is(err, errHeld) && held < trustHeld+awaitEviction {
			held++
			sleep(ctx, askSilentAfter)
			continue
		}
		s.setState(RelayState{Err: err})
		held = 0
		if errors.Is(err, ErrSilent) {
			silences++
			sleep(ctx, askSilentAfter)
		} else {
			sleep(ctx, askRefusingAfter)
		}
	}
	s.setLeases(nil, nil)
	if current != nil {
		current.close()
	}
}

func (s *Socket) replace(old, next *lease) {
	s.setLeases(next, nil)
	if old != nil {
		old.abandon()
		old.close()
	}
}

// ask tries once for an allocation. After each silence it takes the next of the relay's addresses.
func (s *Socket) ask(ctx context.Context, r Relay, inUse *lease, silences int, evict bool) (*lease, error) {
	ctx, cancel := context.WithTimeout(ctx, allocateWithin)
	defer cancel()
	servers, err := Resolve(ctx, r.Addr)
	if err != nil {
		return nil, errUnknown
	}
	l, err := newLease(s.conn, servers[silences%len(servers)], r.Credential)
	if err != nil {
		return nil, err
	}
	s.setLeases(inUse, l)
	err = l.allocate(ctx, s.deliver)
	if err == nil {
		return l, nil
	}
	if errors.Is(err, errHeld) && evict {
		l.evict(ctx)
	}
	s.setLeases(inUse, nil)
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
			return true
		case <-ctx.Done():
			return false
		case <-time.After(echoAgainAfter):
		}
	}
	return false
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
