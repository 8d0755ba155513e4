package lockstep_test

// Never two hosts without a person's word.

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

func hasNoMajority(s event.Status) bool { return s.NoMajority }
func canTakeOver(s event.Status) bool   { return s.CanTakeOver }

func (y *party) hashesIn(name string) map[int64]uint64 {
	y.Helper()
	file, err := record.Open(y.path(name), world.Limits{})
	must(y, err)
	defer file.Close()
	hashes, err := file.Hashes()
	must(y, err)
	return hashes
}

func TestAHostThatIsCutOffPausesAndComesBackAsAClientWithEachInputOnce(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada := y.found("ada", lockstep.Options{Record: y.path("ada")})
		bob := y.enter("bob", lockstep.Options{Record: y.path("bob")})
		cat := y.enter("cat", lockstep.Options{})
		checks := []func() []time.Duration{y.chatter(ada.peer), y.chatter(cat.peer)}
		time.Sleep(time.Second)
		ada.part(true, bob, cat)
		y.nextHost(bob, cat)
		testkit.Equal(y, "why the old host has paused", next[event.Paused](ada.peer).By, "a lost majority")
		must(y, ada.Step(1))
		errorHas(y, errors.New(next[event.Error](ada.peer).Message), "no majority")

		ada.part(false, bob, cat)
		testkit.Equal(y, "its new host", next[event.HostChanged](ada.peer).Name, "bob")
		for _, eachOnce := range checks {
			eachOnce()
		}
		y.settle()
		must(y, errors.Join(bob.End(), ada.Wait(background)))
		agreed := y.hashesIn("bob")
		for tick, hash := range y.hashesIn("ada") {
			if other, both := agreed[tick]; both && other != hash {
				y.Fatalf("the recordings differ on tick %d", tick)
			}
		}
	})
}

func TestAPlayerWhoseOwnLinkIsBadDeposesNobody(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{})
		standstill := cat.timeStandstill()
		bob.part(true, ada)
		time.Sleep(6 * time.Second)
		errorHas(y, bob.Takeover(background), "other players still have a host")
		errorHas(y, cat.Takeover(background), "the host is not lost")

		bob.part(true, cat, dan)
		bob.until("offered to take over", canTakeOver)
		must(y, bob.Takeover(background))
		bob.part(false, ada, cat, dan)
		time.Sleep(20 * time.Second)
		atMost(y.T, "the longest standstill", standstill(), 3*tick)
		y.forget(bob)
		y.settle()
		testkit.Equal(y, "bob hosts a session of his own", bob.Status().Hosting, true)
	})
}

func TestHalfOfTheVotersRunNoTickUntilAPersonResumes(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{})
		split := func(blocked bool) {
			ada.part(blocked, cat, dan)
			bob.part(blocked, cat, dan)
		}
		split(true)
		bob.until("paused", hasNoMajority)
		testkit.Equal(y, "the speed", y.speedOver(15*time.Second), 0)
		split(false)
		next[event.Resumed](cat.peer)
		time.Sleep(2 * time.Second)

		split(true)
		bob.until("paused", hasNoMajority)
		must(y, bob.Resume())
		time.Sleep(time.Second)
		atLeast(y.T, "the speed", y.speedOver(5*time.Second), 0.99)
		split(false)
		y.settle()
		testkit.Equal(y, "changes of host", len(all[event.HostChanged](cat.peer)), 0)
	})
}

func TestTheLastPlayerIsOfferedToTakeOverAndNoSpectatorIs(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada := y.found("ada", lockstep.Options{})
		bob := y.enter("bob", lockstep.Options{HostTimeout: 10 * time.Second, AwaitTakeover: true})
		watcher := y.enter("watcher", lockstep.Options{Spectate: true})
		eachOnce := y.chatter(bob.peer)
		ada.part(true, bob, watcher)
		atMost(y.T, "the wait for the offer", bob.until("offered to take over", canTakeOver), 4*time.Second)
		time.Sleep(20 * time.Second)
		testkit.Equal(y, "hosts besides the first", bob.Status().Hosting || watcher.Status().Hosting, false)
		errorHas(y, watcher.Takeover(background), "a spectator cannot")

		must(y, bob.Takeover(background))
		testkit.Equal(y, "the new host", y.nextHost(bob, watcher), bob)
		eachOnce()
		ada.part(false, bob, watcher)
		next[event.HostChanged](ada.peer)
		y.settle()
	})
}

func TestAHostGoesOnWhenItsOnlyPlayerQuitsIsKickedOrStartsAnew(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada := y.found("ada", lockstep.Options{})
		must(y, y.enter("bob", lockstep.Options{}).Close())
		y.enter("cat", lockstep.Options{})
		must(y, ada.Kick(background, "cat"))
		time.Sleep(15 * time.Second)
		testkit.Equal(y, "pauses", len(all[event.Paused](ada.peer)), 0)

		y.kill(y.enter("dan", y.keyed("dan")))
		next[event.Paused](ada.peer)
		y.enter("dan", y.keyed("dan"))
		next[event.Resumed](ada.peer)
	})
}

func TestAQuitSoonAfterACrashCostsNoMajority(t *testing.T) {
	for _, leaver := range []int{0, 2} {
		t.Run(fmt.Sprint("member ", leaver), func(t *testing.T) {
			gather(t, inTheOpen, func(y *party) {
				members := []*member{y.found("ada", lockstep.Options{}), y.enter("bob", lockstep.Options{}), y.enter("cat", lockstep.Options{})}
				y.kill(members[1])
				time.Sleep(3 * time.Second)
				must(y, members[leaver].Close())
				time.Sleep(15 * time.Second)
				testkit.Equal(y, "pauses", len(all[event.Paused](members[2-leaver].peer)), 0)
			})
		})
	}
}

func TestAPlayerWhoWasAwayHearsOfItsKick(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{})
		bob.part(true, ada, cat, dan)
		must(y, ada.Kick(background, "bob"))
		time.Sleep(3 * time.Second)
		bob.part(false, ada, cat, dan)
		errorHas(y, bob.Wait(background), "kicked")
	})
}

func TestALongTickIsNoLostHost(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		var cost atomic.Int64
		y.game = slowed(func() time.Duration { return time.Duration(cost.Swap(0)) })
		ada := y.found("ada", lockstep.Options{})
		for _, name := range []string{"bob", "cat"} {
			y.enter(name, lockstep.Options{Games: []world.Game{costing(0)}})
		}
		cost.Store(int64(4 * time.Second))
		time.Sleep(10 * time.Second)
		testkit.Equal(y, "pauses", len(all[event.Paused](ada.peer)), 0)
		y.settle()
	})
}

func TestNorIsTheLongFirstTickOfANewHost(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		var cost atomic.Int64
		y.game = costing(0)
		ada := y.found("ada", lockstep.Options{})
		for _, name := range []string{"bob", "cat", "dan", "eve"} {
			var m atomic.Pointer[member]
			slowAsHost := slowed(func() time.Duration {
				if own := m.Load(); own != nil && own.Status().Hosting {
					return time.Duration(cost.Swap(0))
				}
				return 0
			})
			m.Store(y.enter(name, lockstep.Options{Games: []world.Game{slowAsHost}}))
		}
		cost.Store(int64(4 * time.Second))
		y.kill(ada)
		testkit.Equal(y, "the new host", y.nextHost().name, "bob")
		y.settle()
	})
}

func TestAHostFromAStateFolderWaitsForAMajorityOrAPerson(t *testing.T) {
	crash := func(y *party, m *member, dir string) lockstep.Options {
		time.Sleep(time.Second)
		kept := y.copyOf(dir)
		y.kill(m)
		return lockstep.Options{State: kept}
	}
	t.Run("its player returns", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			first := y.found("ada", lockstep.Options{State: y.path("state")})
			bob := y.enter("bob", lockstep.Options{})
			opts := crash(y, first, y.path("state"))
			bob.until("offered to take over", canTakeOver)
			ada := y.found("ada", opts)
			testkit.Equal(y, "paused at first", ada.Status().NoMajority, true)
			next[event.Resumed](ada.peer)
			y.settle()
		})
	})
	t.Run("nobody returns", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			first := y.found("ada", lockstep.Options{State: y.path("state")})
			bob := y.enter("bob", lockstep.Options{})
			opts := crash(y, first, y.path("state"))
			y.kill(bob)
			ada := y.found("ada", opts)
			cat, err := y.tryEnter("cat", y.Site(y.nat, y.link), ada.Invite(), lockstep.Options{})
			must(y, err)
			testkit.Equal(y, "the speed", y.speedOver(time.Minute), 0)
			must(y, cat.Resume())
			next[event.Resumed](ada.peer)
			atLeast(y.T, "the speed", y.speedOver(5*time.Second), 0.99)
		})
	})
	t.Run("the others have chosen a host", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			first, _, _, _ := y.four(lockstep.Options{State: y.path("state")})
			opts := crash(y, first, y.path("state"))
			host := y.nextHost()
			ada := y.found("ada", opts)
			y.host = host.peer
			testkit.Equal(y, "its host", next[event.HostChanged](ada.peer).Name, host.name)
			ada.say("back")
			next[event.Applied](ada.peer)
			testkit.Equal(y, "its seat and its input", fmt.Sprint(ada.Status().Player, " ", host.ask("SELECT player, data FROM said")), "1 1 back")
			y.settle()
		})
	})
	t.Run("its bots follow it there, and it needs no flag", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			addBot := func(host *member, port uint16) (*lockstep.Session, *killable) {
				socket := &killable{PacketConn: y.hostSite.Socket(port)}
				bot, err := host.JoinBot(background, 1, lockstep.Options{Conn: socket})
				must(y, err)
				y.Cleanup(func() { _ = bot.Close() })
				return bot, socket
			}
			first, _, _, _ := y.four(lockstep.Options{State: y.path("state")})
			before, socket := addBot(first, 1)
			opts := crash(y, first, y.path("state"))
			socket.dead.Store(true)
			host := y.nextHost()
			must(y, before.Close())
			ada := y.hostWith("ada", opts)
			after, _ := addBot(ada, 2)
			time.Sleep(3 * time.Second)
			status := after.Status()
			testkit.Equal(y, "the bot's host and seat", fmt.Sprint(status.Host, status.Player), fmt.Sprint(host.name, 5))
			testkit.Equal(y, "successors", len(status.Successors), 3)
		})
	})
	t.Run("only it sets the clock, and it has no player", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			opts := lockstep.Options{State: y.path("state"), Spectate: true, Control: lockstep.HostOnly}
			first, bob := y.found("server", opts), y.enter("bob", lockstep.Options{})
			opts.State = crash(y, first, y.path("state")).State
			y.kill(bob)
			cat, err := y.tryEnter("cat", y.Site(y.nat, y.link), y.found("server", opts).Invite(), lockstep.Options{})
			must(y, err)
			must(y, cat.Resume())
			testkit.Equal(y, "resumed by", next[event.Resumed](cat.peer).By, "cat")
		})
	})
	t.Run("it had ended the session", func(t *testing.T) {
		gather(t, inTheOpen, func(y *party) {
			first, _, _, _ := y.four(lockstep.Options{State: y.path("state")})
			must(y, first.End())
			y.found("ada", lockstep.Options{State: y.path("state")})
			atLeast(y.T, "the speed", y.speedOver(5*time.Second), 0.99)
		})
	})
}
