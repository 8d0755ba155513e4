package route

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/turn/v5"

	"github.com/tickbase/tickbase/lockstep/internal/relay"
)

// The ways in which a relay fails. Each reads on from its name.
var (
	ErrSilent   = errors.New("does not answer")
	ErrRefuses  = errors.New("does not accept the secret")
	ErrFull     = errors.New("is full")
	errUnknown  = errors.New("has a name that cannot be looked up")
	errHeld     = errors.New("still holds this port for an earlier session")
	errForbids  = errors.New("does not let its peers send to its own address")
	errUnsteady = errors.New("gives allocations that forward nothing or soon end, as when two hosts have one key")
)

// turnError is any other refusal. Like those above it equals itself, so it is no news when it comes again.
type turnError stun.ErrorCode

func (code turnError) Error() string { return fmt.Sprintf("answers with TURN's error %d", int(code)) }

// lease is one allocation on a relay, with a TURN client of its own.
type lease struct {
	server     netip.AddrPort
	serverAddr *net.UDPAddr
	credential relay.Credential
	out        *outlet
	client     *turn.Client
	// mismatched means that the relay holds an allocation for this socket already.
	// Coturn says so before it has asked who is there, and pion then loses the reason.
	mismatched atomic.Bool

	// These are set once it is allocated.
	conn    net.PacketConn
	relayed *net.UDPAddr
	// seenAs is this socket's address as the relay sees it, from the far side of any NAT.
	seenAs   netip.AddrPort
	echoed   chan struct{}
	echoedAt time.Time
	// sending keeps pion from binding two channels to one peer, for which it would lose the allocation.
	sending sync.Mutex
	reader  sync.WaitGroup
}

// outlet is the socket as a TURN client sees it.
type outlet struct {
	net.PacketConn
	// shut keeps a client that is being closed from freeing the allocation of the next.
	shut atomic.Bool
}

func (o *outlet) WriteTo(data []byte, to net.Addr) (int, error) {
	if o.shut.Load() {
		return 0, net.ErrClosed
	}
	_, _ = o.PacketConn.WriteTo(data, to) // a network that is down may come back before the client gives up
	return len(data), nil
}

func newLease(conn net.PacketConn, server netip.AddrPort, credential relay.Credential) (l *lease, err error) {
	l = &lease{
		server:     server,
		serverAddr: net.UDPAddrFromAddrPort(server),
		credential: credential,
		out:        &outlet{PacketConn: conn},
		echoed:     make(chan struct{}, 1),
	}
	l.client, err = turn.NewClient(&turn.ClientConfig{
		TURNServerAddr:         server.String(),
		Username:               credential.Username(),
		Password:               credential.Password(),
		Conn:                   l.out,
		Net:                    &stdnet.Net{}, // by default it lists the interfaces for each try, needs none, and fails if it cannot
		LoggerFactory:          relay.Silent,
		RequestedAddressFamily: turn.RequestedAddressFamilyIPv4,
	})
	return l, err
}

// take is given each packet from the relay.
func (l *lease) take(data []byte) {
	if isMismatch(data) {
		l.mismatched.Store(true)
	}
	_, _ = l.client.HandleInbound(data, l.serverAddr)
}

func isMismatch(data []byte) bool {
	if !stun.IsMessage(data) {
		return false
	}
	answer := &stun.Message{Raw: data}
	var code stun.ErrorCodeAttribute
	return answer.Decode() == nil && code.GetFrom(answer) == nil && code.Code == stun.CodeAllocMismatch
}

// allocate passes what arrives to deliver, until close.
func (l *lease) allocate(ctx context.Context, deliver func([]byte, net.Addr)) (err error) {
	l.conn, err = l.client.AllocateWithContext(ctx)
	if err != nil && l.mismatched.Load() {
		return errHeld
	}
	if err != nil {
		return explain(err)
	}
	l.relayed = l.conn.LocalAddr().(*net.UDPAddr)
	if mapped, ok := l.conn.(interface{ MappedAddr() net.Addr }); ok {
		l.seenAs = addrPort(mapped.MappedAddr())
	}
	l.reader.Go(func() { l.read(deliver) })
	// The first write waits until the relay has permitted its own IP, at which all peers are. No later one waits.
	defer context.AfterFunc(ctx, l.abandon)()
	_, err = l.conn.WriteTo(echo, l.relayed)
	return explain(err)
}

func explain(err error) error {
	refusal, ok := errors.AsType[*stun.TurnError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return ErrSilent
	}
	switch code := refusal.ErrorCodeAttr.Code; code {
	case stun.CodeUnauthorized:
		return ErrRefuses
	case stun.CodeAllocQuotaReached, stun.CodeInsufficientCapacity:
		return ErrFull
	case stun.CodeForbidden:
		return errForbids
	default:
		return turnError(code)
	}
}

// echo is what a lease sends to itself. That tests the whole way, and keeps a NAT from forgetting it.
var echo = []byte{0}

func (l *lease) read(deliver func([]byte, net.Addr)) {
	buffer := make([]byte, maxPacketBytes)
	for {
		n, from, err := l.conn.ReadFrom(buffer)
		if err != nil {
			return
		}
		if port := from.(*net.UDPAddr).Port; port != l.relayed.Port {
			deliver(buffer[:n], Relayed(port))
			continue
		}
		select {
		case l.echoed <- struct{}{}:
		default:
		}
	}
}

func (l *lease) send(data []byte, to Relayed) {
	l.sending.Lock()
	defer l.sending.Unlock()
	_, _ = l.conn.WriteTo(data, &net.UDPAddr{IP: l.relayed.IP, Port: int(to)})
}

// evict frees what the relay holds for this socket's address, as after a host was killed.
// Pion's client frees only an allocation that it has made.
func (l *lease) evict(ctx context.Context) {
	refresh := stun.NewType(stun.MethodRefresh, stun.ClassRequest)
	noTime := stun.RawAttribute{Type: stun.AttrLifetime, Value: make([]byte, 4)}
	challenge, err := l.client.PerformTransactionWithContext(stun.MustBuild(stun.TransactionID, refresh, noTime), l.serverAddr, false, ctx)
	var realm stun.Realm
	var nonce stun.Nonce
	if err != nil || challenge.Msg.Parse(&realm, &nonce) != nil {
		return
	}
	user := l.credential.Username()
	proof := stun.NewLongTermIntegrity(user, realm.String(), l.credential.Password())
	if request, err := stun.Build(stun.TransactionID, refresh, noTime, stun.NewUsername(user), realm, nonce, proof); err == nil {
		_, _ = l.out.WriteTo(request.Raw, l.serverAddr)
	}
}

// abandon ends all that the client is waiting for, and lets it send no more.
func (l *lease) abandon() {
	l.out.shut.Store(true)
	l.client.Close()
}

// close frees the allocation, unless it was abandoned.
func (l *lease) close() {
	if l.conn != nil {
		_ = l.conn.Close()
	}
	l.abandon()
	l.reader.Wait()
}
