// Package route gives a connection two ways to its host, direct and through a relay, and moves it between them.
//
// It works beneath QUIC, on one socket. A client just sends its packets another way; to the host that
// looks like a NAT that has changed a port, so QUIC checks the new way and follows.
package route

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/pion/transport/v5/deadline"
)

const (
	maxQueuedPackets = 4096
	maxPacketBytes   = 1 << 16
)

// Relayed is the address of a peer on this socket's relay: its port there.
type Relayed uint16

// Network implements [net.Addr].
func (Relayed) Network() string { return "relay" }

func (r Relayed) String() string { return fmt.Sprint("relayed:", uint16(r)) }

// Socket is a UDP socket that also sends and receives through a relay.
//
// It tells QUIC of no failure to send, since that would end a connection which may have another way.
// Nor does it offer "don't fragment", so QUIC's packets stay small enough for the relay to wrap.
type Socket struct {
	conn     net.PacketConn
	arrivals chan packet
	readBy   *deadline.Deadline
	failed   chan struct{}
	failure  error // set before failed closes

	detours detours

	stop    context.CancelFunc
	keeping sync.WaitGroup
	readers sync.WaitGroup

	mu     sync.Mutex
	leases []*lease // those that may get packets: the one in use, and one that is being asked for
	lease  *lease   // nil without an allocation
	state  RelayState
	// changed is closed, and replaced, when the state changes.
	changed chan struct{}
	probed  map[Token]func(probeKind, netip.AddrPort)
}

type packet struct {
	data []byte
	from net.Addr
}

// Open takes over a socket, and keeps an allocation on the relay for as long as it is open.
func Open(conn net.PacketConn, relay Relay) *Socket {
	ctx, stop := context.WithCancel(context.Background())
	s := &Socket{
		conn:     conn,
		arrivals: make(chan packet, maxQueuedPackets),
		readBy:   deadline.New(),
		failed:   make(chan struct{}),
		detours:  detours{clients: map[Relayed]Client{}, open: map[netip.AddrPort]detour{}},
		stop:     stop,
		changed:  make(chan struct{}),
		probed:   map[Token]func(probeKind, netip.AddrPort){},
	}
	s.readers.Go(s.read)
	s.keeping.Go(func() { (&keeper{socket: s, relay: relay}).run(ctx) })
	return s
}

// read sorts what arrives. Relayed data looks like QUIC, so only its source tells them apart.
func (s *Socket) read() {
	buffer := make([]byte, maxPacketBytes)
	for {
		n, from, err := s.conn.ReadFrom(buffer)
		if err != nil {
			s.failure = err
			close(s.failed)
			return
		}
		data, source := buffer[:n], addrPort(from)
		if !s.takeFromRelay(data, source) && !s.takeProbe(data, source) {
			s.deliver(data, from)
		}
	}
}

func (s *Socket) takeFromRelay(data []byte, source netip.AddrPort) (taken bool) {
	s.mu.Lock()
	leases := s.leases
	s.mu.Unlock()
	for _, l := range leases {
		if l.server == source {
			l.take(data)
			taken = true
		}
	}
	return taken
}

func (s *Socket) deliver(data []byte, from net.Addr) {
	if port, relayed := from.(Relayed); relayed {
		s.detours.heard(port)
	}
	select {
	case s.arrivals <- packet{data: bytes.Clone(data), from: from}:
	default:
	}
}

// ReadFrom implements [net.PacketConn].
func (s *Socket) ReadFrom(into []byte) (int, net.Addr, error) {
	select {
	case p := <-s.arrivals:
		return copy(into, p.data), p.from, nil
	case <-s.readBy.Done():
		return 0, nil, os.ErrDeadlineExceeded
	case <-s.failed:
		return 0, nil, s.failure
	}
}

// WriteTo takes a [*Path], a [Relayed], or a UDP address. While that has a detour, a copy goes through the relay.
func (s *Socket) WriteTo(data []byte, to net.Addr) (int, error) {
	if path, ok := to.(*Path); ok {
		to = path.hop()
	}
	if port, relayed := to.(Relayed); relayed {
		s.sendRelayed(data, port)
		return len(data), nil
	}
	_, _ = s.conn.WriteTo(data, to)
	if port, found := s.detours.to(to); found {
		s.sendRelayed(data, port)
	}
	return len(data), nil
}

func (s *Socket) sendRelayed(data []byte, port Relayed) {
	s.mu.Lock()
	l := s.lease
	s.mu.Unlock()
	if l != nil {
		l.send(data, port)
	}
}

// Close gives the allocation back, and closes the socket.
func (s *Socket) Close() error {
	s.stop()
	s.keeping.Wait()
	err := s.conn.Close()
	s.readers.Wait()
	return err
}

// LocalAddr implements [net.PacketConn].
func (s *Socket) LocalAddr() net.Addr { return s.conn.LocalAddr() }

// SetReadDeadline implements [net.PacketConn].
func (s *Socket) SetReadDeadline(t time.Time) error {
	s.readBy.Set(t)
	return nil
}

// SetDeadline implements [net.PacketConn].
func (s *Socket) SetDeadline(t time.Time) error { return s.SetReadDeadline(t) }

// SetWriteDeadline does nothing, since no write waits.
func (*Socket) SetWriteDeadline(time.Time) error { return nil }

// buffered is a socket whose buffers QUIC can enlarge.
type buffered interface {
	SetReadBuffer(size int) error
	SetWriteBuffer(size int) error
}

// SetReadBuffer is for QUIC.
func (s *Socket) SetReadBuffer(size int) error {
	if conn, ok := s.conn.(buffered); ok {
		return conn.SetReadBuffer(size)
	}
	return nil
}

// SetWriteBuffer is for QUIC.
func (s *Socket) SetWriteBuffer(size int) error {
	if conn, ok := s.conn.(buffered); ok {
		return conn.SetWriteBuffer(size)
	}
	return nil
}
