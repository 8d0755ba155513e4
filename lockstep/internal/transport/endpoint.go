package transport

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/assetcache"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const (
	// maxConnections counts those still in their handshake too.
	maxConnections = 4096
	// Beyond provenAbove connections, a new one must first prove its address.
	provenAbove   = 1024
	handshakeIdle = 4 * time.Second
	// idleTimeout is only a backstop: the node judges liveness sooner.
	idleTimeout = 30 * time.Second
	// firstPacketBytes fits common VPNs, which quic-go's default does not.
	firstPacketBytes = 1200
)

// Handler takes what arrives. Many goroutines call it; it may block to slow a sender.
type Handler interface {
	Opened(*Link)
	Receive(link *Link, m proto.Message, reliable bool)
	ReceiveTransfer(*Link, *replication.Transfer)
	// Loading tells the progress of a transfer from the host.
	Loading(event.Loading)
	Lost(*Link, error)
}

// Endpoint is one UDP socket with its links.
type Endpoint struct {
	id            Identity
	handler       Handler
	maxWorldBytes int64
	cache         *assetcache.Cache
	socket        *route.Socket // nil without a relay
	quic          *quic.Transport
	listener      *quic.Listener
	connections   atomic.Int32

	mu     sync.Mutex
	links  map[*Link]bool
	closed bool
	// pastSent and pastReceived are the bytes of the links that have ended.
	pastSent, pastReceived uint64
	workers                sync.WaitGroup
}

// NewEndpoint takes over a socket, which is a [route.Socket] if there is a relay.
// It takes in no world that is over the limits.
func NewEndpoint(conn net.PacketConn, id Identity, limits world.Limits, cache *assetcache.Cache, handler Handler) *Endpoint {
	e := &Endpoint{id: id, handler: handler, maxWorldBytes: limits.WithDefaults().WorldBytes, cache: cache, links: map[*Link]bool{}}
	e.socket, _ = conn.(*route.Socket)
	// With a reset key that outlives a restart, clients learn at once that their connection is gone.
	resetKey := quic.StatelessResetKey(id.derive("stateless reset"))
	e.quic = &quic.Transport{
		Conn: gathering(conn, &e.connections), StatelessResetKey: &resetKey,
		VerifySourceAddress: func(net.Addr) bool { return e.connections.Load() > provenAbove },
		ConnContext: func(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
			if e.connections.Load() >= maxConnections {
				return nil, errors.New("too many connections")
			}
			e.connections.Add(1)
			context.AfterFunc(ctx, func() { e.connections.Add(-1) })
			return ctx, nil
		},
	}
	return e
}

func quicConfig(streams int64) *quic.Config {
	return &quic.Config{
		HandshakeIdleTimeout: handshakeIdle, MaxIdleTimeout: idleTimeout, InitialPacketSize: firstPacketBytes,
		EnableDatagrams: true, MaxIncomingStreams: streams, MaxIncomingUniStreams: 2,
	}
}

// Listen takes clients until Close.
func (e *Endpoint) Listen() error {
	config, err := e.id.tlsConfig(func(proto.Key) error { return nil })
	if err != nil {
		return err
	}
	e.listener, err = e.quic.Listen(config, quicConfig(1))
	if err != nil {
		return err
	}
	e.workers.Go(func() {
		for {
			conn, err := e.listener.Accept(context.Background())
			if err != nil {
				return
			}
			e.adopt(conn, true)
		}
	})
	return nil
}

func (e *Endpoint) adopt(conn *quic.Conn, hosting bool) {
	link := newLink(e, conn, hosting)
	e.mu.Lock()
	e.links[link] = true
	if e.closed {
		link.abort()
	}
	e.mu.Unlock()
	e.workers.Go(func() {
		link.run()
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.links, link)
		stats := conn.ConnectionStats()
		e.pastSent += stats.BytesSent
		e.pastReceived += stats.BytesReceived
	})
	<-link.opened // so that whoever dialled hears of the link before Dial returns
}

// Traffic counts the bytes of all links so far.
func (e *Endpoint) Traffic() (sent, received int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	sent, received = int64(e.pastSent), int64(e.pastReceived)
	for link := range e.links {
		stats := link.conn.ConnectionStats()
		sent += int64(stats.BytesSent)
		received += int64(stats.BytesReceived)
	}
	return sent, received
}

// Close lets goodbyes arrive, for a short while, and then closes the socket. No Dial may be running.
func (e *Endpoint) Close() {
	e.mu.Lock()
	for link := range e.links {
		link.Close(nil)
	}
	e.closed = true
	e.mu.Unlock()
	if e.listener != nil {
		_ = e.listener.Close()
	}
	e.workers.Wait()
	_ = e.quic.Close()
	_ = e.quic.Conn.Close()
}
