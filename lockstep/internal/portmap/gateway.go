package portmap

import (
	"context"
	"errors"
	"net"
	"net/netip"

	"github.com/jackpal/gateway"

	"github.com/tickbase/tickbase/lockstep/internal/route"
)

func isPublic(addr netip.Addr) bool { return addr.Is4() && route.IsPublic(addr) }

// checkLocal refuses an address to which no router could ever forward.
func checkLocal(local netip.AddrPort) error {
	addr := local.Addr()
	switch {
	case local.Port() == 0:
		return errors.New("the host listens on no UDP port")
	case addr.IsLoopback():
		return errors.New("the host listens only on loopback, which no router can reach; listen on every address, as with :7777")
	case addr.Is6() && !addr.IsUnspecified():
		return errors.New("the host listens only on IPv6, and routers map IPv4; listen on every address, as with :7777")
	}
	return nil
}

// path is the two ends of a mapping's way through the local network.
type path struct {
	gateway netip.Addr
	local   netip.AddrPort
}

// onGateway makes a finder that looks the gateway up each time, since the machine may move to another network.
func onGateway(local netip.AddrPort, find func(context.Context, path) (router, error)) finder {
	return func(ctx context.Context) (router, error) {
		p, err := findPath(local)
		if err != nil {
			return nil, err
		}
		return find(ctx, p)
	}
}

func findPath(local netip.AddrPort) (path, error) {
	gateways, err := gateway.DiscoverGateways()
	if err != nil {
		return path{}, errNoGateway
	}
	own, err := net.InterfaceAddrs()
	if err != nil {
		return path{}, errNoGateway
	}
	return pickPath(local, gateways, own)
}

// pickPath takes the first gateway that shares a network with the local address.
// On macOS the list has the gateway of every route, with the default ones first, and so it has loopback too.
func pickPath(local netip.AddrPort, gateways []net.IP, own []net.Addr) (path, error) {
	anyAddr := !local.Addr().IsValid() || local.Addr().IsUnspecified()
	for _, ip := range gateways {
		addr, _ := netip.AddrFromSlice(ip.To4())
		if addr.IsLoopback() {
			continue
		}
		for _, candidate := range own {
			network, err := netip.ParsePrefix(candidate.String())
			if err == nil && network.Contains(addr) && (anyAddr || network.Addr() == local.Addr()) {
				return path{gateway: addr, local: netip.AddrPortFrom(network.Addr(), local.Port())}, nil
			}
		}
	}
	return path{}, errNoGateway
}
