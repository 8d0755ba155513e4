package transport

import (
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/net/ipv4"
)

// With gatherFrom connections or more, a socket that has been emptied rests for restPerConnection, up to maxRest.
const (
	gatherFrom        = 32
	restPerConnection = 25 * time.Microsecond
	maxRest           = 4 * time.Millisecond
)

// gatherer is a socket that lets packets gather. Waking a thread for each costs a host of many peers more than the packet does.
type gatherer struct {
	*net.UDPConn
	batches     *ipv4.PacketConn
	connections *atomic.Int32
	emptied     bool
}

// gathering leaves any other kind of socket as it is.
func gathering(conn net.PacketConn, connections *atomic.Int32) net.PacketConn {
	udp, ok := conn.(*net.UDPConn)
	if !ok {
		return conn
	}
	return &gatherer{UDPConn: udp, batches: ipv4.NewPacketConn(udp), connections: connections}
}

// ReadBatch is what quic-go reads with. Only on Linux does it ask for several packets, so only there does this rest.
func (g *gatherer) ReadBatch(into []ipv4.Message, flags int) (int, error) {
	time.Sleep(g.rest())
	count, err := g.batches.ReadBatch(into, flags)
	g.emptied = count < len(into)
	return count, err
}

func (g *gatherer) rest() time.Duration {
	connections := g.connections.Load()
	if !g.emptied || connections < gatherFrom {
		return 0
	}
	return min(time.Duration(connections)*restPerConnection, maxRest)
}
