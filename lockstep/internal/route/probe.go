package route

// Probes find a direct way, and tell whether it still works. They are never relayed.

import (
	"bytes"
	"net"
	"net/netip"
	"slices"

	"github.com/tickbase/tickbase/proto"
)

// Token marks the probes of one connection. Only its two ends can work it out.
type Token [16]byte

type probeKind byte

const (
	// knock opens the host's NAT to the client, and tells the client where it came from.
	knock probeKind = iota
	// ping is a client's, and pong the host's answer, which is no larger.
	ping
	pong
)

// probeMark starts a probe. No packet of QUIC starts so.
const probeMark = "\x05tick"

func (s *Socket) sendProbe(kind probeKind, token Token, to netip.AddrPort) {
	_, _ = s.conn.WriteTo(slices.Concat([]byte(probeMark), []byte{byte(kind)}, token[:]), net.UDPAddrFromAddrPort(to))
}

func (s *Socket) takeProbe(data []byte, from netip.AddrPort) (taken bool) {
	body, marked := bytes.CutPrefix(data, []byte(probeMark))
	if !marked || len(body) != 1+len(Token{}) {
		return false
	}
	s.mu.Lock()
	handle := s.probed[Token(body[1:])]
	s.mu.Unlock()
	if handle != nil {
		handle(probeKind(body[0]), from)
	}
	return true
}

// onProbe has a function, which must not wait, take a connection's probes until stop is called.
func (s *Socket) onProbe(token Token, handle func(probeKind, netip.AddrPort)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.probed[token] = handle
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.probed, token)
	}
}

// Addresses is what this peer tells the other end of a connection.
func (s *Socket) Addresses() *proto.Addresses {
	state, _ := s.Relay()
	direct := Own(s.LocalAddr())
	if state.Up() && !slices.Contains(direct, state.SeenAs) {
		direct = append(direct, state.SeenAs)
	}
	return &proto.Addresses{Direct: worthProbing(direct), Relayed: state.Allocated.Port()}
}

// Answer has a host answer a client's pings, until stop is called.
func (s *Socket) Answer(token Token) (stop func()) {
	return s.onProbe(token, func(kind probeKind, from netip.AddrPort) {
		if kind == ping {
			s.sendProbe(pong, token, from)
		}
	})
}

// Knock has a host's NAT expect a client's pings.
func (s *Socket) Knock(token Token, client *proto.Addresses) {
	for _, addr := range worthProbing(client.Direct) {
		s.sendProbe(knock, token, addr)
	}
}
