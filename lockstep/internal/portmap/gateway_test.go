package portmap

import (
	"errors"
	"net"
	"net/netip"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestTheGatewayIsOnTheHostsOwnNetworkAndNeverLoopback(t *testing.T) {
	loopback, home, office := net.IPv4(127, 0, 0, 1), net.IPv4(192, 168, 1, 1), net.IPv4(10, 0, 0, 1)
	var own []net.Addr
	for _, ip := range []net.IP{loopback, net.IPv4(192, 168, 1, 5), net.IPv4(10, 0, 0, 5)} {
		own = append(own, &net.IPNet{IP: ip, Mask: net.CIDRMask(24, 32)})
	}
	for listening, want := range map[string]string{
		"0.0.0.0:7":  "192.168.1.5:7 by 192.168.1.1",
		"10.0.0.5:7": "10.0.0.5:7 by 10.0.0.1",
	} {
		p, err := pickPath(netip.MustParseAddrPort(listening), []net.IP{loopback, home, office}, own)
		testkit.Must(t, err)
		testkit.Equal(t, "the path for "+listening, p.local.String()+" by "+p.gateway.String(), want)
	}
	_, err := pickPath(netip.MustParseAddrPort("0.0.0.0:7"), []net.IP{loopback}, own)
	testkit.Equal(t, "offline, there is none", errors.Is(err, errNoGateway), true)
}
