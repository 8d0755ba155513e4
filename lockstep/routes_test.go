package lockstep_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

func TestAClientGoesDirectWhereTheNATsAllowIt(t *testing.T) {
	for name, c := range map[string]struct {
		host, client netsim.NAT
		want         event.Route
	}{
		"home to home":        {netsim.Home, netsim.Home, event.Direct},
		"a symmetric client":  {netsim.Home, netsim.Symmetric, event.Relayed},
		"a symmetric host":    {netsim.Symmetric, netsim.Home, event.Relayed},
		"symmetric to public": {netsim.None, netsim.Symmetric, event.Direct},
		"public to symmetric": {netsim.Symmetric, netsim.None, event.Direct},
	} {
		t.Run(name, func(t *testing.T) {
			playAnywhere(t, c.host, func(n *internet) {
				n.start(tally(), lockstep.Options{})
				ada := n.join("ada", n.Site(c.client, homeLink))
				check := n.chatter(ada)
				time.Sleep(5 * time.Second)
				testkit.Equal(n, "route", ada.Status().Route, c.want)
				testkit.Equal(n, "relayed, as the host sees it", n.host.Status().Peers[0].Relayed, c.want == event.Relayed)
				testkit.Equal(n, "the host's own route", n.host.Status().Route, "")
				check()
				n.unbroken(ada)
			})
		})
	}
}

func TestClientsBehindOneNATGoDirectAndPlayOnWithoutTheRelay(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.start(tally(), lockstep.Options{})
		shared := n.Site(netsim.Home, homeLink)
		peers := []*peer{n.join("ada", shared), n.join("bob", shared), n.join("cy", n.hostSite)}
		var checks []func() []time.Duration
		for _, p := range peers {
			checks = append(checks, n.chatter(p))
			p.untilRoute(event.Direct)
		}
		time.Sleep(time.Second)
		n.stopRelay()
		time.Sleep(20 * time.Second)
		for _, check := range checks {
			atMost(n.T, "the longest delay", slices.Max(check()), 200*time.Millisecond)
		}
		n.unbroken(peers...)
		testkit.Equal(n, "the host's complaints", len(all[event.Error](n.host)), 1)
	})
}

// Each time, the host spends one of the connection's ids.
func TestADirectWayThatIsCutAndMendedAgainAndAgainCostsNoInput(t *testing.T) {
	for name, c := range map[string]struct {
		host     netsim.NAT
		up, down bool
		loss     float64
	}{
		"both ways":            {host: netsim.Home, up: true, down: true},
		"to the host":          {host: netsim.Home, up: true},
		"from the host":        {host: netsim.Home, down: true},
		"never before relayed": {host: netsim.None, up: true, down: true},
		"on a lossy link":      {host: netsim.Home, up: true, down: true, loss: 0.1},
	} {
		t.Run(name, func(t *testing.T) {
			playAnywhere(t, c.host, func(n *internet) {
				n.start(tally(), lockstep.Options{})
				home := n.Site(netsim.Home, netsim.Quality{RoundTrip: homeLink.RoundTrip, Loss: c.loss})
				ada := n.join("ada", home)
				check := n.chatter(ada)
				for round := range 8 {
					ada.untilRoute(event.Direct)
					time.Sleep(time.Second)
					home.Block(n.hostSite, c.up)
					n.hostSite.Block(home, c.down)
					ada.untilRoute(event.Relayed)
					time.Sleep(time.Duration(round) * 300 * time.Millisecond)
					home.Block(n.hostSite, false)
					n.hostSite.Block(home, false)
				}
				atMost(n.T, "the longest delay", slices.Max(check()), 2*time.Second)
				n.unbroken(ada)
			})
		})
	}
}

func TestAConnectionOutlivesRoutersThatForgetAndARelayThatRestarts(t *testing.T) {
	for name, trouble := range map[string]func(n *internet, home *netsim.Site){
		"the host's router":   func(n *internet, _ *netsim.Site) { n.hostSite.Forget() },
		"the client's router": func(_ *internet, home *netsim.Site) { home.Forget() },
		"the relay":           func(n *internet, _ *netsim.Site) { n.startRelay(relaySecret) },
	} {
		for nat, route := range map[netsim.NAT]event.Route{netsim.Home: event.Direct, netsim.Symmetric: event.Relayed} {
			t.Run(fmt.Sprint(name, ", ", route), func(t *testing.T) {
				playAnywhere(t, netsim.Home, func(n *internet) {
					invite := n.start(tally(), lockstep.Options{}).Invite()
					home := n.Site(nat, homeLink)
					ada := n.join("ada", home)
					check := n.chatter(ada)
					time.Sleep(2 * time.Second)
					trouble(n, home)
					time.Sleep(15 * time.Second)
					testkit.Equal(n, "route", ada.Status().Route, route)
					testkit.Equal(n, "invite", n.host.Invite(), invite)
					check()
					n.unbroken(ada)
				})
			})
		}
	}
}

// A permission lasts 5 minutes, an allocation and a channel 10, and a nonce an hour.
func TestAnHourOnTheRelayNeedsNoNewAllocation(t *testing.T) {
	testkit.Long(t)
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.start(parse(strings.Replace(tallySource, "-- @pointer", "-- @hz 1", 1)), lockstep.Options{})
		ada := n.join("ada", n.Site(netsim.Symmetric, homeLink))
		for range 70 {
			time.Sleep(time.Minute)
			ada.say("still here")
			atMost(n.T, "delay", next[event.Applied](ada).Delay, 2500*time.Millisecond)
		}
		testkit.Equal(n, "allocations granted", n.relay.Usage().Granted, 2)
		bob := n.join("bob", n.Site(netsim.Symmetric, homeLink))
		n.unbroken(ada, bob)
	})
}

func TestTargetTheRelayAddsNothingToItsPath(t *testing.T) {
	playAnywhere(t, netsim.None, func(n *internet) {
		n.start(tally(), lockstep.Options{})
		behind, far := n.Site(netsim.Home, homeLink), n.Site(netsim.Home, netsim.Quality{RoundTrip: homeLink.RoundTrip + 2*relayLink.RoundTrip})
		behind.Block(n.hostSite, true)
		relayed, direct := n.join("relayed", behind), n.join("direct", far)
		checkRelayed, checkDirect := n.chatter(relayed), n.chatter(direct)
		time.Sleep(20 * time.Second)
		testkit.Equal(n, "routes", fmt.Sprint(relayed.Status().Route, direct.Status().Route), fmt.Sprint(event.Relayed, event.Direct))
		median := func(sorted []time.Duration) time.Duration { return sorted[len(sorted)/2] }
		atMost(n.T, "median delay beyond that of a direct path as long", median(checkRelayed())-median(checkDirect()), 2*time.Millisecond)
	})
}

// cutOff cuts the direct way of the host's one client, and returns when the host has followed it to the relay.
func (n *internet) cutOff(home *netsim.Site) time.Duration {
	home.Block(n.hostSite, true)
	n.hostSite.Block(home, true)
	defer home.Block(n.hostSite, false)
	defer n.hostSite.Block(home, false)
	return n.host.until("relayed", func(s event.Status) bool { return s.Peers[0].Relayed })
}

// While its congestion window is full, a client cannot answer the host's check of the new way.
// Waiting for QUIC's next retry would make it 1.4 s or more.
func TestAFullCongestionWindowDoesNotHoldUpFallingBack(t *testing.T) {
	for name, restart := range map[string]bool{"on its first port": false, "after a restart of the relay has changed its port": true} {
		t.Run(name, func(t *testing.T) {
			playAnywhere(t, netsim.Home, func(n *internet) {
				n.start(tally(), lockstep.Options{})
				before := n.join("bob", n.Site(netsim.Home, homeLink))
				home := n.Site(netsim.Home, netsim.Quality{RoundTrip: 130 * time.Millisecond})
				ada := n.join("ada", home)
				must(n, before.Close())      // so a lower port is free
				time.Sleep(33 * time.Second) // its next round of addresses is now far off
				if restart {
					n.startRelay(relaySecret)
				}
				time.Sleep(12 * time.Second)
				for range 4 {
					ada.say(strings.Repeat("x", world.MaxDataBytes))
				}
				atMost(n.T, "from the cut until both are relayed", n.cutOff(home), 1200*time.Millisecond)
				ada.until("done with its inputs", func(event.Status) bool { return len(all[event.Applied](ada)) == 4 })
				n.agree(ada)
				testkit.Equal(n, "reconnections", len(all[event.Reconnected](ada)), 0)
			})
		})
	}
}

func TestTargetFallingBackOnALossyLinkKeepsTheConnection(t *testing.T) {
	if !*full {
		t.Skip("needs -full")
	}
	for _, roundTrip := range []time.Duration{40 * time.Millisecond, 150 * time.Millisecond} {
		t.Run(roundTrip.String(), func(t *testing.T) {
			playAnywhere(t, netsim.Home, func(n *internet) {
				n.start(tally(), lockstep.Options{})
				home := n.Site(netsim.Home, netsim.Quality{RoundTrip: roundTrip - homeLink.RoundTrip, Loss: 0.02})
				ada := n.join("ada", home)
				check := n.chatter(ada)
				var times []time.Duration
				for range 20 {
					ada.untilRoute(event.Direct)
					time.Sleep(15 * time.Second)
					times = append(times, n.cutOff(home))
				}
				slices.Sort(times)
				n.Logf("at %v, from each cut until both are relayed: %v", roundTrip, times)
				check()
				n.unbroken(ada)
			})
		})
	}
}

func TestTargetGoingDirectAndFallingBackAreQuick(t *testing.T) {
	for _, roundTrip := range []time.Duration{40 * time.Millisecond, 150 * time.Millisecond} {
		t.Run(roundTrip.String(), func(t *testing.T) {
			playAnywhere(t, netsim.Home, func(n *internet) {
				n.start(tally(), lockstep.Options{})
				home := n.Site(netsim.Home, netsim.Quality{RoundTrip: roundTrip - homeLink.RoundTrip})
				started := time.Now()
				ada := n.join("ada", home)
				ada.untilRoute(event.Direct)
				n.host.until("direct", func(s event.Status) bool { return len(s.Peers) == 1 && !s.Peers[0].Relayed })
				atMost(n.T, "from the start of the join until both are direct", time.Since(started), 2*time.Second)
				check := n.chatter(ada)
				time.Sleep(2 * time.Second)
				atMost(n.T, "from the cut until both are relayed", n.cutOff(home), time.Second)
				check()
				n.unbroken(ada)
			})
		})
	}
}

func TestADirectPlayerReturnsAfterAnOutageThoughTheRelayIsGone(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.start(tally(), lockstep.Options{})
		home := n.Site(netsim.Home, homeLink)
		ada := n.join("ada", home)
		check := n.chatter(ada)
		ada.untilRoute(event.Direct)
		n.stopRelay()
		home.Set(cut)
		time.Sleep(7 * time.Second)
		home.Set(homeLink)
		next[event.Reconnected](ada)
		check()
		n.agree(ada)
	})
}
