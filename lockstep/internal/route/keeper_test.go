package route

import (
	"net"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/stun/v4"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// onRelay runs a test on a host's socket, in virtual time. The relay's own socket goes through wrap.
func onRelay(t *testing.T, wrap func(net.PacketConn) net.PacketConn, test func(*testing.T, *relay.Server, *Socket)) {
	synctest.Test(t, func(t *testing.T) {
		internet := netsim.NewInternet(1)
		defer internet.Close()
		conn := internet.Site(netsim.None, netsim.Quality{}).Socket(3478)
		server, err := relay.Serve(wrap(conn), relay.Config{Secret: "s", Limits: relay.DefaultLimits})
		testkit.Must(t, err)
		defer server.Close()
		named := Relay{Addr: conn.LocalAddr().String(), Credential: relay.HostCredential("s", "room")}
		socket := Open(internet.Site(netsim.Home, netsim.Quality{}).Socket(1), named)
		defer socket.Close()
		test(t, server, socket)
	})
}

// mute answers requests, and forwards nothing.
type mute struct{ net.PacketConn }

func (m mute) WriteTo(data []byte, to net.Addr) (int, error) {
	if answer := (&stun.Message{Raw: data}); answer.Decode() != nil || answer.Type.Class == stun.ClassIndication {
		return len(data), nil
	}
	return m.PacketConn.WriteTo(data, to)
}

func TestARelayThatForwardsNothingIsReportedAndAskedLessOften(t *testing.T) {
	onRelay(t, func(conn net.PacketConn) net.PacketConn { return mute{conn} }, func(t *testing.T, server *relay.Server, socket *Socket) {
		time.Sleep(time.Minute)
		state, _ := socket.Relay()
		testkit.Equal(t, "state", state, RelayState{Err: errUnsteady})
		before := server.Usage().Granted
		time.Sleep(2 * time.Minute)
		testkit.Equal(t, "at most one allocation in ten seconds", server.Usage().Granted-before <= 12, true)
	})
}

func TestFirstPacketsToOnePeerFromManyGoroutinesKeepTheAllocation(t *testing.T) {
	onRelay(t, func(conn net.PacketConn) net.PacketConn { return conn }, func(t *testing.T, server *relay.Server, socket *Socket) {
		time.Sleep(time.Second)
		var senders sync.WaitGroup
		for range 4 {
			senders.Go(func() {
				for port := range Relayed(1000) {
					_, _ = socket.WriteTo([]byte{1}, relay.HostPort+1+port)
				}
			})
		}
		senders.Wait()
		time.Sleep(time.Minute)
		testkit.Equal(t, "allocations granted", server.Usage().Granted, 1)
	})
}

func TestARefusalThatComesAgainIsNoNews(t *testing.T) {
	for _, code := range []stun.ErrorCode{stun.CodeUnauthorized, stun.CodeForbidden, stun.CodeAllocQuotaReached, stun.CodeServerError} {
		refusal := func() RelayState {
			return RelayState{Err: explain(&stun.TurnError{ErrorCodeAttr: stun.ErrorCodeAttribute{Code: code}})}
		}
		testkit.Equal(t, "state", refusal(), refusal())
	}
}

func TestAPeerCannotHaveItsOwnMachineOrAGroupProbed(t *testing.T) {
	var addrs []netip.AddrPort
	for _, text := range []string{"127.0.0.1:1", "[::1]:1", "169.254.0.1:1", "224.0.0.1:1", "255.255.255.255:1", "10.0.0.1:0", "10.0.0.1:1"} {
		addrs = append(addrs, netip.MustParseAddrPort(text))
	}
	worthy := worthProbing(addrs)
	testkit.Equal(t, "addresses", len(worthy), 1)
	testkit.Equal(t, "the one", worthy[0].String(), "10.0.0.1:1")
}
