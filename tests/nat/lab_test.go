//go:build linux

package nat_test

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/tickbase/tickbase/tests/internal/harness"
)

// network is a bridge named "lan" in a node, which is the gateway of all that is plugged into it.
type network struct {
	*node
	lab *lab
	// gateway and gateway6 are the bridge's own addresses, and last and last6 those that it gave out last.
	gateway, gateway6, last, last6 netip.Addr
}

// lab is an internet. Its machines are servers, with public addresses.
type lab struct {
	network
	hasIPv6 bool
	routers int
}

// newLab makes an internet with IPv4, and makes the test parallel.
func newLab(t *testing.T) *lab { return openLab(t, false) }

// newLabWithIPv6 also gives every machine a public IPv6 address. Routers do not translate those, but still let nothing new in.
func newLabWithIPv6(t *testing.T) *lab { return openLab(t, true) }

func openLab(t *testing.T, hasIPv6 bool) *lab {
	if !*enabled {
		t.Skip("needs root and network namespaces: run make nat")
	}
	t.Parallel()
	l := &lab{hasIPv6: hasIPv6}
	// miniupnpd takes the ranges that are reserved for examples as private, so this one is not among them.
	l.network = l.newNetwork(newNode(t), "11.0.0.1", "2001:db8::1")
	return l
}

func (l *lab) newNetwork(owner *node, gateway, gateway6 string) network {
	n := network{node: owner, lab: l, gateway: netip.MustParseAddr(gateway), gateway6: netip.MustParseAddr(gateway6)}
	n.last, n.last6 = n.gateway, n.gateway6
	// Without an address of its own, a bridge takes its lowest port's. A new machine could then cut the others off for 40 s.
	n.configure("link add lan up address 02:00:00:00:00:01 type bridge mcast_snooping 0 \n address add %s/24 dev lan", gateway)
	if l.hasIPv6 {
		n.sysctl("net/ipv6/conf/all/forwarding", "1")
		n.configure("address add %s/64 dev lan", gateway6)
	}
	return n
}

// plug makes a node on the network.
func (n *network) plug() *node {
	n.last, n.last6 = n.last.Next(), n.last6.Next()
	plugged := newNode(n.t)
	plugged.ip = n.last
	n.configure("link add port%d up master lan type veth peer name wan netns %s", n.last.As4()[3], plugged.namespace)
	plugged.configure("address add %s/24 dev wan \n link set wan up \n route add default via %s", plugged.ip, n.gateway)
	if n.lab.hasIPv6 {
		plugged.ip6 = n.last6
		plugged.configure("address add %s/64 dev wan \n route add default via %s", plugged.ip6, n.gateway6)
	}
	return plugged
}

// machine runs the built programs in a node, with a folder of its own.
type machine struct {
	*node
	*harness.Machine
}

// machine adds a server to the internet, or a computer to a router's home.
func (n *network) machine() *machine {
	m := &machine{node: n.plug(), Machine: programs.NewMachine(n.t)}
	m.Wrap = m.wrap()
	m.Patience = patience
	return m
}

// Host starts the host command, which by default listens on port 7777 of every address, and returns it with its first invite.
func (m *machine) Host(args ...string) (*harness.Process, string) {
	m.t.Helper()
	p := m.Start("host", args...)
	return p, p.Take("event=listening").Text("invite")
}

// natKind is the rule by which a router translates.
type natKind string

const (
	// homeNAT keeps a socket's port, whatever it sends to.
	homeNAT natKind = "masquerade"
	// symmetricNAT picks another port for each destination.
	symmetricNAT natKind = "masquerade fully-random"
)

const routerRules = `table inet router {
	chain pre     { type nat hook prerouting priority dstnat; }
	chain post    { type nat hook postrouting priority srcnat; meta nfproto ipv4 oifname "wan" %s; }
	chain in      { type filter hook input priority filter; iifname "wan" ct state new drop; }
	chain through { type filter hook forward priority filter; jump cut; ct status dnat accept; iifname "wan" ct state new drop; }
	chain cut     { }
}`

// router is a NAT with a home network behind it. Its ip is its outside address.
type router struct{ network }

// router adds a router to the internet, or a second one behind another.
func (n *network) router(kind natKind) *router {
	n.lab.routers++
	number := n.lab.routers
	r := &router{n.lab.newNetwork(n.plug(), fmt.Sprintf("192.168.%d.1", number), fmt.Sprintf("2001:db8:%d::1", number))}
	r.sysctl("net/ipv4/ip_forward", "1")
	r.nft(routerRules, kind)
	if n.lab.hasIPv6 {
		n.configure("route add 2001:db8:%d::/64 via %s", number, r.ip6)
	}
	return r
}

// forward is a UDP port that the router's owner forwards by hand.
func (r *router) forward(port int, to *machine) {
	r.nft(`add rule inet router pre iifname "wan" udp dport %d dnat ip to %s`, port, to.ip)
}

// cut silently drops all that would pass between the home and an outside address, until mend.
func (r *router) cut(outside netip.Addr) {
	family := "ip"
	if outside.Is6() {
		family = "ip6"
	}
	r.nft("add rule inet router cut %[1]s saddr %[2]s drop \n add rule inet router cut %[1]s daddr %[2]s drop", family, outside)
}

func (r *router) mend() { r.nft("flush chain inet router cut") }
