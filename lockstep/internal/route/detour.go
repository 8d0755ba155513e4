package route

// A host's QUIC keeps to the old way until the client has answered its check of the new one. But a client whose
// congestion window is full answers only once its packets are acknowledged, and that would happen on the way that is cut.
// So while a direct client is heard through the relay, its host sends to it both ways.

import (
	"maps"
	"net"
	"net/netip"
	"sync"
	"time"
)

// detourFor is how long a host sends both ways after a relayed packet. QUIC acknowledges one far sooner.
const detourFor = 250 * time.Millisecond

// Client is a host's connection, whose address follows what QUIC has checked.
type Client interface{ RemoteAddr() net.Addr }

// detours is safe for concurrent use.
type detours struct {
	mu      sync.Mutex
	clients map[Relayed]Client
	open    map[netip.AddrPort]detour
}

type detour struct {
	port  Relayed
	until time.Time
}

// NoteRelayPort tells a host which port a client says that it has on the relay, in place of any earlier one. 0 is none.
func (s *Socket) NoteRelayPort(client Client, port Relayed) {
	d := &s.detours
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.clients, func(_ Relayed, other Client) bool { return other == client })
	if port != 0 {
		d.clients[port] = client
	}
}

// Forget lets go of a client whose connection has ended.
func (s *Socket) Forget(client Client) { s.NoteRelayPort(client, 0) }

// heard notes a packet that came through the relay.
func (d *detours) heard(port Relayed) {
	d.mu.Lock()
	defer d.mu.Unlock()
	client := d.clients[port]
	if client == nil {
		return
	}
	if direct := addrPort(client.RemoteAddr()); direct.IsValid() {
		now := time.Now()
		maps.DeleteFunc(d.open, func(_ netip.AddrPort, old detour) bool { return now.After(old.until) })
		d.open[direct] = detour{port: port, until: now.Add(detourFor)}
	}
}

// to finds the port that also gets the packets for a direct address.
func (d *detours) to(direct net.Addr) (port Relayed, found bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	open, found := d.open[addrPort(direct)]
	return open.port, found && !time.Now().After(open.until)
}
