package lockstep_test

// A rig with a relay, and peers behind NATs.

import (
	"fmt"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
	"github.com/tickbase/tickbase/world"
)

const relaySecret = "known to hosts"

// Two homes are 40 ms apart, and 60 ms by way of the relay.
var (
	homeLink  = netsim.Quality{RoundTrip: 20 * time.Millisecond}
	relayLink = netsim.Quality{RoundTrip: 10 * time.Millisecond}
)

type internet struct {
	*rig
	*netsim.Internet
	relaySite, hostSite *netsim.Site
	relay               *relay.Server
	limits              relay.Limits
	hostSocket          *killable
	lastPort            uint16
}

// killable is a socket whose process can be killed: it then says nothing more, not even goodbye.
type killable struct {
	net.PacketConn
	dead atomic.Bool
}

func (k *killable) WriteTo(data []byte, to net.Addr) (int, error) {
	if k.dead.Load() {
		return len(data), nil
	}
	return k.PacketConn.WriteTo(data, to)
}

// playAnywhere starts with a relay that runs, and a site for the host.
func playAnywhere(t *testing.T, hostNAT netsim.NAT, test func(*internet)) {
	play(t, func(r *rig) {
		n := &internet{rig: r, Internet: netsim.NewInternet(1), limits: relay.DefaultLimits}
		r.Cleanup(n.Close)
		n.relaySite, n.hostSite = n.Site(netsim.None, relayLink), n.Site(hostNAT, homeLink)
		n.startRelay(relaySecret)
		r.Cleanup(n.stopRelay)
		test(n)
	})
}

func (n *internet) startRelay(secret string) {
	n.stopRelay()
	var err error
	n.relay, err = relay.Serve(n.relaySite.Socket(3478), relay.Config{Secret: secret, Limits: n.limits})
	must(n, err)
}

func (n *internet) stopRelay() {
	if n.relay != nil {
		n.relay.Close()
		n.relay = nil
	}
}

func (n *internet) start(game world.Game, opts lockstep.Options) *peer {
	n.Helper()
	opts.Relay, opts.RelaySecret = n.relaySite.IP.String(), relaySecret
	n.hostSocket = &killable{PacketConn: n.hostSite.Socket(7777)}
	return n.startOn(n.hostSocket, game, opts)
}

func (n *internet) tryJoin(site *netsim.Site, opts lockstep.Options) (*peer, error) {
	n.lastPort++
	return n.tryJoinOn(site.Socket(40000+n.lastPort), n.host.Game(), n.host.Invite(), opts)
}

func (n *internet) join(name string, site *netsim.Site) *peer {
	n.Helper()
	p, err := n.tryJoin(site, lockstep.Options{Name: name})
	must(n, err)
	return p
}

func (p *peer) untilRoute(route event.Route) time.Duration {
	p.t.Helper()
	return p.until(string(route), func(s event.Status) bool { return s.Route == route })
}

// chatter has a peer send a numbered input every 50 ms. The check that it returns ends that,
// demands that each happened once and in order, and gives their delays.
func (n *internet) chatter(p *peer) (check func() []time.Duration) {
	stop, sent := make(chan struct{}), make(chan int, 1)
	go func() {
		for count := 0; ; count++ {
			select {
			case <-stop:
				sent <- count
				return
			case <-p.Done():
				sent <- count
				return
			case <-time.After(50 * time.Millisecond):
				_ = p.Send(world.Input{Action: "say", Data: fmt.Sprint(count)}) // a failure shows in the count
			}
		}
	}()
	return func() (delays []time.Duration) {
		n.Helper()
		close(stop)
		count := <-sent
		p.until("done with its inputs", func(event.Status) bool { return len(all[event.Applied](p)) >= count })
		const query = `SELECT count(*), sum(data + 0 = place) FROM
			(SELECT data, row_number() OVER (ORDER BY rowid) - 1 AS place FROM said WHERE player = %d)`
		testkit.Equal(n, "inputs, and those in their place", n.host.ask(fmt.Sprintf(query, p.Status().Player)), fmt.Sprint(count, count))
		for _, applied := range all[event.Applied](p) {
			delays = append(delays, applied.Delay)
		}
		slices.Sort(delays)
		return delays
	}
}

// unbroken demands that each peer is still on its first connection, and agrees with the host.
func (n *internet) unbroken(peers ...*peer) {
	n.Helper()
	n.agree(peers...)
	synctest.Wait()
	for _, p := range peers {
		testkit.Equal(n, "reconnections", len(all[event.Reconnected](p)), 0)
	}
	testkit.Equal(n, "players who left", len(all[event.Left](n.host)), 0)
}
