package route

import (
	"context"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/proto"
)

const (
	// A direct way is pinged every pingEvery. From the second ping without an answer it is pinged every doubtEvery,
	// and after maxUnanswered it is cut: 450 ms in all. Counting pings, a stall of this peer's own is not taken for that.
	pingEvery     = 100 * time.Millisecond
	doubtEvery    = 25 * time.Millisecond
	maxUnanswered = 12
	// A round swaps addresses with the host. A client that is still relayed then pings each of the host's roundPings times.
	roundPings = 10
	// The time between rounds doubles from firstRoundGap to lastRoundGap.
	firstRoundGap = time.Second
	lastRoundGap  = 30 * time.Second
	// maxQueuedProbes bounds those that wait for a path to look at them.
	maxQueuedProbes = 32
)

// Path is a client's way to its host. To QUIC it is an address that never changes.
type Path struct {
	name    string
	current atomic.Pointer[net.Addr]
	direct  atomic.Pointer[netip.AddrPort]
	offers  chan *proto.Addresses
}

// NewPath starts with a [Relayed], or a UDP address.
func NewPath(first net.Addr) *Path {
	p := &Path{name: first.String(), offers: make(chan *proto.Addresses, 1)}
	p.take(first)
	return p
}

// Network implements [net.Addr].
func (*Path) Network() string { return "path" }

func (p *Path) String() string { return p.name }

func (p *Path) hop() net.Addr { return *p.current.Load() }

func (p *Path) take(hop net.Addr) {
	if direct := addrPort(hop); direct.IsValid() || p.direct.Load() == nil {
		p.direct.Store(&direct)
	}
	p.current.Store(&hop)
}

// Direct is the direct way in use or, while relayed, the last that worked. It is zero if none has.
func (p *Path) Direct() netip.AddrPort { return *p.direct.Load() }

// IsRelayed reports whether packets to an address now go through the relay.
func IsRelayed(addr net.Addr) bool {
	if path, ok := addr.(*Path); ok {
		addr = path.hop()
	}
	_, relayed := addr.(Relayed)
	return relayed
}

// Offered takes the host's answer to this client's addresses.
func (p *Path) Offered(host *proto.Addresses) {
	select {
	case p.offers <- host:
	default:
	}
}

type probe struct {
	kind probeKind
	from netip.AddrPort
}

// steering is the state of [Socket.Steer].
type steering struct {
	socket *Socket
	path   *Path
	token  Token
	tell   func(*proto.Addresses)

	unanswered int
	// fallback is the host's port on the relay; 0 until it has named one.
	fallback   Relayed
	candidates []netip.AddrPort
	pingsLeft  int
	roundAt    time.Time
	roundGap   time.Duration
	// ownPort is this client's on the relay, as of the last step.
	ownPort uint16
}

// Steer keeps a path direct where it can be, and else relayed, until the context ends. Tell sends to the host.
func (s *Socket) Steer(ctx context.Context, path *Path, token Token, tell func(*proto.Addresses)) {
	probes := make(chan probe, maxQueuedProbes)
	defer s.onProbe(token, func(kind probeKind, from netip.AddrPort) {
		select {
		case probes <- probe{kind: kind, from: from}:
		default:
		}
	})()
	st := &steering{socket: s, path: path, token: token, tell: tell, roundGap: firstRoundGap}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case p := <-probes:
			st.heardProbe(p)
		case host := <-path.offers:
			st.heardOffer(host)
		case now := <-timer.C:
			timer.Reset(st.step(now))
		}
	}
}

func (st *steering) ping(to netip.AddrPort) { st.socket.sendProbe(ping, st.token, to) }

// restartRounds has the next round come at once, and those after it soon.
func (st *steering) restartRounds(now time.Time) { st.roundAt, st.roundGap = now, firstRoundGap }

// step does what is due, and says how soon to come again.
func (st *steering) step(now time.Time) time.Duration {
	if relay, _ := st.socket.Relay(); relay.Allocated.Port() != st.ownPort { // the old one may now be another client's
		st.ownPort = relay.Allocated.Port()
		st.restartRounds(now)
	}
	if !now.Before(st.roundAt) {
		st.tell(st.socket.Addresses()) // also while direct, since the host's port on the relay may change
		st.roundAt = now.Add(st.roundGap)
		st.roundGap = min(2*st.roundGap, lastRoundGap)
	}
	if direct := st.path.Direct(); direct.IsValid() {
		st.ping(direct)
	}
	if IsRelayed(st.path) {
		st.pingCandidates()
		return pingEvery
	}
	st.unanswered++
	if st.unanswered >= maxUnanswered {
		st.fallBack(now)
	}
	if st.unanswered >= 2 && st.unanswered < maxUnanswered {
		return doubtEvery
	}
	return pingEvery
}

func (st *steering) pingCandidates() {
	if st.pingsLeft > 0 {
		st.pingsLeft--
		for _, addr := range st.candidates {
			st.ping(addr)
		}
	}
}

// fallBack stays on a silent way if there is no other.
func (st *steering) fallBack(now time.Time) {
	if relay, _ := st.socket.Relay(); relay.Up() && st.fallback != 0 {
		st.path.take(st.fallback)
		st.restartRounds(now)
	}
}

func (st *steering) heardOffer(host *proto.Addresses) {
	if host.Relayed != 0 {
		st.fallback = Relayed(host.Relayed)
	}
	if IsRelayed(st.path) {
		st.candidates, st.pingsLeft = worthProbing(host.Direct), roundPings
		st.pingCandidates()
	}
}

func (st *steering) heardProbe(p probe) {
	relayed := IsRelayed(st.path)
	switch {
	case p.kind == knock && relayed:
		st.ping(p.from) // a host behind a symmetric NAT comes from a port that it does not know
	case p.kind == pong && relayed:
		st.unanswered = 0
		st.path.take(net.UDPAddrFromAddrPort(p.from))
	case p.kind == pong && p.from.Port() == st.path.Direct().Port(): // a host with several addresses may answer from another
		st.unanswered = 0
	}
}
