package lockstep_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
)

func (n *internet) killHost() {
	n.hostSocket.dead.Store(true)
	_ = n.hostSocket.Close()
}

func TestAnInviteOutlivesAKilledHostAndItsRelay(t *testing.T) {
	for name, relayToo := range map[string]bool{"the host": false, "both": true} {
		t.Run(name, func(t *testing.T) {
			playAnywhere(t, netsim.Home, func(n *internet) {
				key, record := filepath.Join(n.dir, "key"), filepath.Join(n.dir, "first.tick")
				invite := n.start(tally(), lockstep.Options{KeyFile: key, Record: record}).Invite()
				ada := n.join("ada", n.Site(netsim.Symmetric, homeLink))
				time.Sleep(3 * time.Second)
				n.killHost()
				if relayToo {
					n.startRelay(relaySecret)
				}
				started := time.Now()
				n.start(tally(), lockstep.Options{KeyFile: key, Resume: record})
				atMost(n.T, "the start", time.Since(started), time.Second)
				testkit.Equal(n, "invite", n.host.Invite(), invite)
				next[event.Reconnected](ada)
				n.agree(ada)
				testkit.Equal(n, "the host's complaints", len(all[event.Error](n.host)), 0)
			})
		})
	}
}

func TestAHostWithANewKeyGetsThePlaceOfOneThatWasKilledOnItsPort(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.start(tally(), lockstep.Options{})
		n.killHost()
		n.start(tally(), lockstep.Options{})
		n.agree(n.join("ada", n.Site(netsim.Symmetric, homeLink)))
	})
}

func TestAHostServesDirectlyWhileItsRelayIsDownAndItsInviteIsRightOnceThatIsUp(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.stopRelay()
		invite := n.start(tally(), lockstep.Options{}).Invite()
		testkit.Has(n, next[event.Error](n.host).Message, "the relay 203.0.113.1 does not answer", "directly")
		beside := n.join("beside", n.hostSite)
		n.startRelay(relaySecret)
		testkit.Has(n, next[event.Notice](n.host).Message, "the relay 203.0.113.1 works")
		testkit.Equal(n, "its ways", fmt.Sprint(n.host.Status().Ways), fmt.Sprintf("[{relay true %s}]", all[event.Notice](n.host)[0].Message))
		testkit.Equal(n, "invite", n.host.Invite(), invite)
		n.unbroken(beside, n.join("far", n.Site(netsim.Symmetric, homeLink)))
	})
}

func TestAStrangerAtTheHostsAddressOnTheClientsNetworkDoesNotEndTheRace(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		home := n.Site(netsim.Home, homeLink)
		stranger := n.startOn(home.Socket(7777), tally(), lockstep.Options{Open: true})
		n.start(tally(), lockstep.Options{})
		n.unbroken(n.join("ada", home))
		testkit.Equal(n, "the stranger's players", len(all[event.Joined](stranger)), 0)
	})
}

func TestAnUnreachableHostGetsAMessageThatSaysWhatWasTriedAndWhatToDo(t *testing.T) {
	const direct, viaRelay = "Tried 192.168.1.2:7777 (no answer)", "the relay 203.0.113.1:3478 "
	for name, c := range map[string]struct {
		trouble func(*internet)
		want    []string
	}{
		"no relay": {
			func(n *internet) { n.startOn(n.hostSite.Socket(7777), tally(), lockstep.Options{}) },
			[]string{direct + ".", "another network", "--relay", "--map-port"},
		},
		"a relay that is down": {(*internet).stopRelay, []string{direct, viaRelay + "(it does not answer)", "the relay is running"}},
		"a host that is gone":  {(*internet).killHost, []string{direct, viaRelay + "(it answers, but the host is not there)", "latest invite"}},
		"a new secret": {
			func(n *internet) { n.startRelay("another secret") },
			[]string{viaRelay + "(it does not accept this invite)", "present secret"},
		},
		"a full relay": {
			func(n *internet) {
				n.limits.Clients = 1
				n.startRelay(relaySecret)
				n.join("first", n.Site(netsim.Symmetric, homeLink))
			},
			[]string{viaRelay + "(it is full)", "raise its limits"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			playAnywhere(t, netsim.Home, func(n *internet) {
				n.start(tally(), lockstep.Options{})
				c.trouble(n)
				_, err := n.tryJoin(n.Site(netsim.Home, homeLink), lockstep.Options{})
				testkit.Equal(n, "unreachable", errors.Is(err, lockstep.ErrUnreachable), true)
				errorHas(n, err, c.want...)
			})
		})
	}
}

func TestAHostWithTheWrongSecretIsToldSoOnce(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.startRelay("another secret")
		n.start(tally(), lockstep.Options{})
		time.Sleep(time.Minute)
		complaints := all[event.Error](n.host)
		testkit.Equal(n, "complaints", len(complaints), 1)
		testkit.Has(n, complaints[0].Message, "does not accept the secret", "new invite")
	})
}

func TestPeersThatLeaveGiveTheirAllocationsBackAfterTheirGoodbyes(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.start(tally(), lockstep.Options{})
		ada, bob := n.join("ada", n.Site(netsim.Symmetric, homeLink)), n.join("bob", n.Site(netsim.Symmetric, homeLink))
		bot, err := n.host.JoinBot(background, 1, lockstep.Options{Conn: n.hostSite.Socket(1)})
		must(n, err)
		testkit.Equal(n, "allocations, of which a bot needs none", n.relay.Usage().Allocations, 3)
		must(n, ada.Close())
		testkit.Equal(n, "why ada left", next[event.Left](n.host).Reason, "quit")
		must(n, n.host.Close())
		must(n, bob.Wait(background))
		must(n, bot.Wait(background))
		time.Sleep(100 * time.Millisecond)
		testkit.Equal(n, "allocations", n.relay.Usage().Allocations, 0)
	})
}

func TestOptionsForARelayAreChecked(t *testing.T) {
	const listen = "127.0.0.1:0"
	for want, opts := range map[string]lockstep.Options{
		"a host that listens":    {Relay: "127.0.0.1", RelaySecret: relaySecret},
		"needs its secret":       {Listen: listen, Relay: "127.0.0.1"},
		"not a relay's address":  {Listen: listen, Relay: "turn://127.0.0.1", RelaySecret: relaySecret},
		"relay.example.com:3478": {Listen: listen, Relay: "127.0.0.1:0", RelaySecret: relaySecret},
	} {
		_, err := lockstep.Host(background, tally(), opts)
		errorHas(t, err, want)
	}
}

func TestOfTwoHostsWithOneKeyTheOneThatKeepsLosingTheRelayIsToldWhy(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		opts := lockstep.Options{KeyFile: filepath.Join(n.dir, "key")}
		first := n.start(tally(), opts)
		n.hostSite = n.Site(netsim.Home, homeLink)
		second := n.start(tally(), opts)
		time.Sleep(30 * time.Second)
		testkit.Has(n, fmt.Sprint(all[event.Error](first), all[event.Error](second)), "two hosts have one key")
	})
}

func TestAPlayerWhoLosesItsHostIsToldWhatTheRelayDid(t *testing.T) {
	playAnywhere(t, netsim.Home, func(n *internet) {
		n.start(tally(), lockstep.Options{})
		ada := n.join("ada", n.Site(netsim.Symmetric, homeLink))
		n.startRelay("another secret")
		err := ada.Wait(background)
		testkit.Equal(n, "the host is lost", errors.Is(err, lockstep.ErrHostLost), true)
		errorHas(n, err, "it does not accept this invite")
	})
}

// The simulated networks are not this machine's, apart from loopback.
func TestASessionThatIsOpenToTheLANNeedsAnInviteFromElsewhere(t *testing.T) {
	playAnywhere(t, netsim.None, func(n *internet) {
		n.start(tally(), lockstep.Options{OpenToLAN: true})
		far := n.Site(netsim.Home, homeLink)
		_, err := n.tryJoinOn(far.Socket(1), tally(), n.hostSite.IP.String(), lockstep.Options{})
		errorHas(n, err, "needs an invite")
		n.agree(n.join("invited", far))

		n.rig.start(tally(), lockstep.Options{OpenToLAN: true})
		_, err = n.rig.tryJoin(tally(), "127.0.0.1:1", nearby, lockstep.Options{})
		must(n, err)
	})
}

func TestOnlyAHostTakesAPublicAddressAndOnlyAGoodOne(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada, first := r.join("ada", homeLink), host.Invite()
		testkit.ErrorHas(r, ada.SetPublicAddr(r.Context(), "game.example:7031"), "for a host")
		testkit.ErrorHas(r, host.SetPublicAddr(r.Context(), "no name"), "not a public address")
		testkit.Equal(r, "the invite", host.Invite(), first)
		testkit.Must(r, host.SetPublicAddr(r.Context(), "game.example:7031"))
		testkit.Has(r, host.Invite(), "tickbase://game.example:7031/")
		testkit.Must(r, host.SetPublicAddr(r.Context(), "other.example"))
		testkit.Has(r, host.Invite(), "tickbase://other.example:1/") // the port that it listens on
		r.agree(ada)
	})
}
