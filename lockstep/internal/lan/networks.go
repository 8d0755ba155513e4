package lan

import (
	"errors"
	"net"
	"net/netip"
	"slices"

	"github.com/pion/logging"
	"github.com/pion/mdns/v2"
	"golang.org/x/net/ipv4"
)

var errNoNetwork = errors.New("this machine is on no local network with IPv4: connect it to one")

// network is one IPv4 address of this machine, on an interface that can multicast.
type network struct {
	via    net.Interface
	prefix netip.Prefix // not masked: its address is this machine's
}

func (n network) equal(other network) bool {
	return n.via.Index == other.via.Index && n.prefix == other.prefix
}

func localNetworks() ([]network, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	const wanted = net.FlagUp | net.FlagMulticast
	var networks []network
	for _, via := range interfaces {
		if via.Flags&(wanted|net.FlagLoopback) != wanted {
			continue
		}
		addrs, _ := via.Addrs() // an interface that has just gone has none
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().Is4() {
				networks = append(networks, network{via: via, prefix: prefix})
			}
		}
	}
	if len(networks) == 0 {
		return nil, errNoNetwork
	}
	return networks, nil
}

func isLocal(addr netip.Addr, networks []network) bool {
	return slices.ContainsFunc(networks, func(n network) bool { return n.prefix.Contains(addr) })
}

func interfacesOf(networks []network) []net.Interface {
	var interfaces []net.Interface
	for _, n := range networks {
		interfaces = append(interfaces, n.via)
	}
	return slices.CompactFunc(interfaces, func(a, b net.Interface) bool { return a.Index == b.Index })
}

// openMDNS speaks multicast DNS on some networks, through a new socket at an address.
func openMDNS(addr *net.UDPAddr, networks []network, options ...mdns.ServerOption) (*mdns.Conn, error) {
	socket, err := net.ListenUDP("udp4", addr)
	if err != nil {
		return nil, err
	}
	packets := ipv4.NewPacketConn(socket)
	// The library answers whoever asks. This keeps an answer from passing a router.
	_ = packets.SetTTL(1)
	silent := &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}
	options = append(options, mdns.WithInterfaces(interfacesOf(networks)...), mdns.WithLoggerFactory(silent), mdns.WithCacheRefresh(false))
	conn, err := mdns.NewServer(packets, nil, options...)
	if err != nil {
		_ = socket.Close()
	}
	return conn, err
}
