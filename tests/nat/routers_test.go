//go:build linux

package nat_test

// The lab's own tests: the others prove nothing unless its routers behave as real ones do.

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

func send(t *testing.T, from *net.UDPConn, to netip.AddrPort, text string) {
	t.Helper()
	_, err := from.WriteToUDPAddrPort([]byte(text), to)
	must(t, err)
}

// receive insists on the text of the next packet, and returns its source.
func receive(t *testing.T, conn *net.UDPConn, want string) netip.AddrPort {
	t.Helper()
	must(t, conn.SetReadDeadline(time.Now().Add(patience)))
	packet := make([]byte, 100)
	n, from, err := conn.ReadFromUDPAddrPort(packet)
	must(t, err)
	testkit.Equal(t, "the next packet", string(packet[:n]), want)
	return netip.AddrPortFrom(from.Addr().Unmap(), from.Port())
}

func TestAHomeNATKeepsASocketsPortAndASymmetricOneDoesNot(t *testing.T) {
	internet := newLab(t)
	server := internet.machine()
	listeners := []*net.UDPConn{server.listenUDP(1), server.listenUDP(2), server.listenUDP(3)}
	for kind, wantOnePort := range map[natKind]bool{homeNAT: true, symmetricNAT: false} {
		home := internet.router(kind)
		socket := home.machine().listenUDP(7777)
		ports := map[uint16]bool{}
		for i, listener := range listeners {
			send(t, socket, netip.AddrPortFrom(server.ip, uint16(i+1)), "hello")
			from := receive(t, listener, "hello")
			testkit.Equal(t, "the source", from.Addr(), home.ip)
			ports[from.Port()] = true
		}
		testkit.Equal(t, string(kind)+" uses one port", len(ports) == 1, wantOnePort)
	}
}

func TestARouterLetsInOnlyAnswersAndNothingThatIsCut(t *testing.T) {
	internet := newLabWithIPv6(t)
	server, home := internet.machine(), internet.router(homeNAT)
	inside, asked, stranger := home.machine().listenUDP(7777), server.listenUDP(1), server.listenUDP(2)
	for _, addr := range []netip.Addr{server.ip, server.ip6} {
		send(t, inside, netip.AddrPortFrom(addr, 1), "question")
		from := receive(t, asked, "question")
		send(t, stranger, from, "unasked")
		home.cut(addr)
		send(t, asked, from, "cut")
		home.mend()
		send(t, asked, from, "answer")
		receive(t, inside, "answer")
	}
}

func TestAClientBehindASymmetricNATJoinsThroughAForwardedPort(t *testing.T) {
	internet := newLab(t)
	home := internet.router(homeNAT)
	desk := home.machine()
	home.forward(7777, desk)
	host, _ := desk.Host("--open")
	internet.router(symmetricNAT).machine().Client(home.ip.String()+":7777", "--name", "ada")
	host.Await("event=joined name=ada")
}
