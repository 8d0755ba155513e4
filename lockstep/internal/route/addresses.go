package route

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
)

// A machine may have any number of addresses. This many of each kind are worth trying.
const (
	maxOwnIPv4 = 4
	maxOwnIPv6 = 3
)

// addrPort gives IPv4 in its short form, so that addresses compare. It is zero for what is not UDP.
func addrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	full := udp.AddrPort()
	return netip.AddrPortFrom(full.Addr().Unmap(), full.Port())
}

// DirectAddr is where a link's packets come from. It is zero if they are relayed, and on the side that dialled through a [Socket].
func DirectAddr(remote net.Addr) netip.AddrPort {
	direct := addrPort(remote)
	return netip.AddrPortFrom(direct.Addr().WithZone(""), direct.Port())
}

// Own lists the addresses at which other machines might find a socket, IPv4 first.
// That of a socket which is bound to one address is that one, even if it is loopback.
func Own(local net.Addr) []netip.AddrPort {
	bound := addrPort(local)
	if bound.Addr().IsValid() && !bound.Addr().IsUnspecified() {
		return []netip.AddrPort{bound}
	}
	var v4, v6 []netip.AddrPort
	for _, network := range ownNetworks() {
		ip := network.Addr()
		switch addr := netip.AddrPortFrom(ip, bound.Port()); {
		case !ip.IsGlobalUnicast():
		case ip.Is4() && len(v4) < maxOwnIPv4:
			v4 = append(v4, addr)
		case ip.Is6() && len(v6) < maxOwnIPv6 && !bound.Addr().Is4():
			v6 = append(v6, addr)
		}
	}
	return append(v4, v6...)
}

// ownNetworks are not masked: each has this machine's address on it.
func ownNetworks() (networks []netip.Prefix) {
	interfaces, _ := net.Interfaces()
	for _, candidate := range interfaces {
		addrs, _ := candidate.Addrs()
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && candidate.Flags&net.FlagRunning != 0 {
				networks = append(networks, prefix)
			}
		}
	}
	return networks
}

// IsNearby reports whether a peer is on one of this machine's own networks. One that is relayed never is.
func IsNearby(peer net.Addr) bool {
	ip := DirectAddr(peer).Addr()
	return slices.ContainsFunc(ownNetworks(), func(network netip.Prefix) bool { return network.Contains(ip) })
}

// Resolve looks up HOST:PORT. It takes IPv4 if this machine has a route for that:
// a host that listens on 0.0.0.0 may have nothing else, and only by IPv4 does a relay see a peer's NAT.
func Resolve(ctx context.Context, hostPort string) (netip.AddrPort, error) {
	host, port, _ := net.SplitHostPort(hostPort)
	ips, err := net.DefaultResolver.LookupIPAddr(ctx, host)
	if err != nil {
		return netip.AddrPort{}, errors.New("no such host name")
	}
	best := ips[0] // the resolver puts those without a route last
	for _, ip := range ips {
		if best.IP.To4() == nil && ip.IP.To4() != nil && hasRoute(ip.IP) {
			best = ip
		}
	}
	return netip.ParseAddrPort(net.JoinHostPort(best.String(), port))
}

// hasRoute sends nothing.
func hasRoute(ip net.IP) bool {
	conn, err := net.DialUDP("udp", nil, &net.UDPAddr{IP: ip, Port: 1})
	return err == nil && conn.Close() == nil
}

// carrierNAT is the range that providers use behind a NAT of their own, and some VPNs.
var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

// IsPublic reports whether the internet can reach an address, as far as its number tells.
func IsPublic(ip netip.Addr) bool {
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !carrierNAT.Contains(ip)
}

// worthProbing leaves out what a peer must not make this machine send to: itself, a group, or its own link.
func worthProbing(addrs []netip.AddrPort) (worthy []netip.AddrPort) {
	for _, addr := range addrs {
		if addr.Addr().IsGlobalUnicast() && addr.Port() != 0 {
			worthy = append(worthy, addr)
		}
	}
	return worthy
}
