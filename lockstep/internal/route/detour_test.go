package route

import (
	"net"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
)

type clientAt struct{ net.Addr }

func (c clientAt) RemoteAddr() net.Addr { return c.Addr }

func TestADetourLastsOnlyWhileADirectClientIsHeardThroughTheRelay(t *testing.T) {
	onRelay(t, func(conn net.PacketConn) net.PacketConn { return conn }, func(t *testing.T, _ *relay.Server, socket *Socket) {
		client := clientAt{&net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1}}
		detourOf := func(addr net.Addr) Relayed {
			if port, found := socket.detours.to(addr); found {
				return port
			}
			return 0
		}
		socket.NoteRelayPort(client, 7)
		socket.deliver(nil, Relayed(8))
		testkit.Equal(t, "after another's packet", detourOf(client.Addr), 0)
		socket.deliver(nil, Relayed(7))
		testkit.Equal(t, "after its own", detourOf(client.Addr), 7)
		testkit.Equal(t, "for another address", detourOf(&net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 2}), 0)
		time.Sleep(detourFor + 1)
		testkit.Equal(t, "after a silence", detourOf(client.Addr), 0)

		socket.NoteRelayPort(client, 9)
		socket.deliver(nil, Relayed(7))
		testkit.Equal(t, "after a packet from the port that it had", detourOf(client.Addr), 0)
		socket.Forget(client)
		testkit.Equal(t, "clients once it has gone", len(socket.detours.clients), 0)
	})
}
