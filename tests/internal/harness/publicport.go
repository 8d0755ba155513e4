package harness

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

const maxPacketBytes = 1 << 16

// PublicPort is a UDP port on loopback that leads to another, as a node's port does to a container's.
type PublicPort struct {
	// Delay and Loss, from 0 to 1, apply each way. Set them before ForwardTo.
	Delay time.Duration
	Loss  float64
	// Deaf drops all that is sent to the port, and lets the answers pass.
	Deaf atomic.Bool

	t     testing.TB
	front *net.UDPConn

	mu sync.Mutex
	// backs has a socket for each sender.
	backs map[netip.AddrPort]*net.UDPConn
}

// NewPublicPort opens one. It is closed when the test ends.
func NewPublicPort(t testing.TB) *PublicPort {
	front, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = front.Close() })
	return &PublicPort{t: t, front: front, backs: map[netip.AddrPort]*net.UDPConn{}}
}

// Number is the port that others send to.
func (p *PublicPort) Number() int { return p.front.LocalAddr().(*net.UDPAddr).Port }

// Senders counts the sockets that have sent to it.
func (p *PublicPort) Senders() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.backs)
}

// ForwardTo starts passing packets to an address, and the answers back.
func (p *PublicPort) ForwardTo(addr string) {
	target := net.UDPAddrFromAddrPort(netip.MustParseAddrPort(addr))
	go func() {
		packet := make([]byte, maxPacketBytes)
		for {
			n, sender, err := p.front.ReadFromUDPAddrPort(packet)
			if err != nil {
				return
			}
			if back := p.backFor(sender, target); back != nil && !p.Deaf.Load() {
				p.carry(packet[:n], func(packet []byte) { _, _ = back.Write(packet) })
			}
		}
	}()
}

func (p *PublicPort) carry(packet []byte, deliver func([]byte)) {
	switch {
	case rand.Float64() < p.Loss:
	case p.Delay == 0:
		deliver(packet)
	default:
		kept := bytes.Clone(packet)
		time.AfterFunc(p.Delay, func() { deliver(kept) })
	}
}

func (p *PublicPort) backFor(sender netip.AddrPort, target *net.UDPAddr) *net.UDPConn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if back := p.backs[sender]; back != nil {
		return back
	}
	back, err := net.DialUDP("udp", nil, target)
	if err != nil {
		return nil // as a lost packet
	}
	p.backs[sender] = back
	context.AfterFunc(p.t.Context(), func() { _ = back.Close() })
	go func() {
		packet := make([]byte, maxPacketBytes)
		for {
			n, err := back.Read(packet)
			if err != nil {
				return
			}
			p.carry(packet[:n], func(packet []byte) { _, _ = p.front.WriteToUDPAddrPort(packet, sender) })
		}
	}()
	return back
}
