package netsim

import (
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"
)

// NAT is what stands between a site's sockets and the internet.
type NAT int

const (
	// None gives the sockets the site's public address.
	None NAT = iota
	// Home gives each socket one outside port, and lets in only those whom it has sent to.
	Home
	// Symmetric gives a socket another outside port for each address that it sends to.
	Symmetric
)

// forgetAfter is how long a NAT keeps a way open that nothing has gone out by. It is Linux's shortest.
const forgetAfter = 30 * time.Second

// Internet connects sites. A packet crosses the sender's link and then the receiver's.
type Internet struct {
	wires

	mu    sync.Mutex
	sites map[netip.Addr]*Site
	cut   map[[2]*Site]bool
}

// NewInternet returns one whose losses follow from a seed.
func NewInternet(seed uint64) *Internet {
	return &Internet{wires: wires{seed: seed, closed: make(chan struct{})}, sites: map[netip.Addr]*Site{}, cut: map[[2]*Site]bool{}}
}

// Site is one public address, with a local network behind it.
type Site struct {
	IP netip.Addr

	net      *Internet
	nat      NAT
	quality  Quality
	up, down *pipe
	local    *pipe
	sockets  map[netip.AddrPort]simnet.PacketReceiver
	// outside is the port that a NAT has given a flow, and openings are who may answer.
	outside  map[flow]uint16
	openings map[opening]openTo
	lastPort uint16
}

type flow struct{ inside, remote netip.AddrPort }

type opening struct {
	port   uint16
	remote netip.AddrPort
}

type openTo struct {
	inside netip.AddrPort
	usedAt time.Time
}

// Site adds one. The round trip between two sites is the sum of theirs.
func (n *Internet) Site(nat NAT, quality Quality) *Site {
	n.mu.Lock()
	defer n.mu.Unlock()
	id := len(n.sites) + 1
	s := &Site{
		IP: netip.AddrFrom4([4]byte{203, 0, 113, byte(id)}), net: n, nat: nat, quality: quality,
		up: n.newPipe(3 * id), down: n.newPipe(3*id + 1), local: n.newPipe(3*id + 2),
		sockets: map[netip.AddrPort]simnet.PacketReceiver{}, outside: map[flow]uint16{}, openings: map[opening]openTo{},
	}
	n.sites[s.IP] = s
	return s
}

// Socket opens one at a port, in place of any before it. Behind a NAT its address is 192.168.1.2, as at every other site.
func (s *Site) Socket(port uint16) net.PacketConn {
	ip := s.IP
	if s.nat != None {
		ip = netip.AddrFrom4([4]byte{192, 168, 1, 2})
	}
	return simnet.NewBlockingSimConn(net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, port)), siteSide{s})
}

// Set changes the quality of the site's link.
func (s *Site) Set(quality Quality) {
	s.net.mu.Lock()
	defer s.net.mu.Unlock()
	s.quality = quality
}

// Block stops the packets from this site to another, or lets them through again.
func (s *Site) Block(to *Site, blocked bool) {
	s.net.mu.Lock()
	defer s.net.mu.Unlock()
	s.net.cut[[2]*Site{s, to}] = blocked
}

// Forget does what a router does when it restarts.
func (s *Site) Forget() {
	s.net.mu.Lock()
	defer s.net.mu.Unlock()
	clear(s.outside)
	clear(s.openings)
}

func ends(p simnet.Packet) (from, to netip.AddrPort) {
	return netip.MustParseAddrPort(p.From.String()), netip.MustParseAddrPort(p.To.String())
}

// siteSide takes what a site's sockets send.
type siteSide struct{ *Site }

func (s siteSide) AddNode(addr net.Addr, receiver simnet.PacketReceiver) {
	s.net.mu.Lock()
	defer s.net.mu.Unlock()
	s.sockets[netip.MustParseAddrPort(addr.String())] = receiver
}

func (s siteSide) SendPacket(p simnet.Packet) error {
	s.net.mu.Lock()
	defer s.net.mu.Unlock()
	from, to := ends(p)
	if beside := s.sockets[to]; beside != nil {
		s.local.send(p, Quality{}, beside)
		return nil
	}
	far := s.net.sites[to.Addr()]
	if far == nil || far == s.Site { // few routers turn a packet round
		return nil
	}
	p.From = net.UDPAddrFromAddrPort(s.translate(from, to))
	if !s.net.cut[[2]*Site{s.Site, far}] {
		s.up.send(p, s.quality, receiver(far.descend))
	}
	return nil
}

func (s *Site) translate(inside, remote netip.AddrPort) netip.AddrPort {
	if s.nat == None {
		return inside
	}
	key := flow{inside: inside}
	if s.nat == Symmetric {
		key.remote = remote
	}
	if s.outside[key] == 0 {
		s.lastPort++
		s.outside[key] = 20000 + s.lastPort
	}
	port := s.outside[key]
	s.openings[opening{port: port, remote: remote}] = openTo{inside: inside, usedAt: time.Now()}
	return netip.AddrPortFrom(s.IP, port)
}

type receiver func(simnet.Packet)

func (r receiver) RecvPacket(p simnet.Packet) { r(p) }

func (s *Site) descend(p simnet.Packet) {
	s.net.mu.Lock()
	defer s.net.mu.Unlock()
	s.down.send(p, s.quality, receiver(s.arrive))
}

func (s *Site) arrive(p simnet.Packet) {
	from, to := ends(p)
	s.net.mu.Lock()
	if open := s.openings[opening{port: to.Port(), remote: from}]; s.nat != None && time.Since(open.usedAt) < forgetAfter {
		to = open.inside
	}
	socket := s.sockets[to]
	s.net.mu.Unlock()
	if socket != nil {
		socket.RecvPacket(p)
	}
}
