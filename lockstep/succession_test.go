package lockstep_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

func TestASessionOutlivesTwoHostsWithEachInputOnce(t *testing.T) {
	venues := map[string]venue{
		"in the open":                 inTheOpen,
		"far apart with losses":       {nat: netsim.None, link: netsim.Quality{RoundTrip: 75 * time.Millisecond, Loss: 0.01}},
		"behind NATs with no relay":   {nat: netsim.Home, link: homeLink},
		"wholly by way of the relay":  {nat: netsim.Symmetric, link: homeLink, relayed: true},
		"behind NATs, beside a relay": {nat: netsim.Home, link: homeLink, relayed: true},
	}
	for name, v := range venues {
		t.Run(name, func(t *testing.T) {
			gather(t, v, func(y *party) {
				recorded := func(name string) lockstep.Options {
					return lockstep.Options{KeyFile: y.path(name + ".key"), Record: y.path(name)}
				}
				host := y.found("ada", recorded("ada"))
				checks, standstills, seats := map[*member]func() []time.Duration{}, map[*member]func() time.Duration{}, map[*member]int{}
				for _, name := range []string{"bob", "cat", "dan"} {
					m := y.enter(name, recorded(name))
					checks[m], standstills[m], seats[m] = y.chatter(m.peer), m.timeStandstill(), m.Status().Player
				}
				time.Sleep(time.Second)
				for range 2 {
					y.kill(host)
					host = y.nextHost()
				}
				time.Sleep(time.Second)
				for _, m := range y.members {
					atMost(y.T, "the longest standstill", standstills[m](), 5*time.Second)
					checks[m]()
					testkit.Equal(y, "its seat", m.Status().Player, seats[m])
					testkit.Equal(y, "those who left", len(all[event.Left](m.peer)), 2)
				}
				if v.relayed || v.nat == netsim.None {
					ada := y.enter("ada", lockstep.Options{KeyFile: y.path("ada.key")})
					testkit.Equal(y, "the first host's seat", ada.Status().Player, 1)
				}
				y.settle()
				must(y, host.End())
				for _, m := range y.members[:2] {
					must(y, m.Wait(background))
					check.Replay(y.T, tally(), y.path(m.name))
				}
			})
		})
	}
}

func TestWhatTheHostEnforcesCarriesOver(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{
			Control: lockstep.HostOnly, MaxPlayers: 5, Speed: 2, Limits: world.Limits{TickSteps: 50_000},
		})
		eve := y.enter("eve", y.keyed("eve"))
		must(y, ada.Kick(background, "eve"))
		y.forget(eve)
		watcher := y.enter("watcher", lockstep.Options{Spectate: true})
		must(y, ada.Reload(background, faster()))
		must(y, dan.Send(world.Input{Kind: world.Press, Action: "walk"}))
		next[event.Applied](dan.peer)
		time.Sleep(time.Second)

		y.kill(ada)
		testkit.Equal(y, "the new host", y.nextHost(), bob)
		testkit.Equal(y, "its rules", bob.Game().Source, faster().Source)
		testkit.Equal(y, "its speed", y.speedOver(2*time.Second) > 1.95, true)
		testkit.Equal(y, "keys that are down", watcher.ask("SELECT player_id, action FROM held"), "4 walk")

		must(y, cat.Pause())
		testkit.ErrorHas(y, errors.New(next[event.Error](cat.peer).Message), "only the host")
		must(y, cat.Send(world.Input{Action: "spin"}))
		testkit.ErrorHas(y, errors.New(next[event.Rejected](cat.peer).Message), "50000")

		_, err := y.tryEnter("eve", y.Site(y.nat, y.link), bob.Invite(), y.keyed("eve"))
		errorHas(y, err, "kicked")
		y.enter("fay", lockstep.Options{})
		_, err = y.tryEnter("gil", y.Site(y.nat, y.link), bob.Invite(), lockstep.Options{})
		errorHas(y, err, "its limit of players is 5") // the lost host's seat is held for it
		_, err = y.tryEnter("hal", y.Site(y.nat, y.link), bob.socket.LocalAddr().String(), lockstep.Options{Spectate: true})
		errorHas(y, err, "needs an invite")
		y.settle()
	})
}

func TestTheSlowestWishesCarryOver(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{Control: lockstep.Slowest})
		must(y, errors.Join(cat.SetSpeed(2), dan.Pause()))
		time.Sleep(time.Second)
		y.kill(ada)
		y.nextHost()
		must(y, errors.Join(bob.SetSpeed(8), bob.Resume()))
		testkit.ErrorHas(y, errors.New(next[event.Error](bob.peer).Message), "dan still wants a pause")
		must(y, dan.Close())
		next[event.Resumed](bob.peer)
		testkit.Equal(y, "the speed", bob.Status().Speed, 2)
	})
}

func TestTheClockGoesOnAsItWas(t *testing.T) {
	t.Run("paused", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			ada, _, cat, _ := y.four(lockstep.Options{})
			y.settle()
			before := cat.Status()
			cat.say("waiting")
			time.Sleep(time.Second)
			y.kill(ada)
			y.nextHost()
			time.Sleep(time.Second)
			after := cat.Status()
			testkit.Equal(y, "the pause", fmt.Sprint(after.Tick, after.Paused, after.PausedBy), fmt.Sprint(before.Tick, true, "ada"))
			must(y, cat.Resume())
			testkit.Equal(y, "the input's tick", next[event.Applied](cat.peer).Tick, before.Tick+1)
		})
	})
	t.Run("in a step", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			ada, _, cat, _ := y.four(lockstep.Options{Paused: true})
			next[event.Paused](cat.peer)
			must(y, cat.Step(120))
			time.Sleep(time.Second)
			y.kill(ada)
			testkit.Equal(y, "the step's end", next[event.Paused](cat.peer).Tick, 120)
		})
	})
	t.Run("in steps that add up to more than one may be", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			ada, _, cat, _ := y.four(lockstep.Options{})
			must(y, errors.Join(cat.Step(clock.MaxStep), cat.Step(clock.MaxStep)))
			time.Sleep(time.Second)
			y.kill(ada)
			y.nextHost()
			atLeast(y.T, "the speed", y.speedOver(5*time.Second), 0.99)
		})
	})
	t.Run("at 64x", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			ada, _, cat, _ := y.four(lockstep.Options{})
			eachOnce := y.chatter(cat.peer)
			must(y, cat.SetSpeed(64))
			time.Sleep(300 * time.Millisecond)
			y.kill(ada)
			y.nextHost()
			atLeast(y.T, "the speed", y.speedOver(300*time.Millisecond), 60)
			eachOnce()
			y.settle()
		})
	})
}

func TestAJoinerAndAPlayerUnderRepairFindTheNewHost(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		y.game = edited("-- @on say", "CREATE TABLE ballast AS SELECT randomblob(500000) AS noise;\n-- @on say")
		ada, bob, _, _ := y.four(lockstep.Options{})
		slow := netsim.Quality{RoundTrip: 20 * time.Millisecond, BytesPerSecond: 200 << 10}
		bob.site.Set(slow)
		joined := make(chan error, 1)
		must(y, bob.Corrupt(background, "UPDATE dot SET n = 7"))
		go func() {
			_, err := y.tryJoinOn(y.Site(y.nat, slow).Socket(1), world.Game{}, ada.Invite(), lockstep.Options{Name: "eve"})
			joined <- err
		}()
		time.Sleep(time.Second)
		testkit.Equal(y, "bob's phase", bob.Status().Phase, event.Repairing)
		testkit.Equal(y, "eve is loading", ada.Status().Peers[4].Loading, true)

		y.kill(ada)
		testkit.Equal(y, "the new host", y.nextHost().name, "cat")
		must(y, <-joined)
		y.settle()
		testkit.Equal(y, "players", len(y.host.Status().Peers), 4)
	})
}

func TestTheSuccessorHasTheBestLinksOfThoseThatAllCanReach(t *testing.T) {
	for name, v := range map[string]struct {
		nat    netsim.NAT
		winner string
	}{"the best": {netsim.None, "dan"}, "the best is out of reach": {netsim.Symmetric, "cat"}} {
		t.Run(name, func(t *testing.T) {
			gather(t, inTheOpen, func(y *party) {
				ada := y.found("ada", lockstep.Options{})
				y.enterAt("bob", y.Site(netsim.None, netsimQuality(150, 0)), lockstep.Options{})
				y.enterAt("cat", y.Site(netsim.None, netsimQuality(70, 0)), lockstep.Options{})
				y.enterAt("dan", y.Site(v.nat, netsimQuality(10, 0)), lockstep.Options{})
				ada.until("lined up", func(s event.Status) bool { return slices.Equal(s.Successors, []string{"dan", "cat", "bob"}) })
				time.Sleep(time.Second)
				y.kill(ada)
				testkit.Equal(y, "the new host", y.nextHost().name, v.winner)
				y.settle()
			})
		})
	}
}

func TestOneWhomOnlyAMajorityCanReachIsPassedOver(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{})
		y.enter("eve", lockstep.Options{})
		y.enter("fay", lockstep.Options{})
		bob.part(true, dan)
		y.kill(ada)
		testkit.Equal(y, "the new host", y.nextHost(), cat)
		y.settle()
	})
}

func TestLocalStateAndAnAutosaveGoOnWithTheNewHost(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		y.game = parse(tallySource + "-- @local\nCREATE TABLE local.note(text);\n-- @ui jot\nINSERT INTO local.note VALUES (:data);\n")
		ada := y.found("ada", lockstep.Options{})
		bob := y.enter("bob", lockstep.Options{KeyFile: y.path("key"), Autosave: y.path("saves")})
		bob.give("jot", 0, "mine")
		testkit.Equal(y, "autosaves of a client", len(all[event.Saving](bob.peer)), 0)
		must(y, ada.Close())
		y.forget(ada)
		y.nextHost()
		testkit.Equal(y, "its own state", bob.ask("SELECT text FROM local.note"), "mine")
		time.Sleep(time.Second)
		must(y, bob.Close())
		testkit.Equal(y, "the saved tick", y.keptTick(next[event.Saving](bob.peer).Dir), bob.Status().Tick)
	})
}
