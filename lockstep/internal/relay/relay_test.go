package relay_test

// These tests speak standard TURN to the relay, with pion's client, in virtual time.

import (
	"errors"
	"fmt"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
	"github.com/tickbase/tickbase/proto"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const secret = "known to hosts"

var must = testkit.Must

func host(room string) relay.Credential { return relay.HostCredential(secret, room) }
func guest(room string) relay.Credential {
	return relay.GuestCredential(relay.GuestPass(secret, room), room)
}

type rig struct {
	*testing.T
	net    *netsim.Internet
	site   *netsim.Site
	server *relay.Server
}

func serve(t *testing.T, limits relay.Limits, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, net: netsim.NewInternet(1)}
		t.Cleanup(r.net.Close)
		r.site = r.net.Site(netsim.None, netsim.Quality{})
		var err error
		r.server, err = relay.Serve(r.site.Socket(3478), relay.Config{Secret: secret, PublicIP: r.site.IP, Limits: limits})
		must(t, err)
		t.Cleanup(r.server.Close)
		test(r)
	})
}

func (r *rig) client(c relay.Credential) *turn.Client {
	socket, addr := r.net.Site(netsim.Home, netsim.Quality{}).Socket(1), r.site.IP.String()+":3478"
	client, err := turn.NewClient(&turn.ClientConfig{
		TURNServerAddr: addr, STUNServerAddr: addr, Conn: socket, LoggerFactory: relay.Silent, Username: c.Username(), Password: c.Password(),
	})
	must(r, err)
	must(r, client.Listen())
	r.Cleanup(func() {
		client.Close()
		_ = socket.Close()
	})
	return client
}

// tryAllocate gives TURN's error code, or else a socket that takes packets from the relay's other allocations.
func (r *rig) tryAllocate(c relay.Credential) (net.PacketConn, stun.ErrorCode) {
	client := r.client(c)
	conn, err := client.Allocate()
	if refusal, ok := errors.AsType[*stun.TurnError](err); ok {
		return nil, refusal.ErrorCodeAttr.Code
	}
	must(r, err)
	r.Cleanup(func() { _ = conn.Close() })
	must(r, client.CreatePermission(conn.LocalAddr()))
	return conn, 0
}

func (r *rig) allocate(c relay.Credential) net.PacketConn {
	r.Helper()
	conn, code := r.tryAllocate(c)
	testkit.Equal(r, "the error code", code, 0)
	return conn
}

func (r *rig) refused(what string, c relay.Credential, want stun.ErrorCode) {
	r.Helper()
	_, code := r.tryAllocate(c)
	testkit.Equal(r, what, code, want)
}

func (r *rig) send(from net.PacketConn, to net.Addr, count, size int) {
	for range count {
		_, err := from.WriteTo(make([]byte, size), to)
		must(r, err)
		synctest.Wait()
	}
}

// received counts the bytes that have come to a socket.
func received(conn net.PacketConn) (total int) {
	for {
		_ = conn.SetReadDeadline(time.Now().Add(time.Millisecond))
		n, _, err := conn.ReadFrom(make([]byte, 2000))
		if err != nil {
			return total
		}
		total += n
	}
}

func TestOnlyHostsWithTheSecretAndTheirGuestsAreServed(t *testing.T) {
	serve(t, relay.DefaultLimits, func(r *rig) {
		r.refused("a host with another secret", relay.HostCredential("a guess", "a"), stun.CodeUnauthorized)
		r.refused("one room's pass in another", relay.GuestCredential(relay.GuestPass(secret, "a"), "b"), stun.CodeUnauthorized)
		r.refused("no name", relay.Credential{}, stun.CodeUnauthorized)
		testkit.Equal(r, "a guest's password is the host's", guest("a").Password() == host("a").Password(), false)
		_, err := r.client(host("a")).SendBindingRequest()
		testkit.Equal(r, "STUN goes unanswered", err != nil, true)
		_, err = r.client(host("a")).AllocateTCP()
		testkit.Equal(r, "TCP is refused", err != nil, true)
		testkit.Equal(r, "allocations granted", r.server.Usage().Granted, 0)
	})
}

func TestPacketsGoOnlyToAllocationsOfTheSameRoom(t *testing.T) {
	serve(t, relay.DefaultLimits, func(r *rig) {
		hostA, hostB, guestA := r.allocate(host("a")), r.allocate(host("b")), r.allocate(guest("a"))
		testkit.Equal(r, "the second host's address", hostB.LocalAddr().String(), fmt.Sprint(r.site.IP, ":", relay.HostPort))
		r.send(guestA, hostB.LocalAddr(), 1, 100)
		testkit.Equal(r, "bytes to its own host", received(hostA), 100)
		testkit.Equal(r, "bytes to the other", received(hostB), 0)

		beside, elsewhere := r.site.Socket(53), r.net.Site(netsim.None, netsim.Quality{}).Socket(53)
		r.send(hostA, beside.LocalAddr(), 1, 100)
		testkit.Equal(r, "bytes to another port of the relay's machine", received(beside), 0)
		_, err := hostA.WriteTo([]byte{1}, elsewhere.LocalAddr())
		testkit.ErrorHas(r, err, "403")
		testkit.Equal(r, "bytes to another machine", received(elsewhere), 0)
	})
}

func TestAllocationsAreLimitedForEachHost(t *testing.T) {
	serve(t, relay.Limits{Hosts: 2, Clients: 2, BytesPerSecond: 1 << 20}, func(r *rig) {
		first := r.allocate(guest("a"))
		r.allocate(guest("a"))
		r.refused("a third guest", guest("a"), stun.CodeAllocQuotaReached)
		r.allocate(host("a"))
		r.allocate(guest("of a host that is gone"))
		r.allocate(host("b"))
		r.refused("a third host", host("c"), stun.CodeAllocQuotaReached)
		r.allocate(host("b"))
		must(r, first.Close())
		synctest.Wait()
		r.allocate(guest("a"))
	})
}

func TestBytesAreLimitedForEachHostAndNoGuestTakesThemAll(t *testing.T) {
	const perSecond = 100_000
	serve(t, relay.Limits{Hosts: 2, Clients: 2, BytesPerSecond: perSecond}, func(r *rig) {
		hostA, guestA := r.allocate(host("a")), r.allocate(guest("a"))
		hostB, guestB := r.allocate(host("b")), r.allocate(guest("b"))
		r.send(guestA, hostA.LocalAddr(), 200, 1000)
		r.send(hostA, guestA.LocalAddr(), 200, 1000)
		r.send(hostA, hostA.LocalAddr(), 1, 1)
		r.send(hostB, guestB.LocalAddr(), 50, 1000)
		testkit.Equal(r, "bytes from a guest, and the host's echo", received(hostA), perSecond/4+1)
		testkit.Equal(r, "bytes from its host", received(guestA), perSecond*3/4)
		testkit.Equal(r, "bytes in another room", received(guestB), 50_000)
		time.Sleep(time.Second)
		r.send(hostA, guestA.LocalAddr(), 200, 1000)
		testkit.Equal(r, "bytes a second later", received(guestA), perSecond)
	})
}

func TestAHostThatReturnsTakesItsPortAndTheSilentAreFreed(t *testing.T) {
	serve(t, relay.DefaultLimits, func(r *rig) {
		before, player := r.allocate(host("a")), r.allocate(guest("a"))
		after := r.allocate(host("a"))
		r.send(player, before.LocalAddr(), 1, 100)
		testkit.Equal(r, "bytes to the old host, and to the new", fmt.Sprint(received(before), received(after)), "0 100")
		for range 10 {
			time.Sleep(time.Second)
			r.send(after, after.LocalAddr(), 1, 1)
		}
		testkit.Equal(r, "allocations, once the guest has been silent", r.server.Usage().Allocations, 1)
		time.Sleep(10 * time.Second)
		testkit.Equal(r, "hosts, once all have", r.server.Usage().Hosts, 0)
	})
}

func TestAGuestMayHaveAChannelForEachOtherUntilItsRoomHasNoneToSpare(t *testing.T) {
	const own, clients = 16, 10
	limits := relay.DefaultLimits
	limits.Clients = clients
	serve(t, limits, func(r *rig) {
		makeChannels := func(count int) (allocations int) {
			player := r.allocate(guest("a"))
			for port := range count {
				_, _ = player.WriteTo([]byte{1}, &net.UDPAddr{IP: r.site.IP.AsSlice(), Port: 1 + port})
			}
			time.Sleep(100 * time.Millisecond)
			return r.server.Usage().Allocations
		}
		testkit.Equal(r, "allocations, after one made too many", makeChannels(own+clients+1), 0)
		for successor := range proto.MaxSuccessors {
			testkit.Equal(r, "allocations", makeChannels(own+clients), successor+1)
		}
		testkit.Equal(r, "allocations, after one more borrowed", makeChannels(own+1), proto.MaxSuccessors)
		testkit.Equal(r, "allocations, after one did not", makeChannels(own), proto.MaxSuccessors+1)
	})
}
