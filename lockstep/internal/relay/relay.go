// Package relay is a TURN server that joins hosts with their guests.
//
// Each host has a room, and its allocations reach only each other. They have no sockets: a port is a number
// within the room. So a relay needs one UDP port, reaches nothing else on its network, and gives every host the same port.
package relay

import (
	"cmp"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"
)

const (
	// DefaultPort is TURN's.
	DefaultPort = "3478"
	// HostPort is a host's port in its room.
	HostPort = 49152
	realm    = "tickbase"
)

// Silent keeps pion from printing. What matters of its failures reaches the user in other ways.
var Silent logging.LoggerFactory = &logging.DefaultLoggerFactory{Writer: io.Discard}

// Config configures a relay.
type Config struct {
	Secret string
	// PublicIP is the IPv4 address that allocations claim to have. The default is loopback.
	PublicIP netip.Addr
	Limits   Limits
}

// Server is a running relay.
type Server struct {
	turn    *turn.Server
	rooms   *rooms
	failed  chan error
	stop    chan struct{}
	sweeper sync.WaitGroup
}

// Serve takes over a socket.
func Serve(conn net.PacketConn, cfg Config) (*Server, error) {
	if udp, ok := conn.(*net.UDPConn); ok {
		_ = udp.SetReadBuffer(socketBufferBytes) // a smaller one only loses more of a burst
	}
	rooms := newRooms(cmp.Or(cfg.PublicIP, netip.AddrFrom4([4]byte{127, 0, 0, 1})).AsSlice(), cfg.Limits)
	failed := make(chan error, 1)
	server, err := turn.NewServer(turn.ServerConfig{
		Realm:               realm,
		LoggerFactory:       Silent,
		StrictAddressFamily: true, // allocations are IPv4, also for a peer that comes by IPv6
		AuthHandler:         keyFor(cfg.Secret),
		QuotaHandler:        func(user, _ string, _ net.Addr) bool { return rooms.hasPlace(user) },
		EventHandler: turn.EventHandler{
			OnChannelCreated: func(_, _ net.Addr, _, user, _ string, own, _ net.Addr, _ uint16) { rooms.countChannel(user, own) },
		},
		PacketConnConfigs: []turn.PacketConnConfig{{
			PacketConn:            &door{PacketConn: conn, failed: failed},
			RelayAddressGenerator: rooms,
			PermissionHandler:     func(_ net.Addr, peer net.IP) bool { return peer.Equal(rooms.ip) },
		}},
	})
	if err != nil {
		return nil, err
	}
	s := &Server{turn: server, rooms: rooms, failed: failed, stop: make(chan struct{})}
	s.sweeper.Go(s.keepSweeping)
	return s, nil
}

func (s *Server) keepSweeping() {
	for {
		select {
		case <-s.stop:
			return
		case now := <-time.After(sweepEvery):
			s.rooms.freeSilent(now)
		}
	}
}

// Usage is what a relay holds, and has done since it started.
type Usage struct {
	Hosts, Allocations int
	// Granted counts allocations. Forwarded and Dropped count bytes.
	Granted, Forwarded, Dropped int64
}

// Usage returns the latest.
func (s *Server) Usage() Usage { return s.rooms.usage() }

// Failed gives the error of a socket that can no longer be read. The relay is of no use then.
func (s *Server) Failed() <-chan error { return s.failed }

// Close stops the relay, and closes its socket.
func (s *Server) Close() {
	close(s.stop)
	s.sweeper.Wait()
	_ = s.turn.Close()
}

// door is the relay's socket. It keeps out requests for STUN, which pion would answer for anyone.
type door struct {
	net.PacketConn
	failed chan<- error
	// buffer takes any datagram. On Windows, one that does not fit is an error, and that would stop pion.
	buffer [1 << 16]byte
}

func (d *door) ReadFrom(into []byte) (int, net.Addr, error) {
	for {
		n, from, err := d.PacketConn.ReadFrom(d.buffer[:])
		if err != nil {
			d.failed <- err // once, since pion reads no more
			return 0, nil, err
		}
		if packet := d.buffer[:n]; !isBinding(packet) {
			return copy(into, packet), from, nil
		}
	}
}

func isBinding(packet []byte) bool {
	if !stun.IsMessage(packet) || packet[0]>>6 != 0 { // relayed data can look like a message, but for those two bits
		return false
	}
	var kind stun.MessageType
	kind.ReadValue(uint16(packet[0])<<8 | uint16(packet[1]))
	return kind.Method == stun.MethodBinding
}
