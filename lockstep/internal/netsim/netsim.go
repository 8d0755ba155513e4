// Package netsim is a bad network in memory, for real QUIC to run over: one
// host, and clients whose links each have their own delay, loss and bandwidth.
// [Internet] has many sites instead, behind NATs. Both work in real time and under testing/synctest.
package netsim

import (
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"
)

const (
	maxInFlight = 1 << 14
	// maxQueueing is how much a slow link buffers before it drops.
	maxQueueing = 100 * time.Millisecond
)

// Quality describes a link. Loss and bandwidth apply to each direction.
type Quality struct {
	RoundTrip time.Duration
	// Loss is from 0 to 1, where 1 is a partition.
	Loss float64
	// BytesPerSecond is unlimited if 0.
	BytesPerSecond int
}

// wires runs the pipes of a network.
type wires struct {
	seed    uint64
	closed  chan struct{}
	workers sync.WaitGroup
}

// Network connects clients to one host.
type Network struct {
	wires

	mu    sync.Mutex
	host  simnet.PacketReceiver
	links map[int]*Link // by the port that the host sees
	ports int
}

// New returns a network whose losses follow from a seed.
func New(seed uint64) *Network {
	return &Network{wires: wires{seed: seed, closed: make(chan struct{})}, links: map[int]*Link{}}
}

// Close stops the network. Close its sockets first.
func (n *wires) Close() {
	close(n.closed)
	n.workers.Wait()
}

func address(port int) *net.UDPAddr { return &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port} }

// Host returns a socket at the host's address, in place of any before it.
func (n *Network) Host() net.PacketConn { return simnet.NewBlockingSimConn(address(1), hostSide{n}) }

type hostSide struct{ n *Network }

func (h hostSide) AddNode(_ net.Addr, receiver simnet.PacketReceiver) {
	h.n.mu.Lock()
	defer h.n.mu.Unlock()
	h.n.host = receiver
}

func (h hostSide) SendPacket(p simnet.Packet) error {
	h.n.mu.Lock()
	defer h.n.mu.Unlock()
	if link := h.n.links[p.To.(*net.UDPAddr).Port]; link != nil {
		link.down.send(p, link.quality, link.client)
	}
	return nil
}

// Link is one client's way to the host.
type Link struct {
	// Conn is the client's socket.
	Conn net.PacketConn

	n        *Network
	port     int
	quality  Quality
	client   simnet.PacketReceiver
	up, down *pipe
}

// Client adds a link.
func (n *Network) Client(quality Quality) *Link {
	link := &Link{n: n, quality: quality}
	link.ChangeAddress()
	link.up, link.down = n.newPipe(2*link.port), n.newPipe(2*link.port+1)
	link.Conn = simnet.NewBlockingSimConn(address(link.port), clientSide{link})
	return link
}

type clientSide struct{ *Link }

func (c clientSide) AddNode(_ net.Addr, receiver simnet.PacketReceiver) { c.client = receiver }

func (c clientSide) SendPacket(p simnet.Packet) error {
	c.n.mu.Lock()
	defer c.n.mu.Unlock()
	p.From = address(c.port)
	if c.n.host != nil {
		c.up.send(p, c.quality, c.n.host)
	}
	return nil
}

// Set changes the link's quality.
func (l *Link) Set(quality Quality) {
	l.n.mu.Lock()
	defer l.n.mu.Unlock()
	l.quality = quality
}

// ChangeAddress does what a NAT does when it forgets a mapping.
func (l *Link) ChangeAddress() {
	l.n.mu.Lock()
	defer l.n.mu.Unlock()
	delete(l.n.links, l.port)
	l.n.ports++
	l.port = 1 + l.n.ports
	l.n.links[l.port] = l
}

// Traffic is the UDP payload sent so far in each direction, lost packets included.
func (l *Link) Traffic() (up, down int64) {
	l.n.mu.Lock()
	defer l.n.mu.Unlock()
	return l.up.bytes, l.down.bytes
}

// Packets counts what Traffic measures.
func (l *Link) Packets() (up, down int64) {
	l.n.mu.Lock()
	defer l.n.mu.Unlock()
	return l.up.packets, l.down.packets
}

// pipe is one direction of a link.
type pipe struct {
	random   *rand.Rand
	inFlight chan flight
	busyTill time.Time
	bytes    int64
	packets  int64
}

type flight struct {
	packet  simnet.Packet
	to      simnet.PacketReceiver
	arrives time.Time
}

func (n *wires) newPipe(id int) *pipe {
	p := &pipe{random: rand.New(rand.NewPCG(n.seed, uint64(id))), inFlight: make(chan flight, maxInFlight)}
	n.workers.Go(func() {
		for {
			select {
			case <-n.closed:
				return
			case f := <-p.inFlight:
				time.Sleep(time.Until(f.arrives))
				f.to.RecvPacket(f.packet)
			}
		}
	})
	return p
}

func (p *pipe) send(packet simnet.Packet, q Quality, to simnet.PacketReceiver) {
	p.bytes += int64(len(packet.Data))
	p.packets++
	leaves := time.Now()
	backlog := time.Until(p.busyTill)
	if p.random.Float64() < q.Loss || backlog > maxQueueing {
		return
	}
	if q.BytesPerSecond > 0 {
		leaves = leaves.Add(max(backlog, 0) + time.Duration(len(packet.Data))*time.Second/time.Duration(q.BytesPerSecond))
		p.busyTill = leaves
	}
	select {
	case p.inFlight <- flight{packet, to, leaves.Add(q.RoundTrip / 2)}:
	default:
	}
}
