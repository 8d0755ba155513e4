package lockstep_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/proto"
)

func TestAHandoverLosesNothingAndStandsStillForThreeRoundTrips(t *testing.T) {
	for _, roundTrip := range []time.Duration{40 * time.Millisecond, 150 * time.Millisecond, 400 * time.Millisecond} {
		t.Run(fmt.Sprint(roundTrip), func(t *testing.T) {
			gather(t, venue{link: netsim.Quality{RoundTrip: roundTrip / 2}}, func(y *party) {
				host, _, _, _ := y.four(lockstep.Options{})
				watcher := y.enter("watcher", lockstep.Options{Spectate: true})
				time.Sleep(2 * time.Second)
				var checks []func() []time.Duration
				standstills := map[string]func() time.Duration{}
				for _, m := range y.members {
					standstills[m.name] = m.timeStandstill()
					if m != watcher {
						checks = append(checks, y.chatter(m.peer))
					}
				}
				for _, heir := range []string{"cat", "ada"} { // who has no key file, and gets its seat back all the same
					must(y, host.Handover(background, heir))
					testkit.Equal(y, "the old host's invite", host.Invite(), "")
					host = y.nextHost()
					testkit.Equal(y, "the new host", host.name, heir)
					time.Sleep(time.Second)
				}
				for _, m := range y.members {
					atMost(y.T, m.name+"'s longest standstill", standstills[m.name](), 3*roundTrip+200*time.Millisecond)
					testkit.Equal(y, "snapshots", len(all[event.Resynced](m.peer)), 0)
					testkit.Equal(y, "pauses", len(all[event.Paused](m.peer)), 0)
					testkit.Equal(y, "those who left", len(all[event.Left](m.peer)), 0)
				}
				for _, eachOnce := range checks {
					eachOnce()
				}
				y.settle()
			})
		})
	}
}

func TestAHostThatQuitsHandsOverDownToTheLastPlayer(t *testing.T) {
	gather(t, venue{nat: netsim.Symmetric, link: homeLink, relayed: true}, func(y *party) {
		host := y.found("server", lockstep.Options{Spectate: true})
		y.enter("bob", lockstep.Options{})
		y.enter("cat", lockstep.Options{})
		watcher := y.enter("watcher", lockstep.Options{Spectate: true})
		for range 2 {
			must(y, host.Close())
			y.forget(host)
			host = y.nextHost()
			atLeast(y.T, "the speed", y.speedOver(5*time.Second), 0.99)
		}
		must(y, errors.Join(host.Close(), watcher.Wait(background)))
		testkit.Equal(y, "snapshots", len(all[event.Resynced](watcher.peer)), 0)
	})
}

func TestAHandoverGoesAheadOfACrowdThatIsStillEnrolling(t *testing.T) {
	gather(t, venue{link: netsimQuality(150, 0)}, func(y *party) {
		ada := y.found("ada", lockstep.Options{Paused: true})
		var joins sync.WaitGroup
		crowd := make([]*peer, 2*proto.MaxSuccessors+4)
		for i := range crowd {
			socket := y.Site(y.nat, y.link).Socket(1)
			joins.Go(func() { crowd[i], _ = y.tryJoinOn(socket, y.game, ada.Invite(), lockstep.Options{}) })
		}
		joins.Wait()
		must(y, ada.Handover(background, ""))
		for _, p := range crowd {
			testkit.Equal(y, "its host", next[event.HostChanged](p).Name, ada.Status().Host)
		}
		for _, p := range crowd {
			_ = p.End() // which only the host can
		}
	})
}

func TestEndIsForEveryoneAndOnlyTheHosts(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, _, _ := y.four(lockstep.Options{})
		errorHas(y, bob.End(), "only the host")
		must(y, ada.End())
		for _, m := range y.members {
			must(y, m.Wait(background))
			testkit.Equal(y, "changes of host", len(all[event.HostChanged](m.peer)), 0)
		}
	})
}

func TestTheOldHostGoesOnIfTheChosenPlayerCannotTakeOver(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{})
		y.enter("watcher", lockstep.Options{Spectate: true})
		eachOnce, standstill := y.chatter(dan.peer), dan.timeStandstill()
		errorHas(y, ada.Handover(background, "zoe"), `nobody here is named "zoe"`)
		errorHas(y, ada.Handover(background, "ada"), "is the host already")
		errorHas(y, ada.Handover(background, "watcher"), "only a player can")
		errorHas(y, bob.Handover(background, "cat"), "only the host")
		bob.part(true, dan)
		errorHas(y, ada.Handover(background, "bob"), "only 3 of the 4 voters can reach bob")
		y.kill(bob)
		errorHas(y, ada.Handover(background, "bob"), "bob does not answer")
		atMost(y.T, "the longest standstill", standstill(), 3*tick)

		y.enter("eve", lockstep.Options{})
		failed := make(chan error)
		go func() { failed <- ada.Handover(background, "cat") }()
		for ada.Status().Hosting {
			time.Sleep(time.Millisecond)
		}
		y.kill(cat)
		errorHas(y, <-failed, "cat could not take over, so this peer goes on")
		eachOnce()
		y.settle()
		testkit.Equal(y, "changes of host", len(all[event.HostChanged](dan.peer)), 0)
		y.enter("fay", lockstep.Options{})
	})
}

func TestTheOldHostsInviteAndBotsLeadToTheNewHost(t *testing.T) {
	gather(t, venue{nat: netsim.Home, link: homeLink, relayed: true}, func(y *party) {
		ada := y.found("ada", lockstep.Options{})
		invite := ada.Invite()
		bot, err := ada.JoinBot(background, 1, lockstep.Options{Conn: y.hostSite.Socket(7778)})
		must(y, err)
		defer bot.Close()
		errorHas(y, ada.Handover(background, "bot1"), "only a player can")
		y.enter("bob", lockstep.Options{})
		must(y, ada.Handover(background, ""))
		testkit.Equal(y, "the new host", y.nextHost().name, "bob")

		_, err = y.tryEnter("cat", y.Site(y.nat, y.link), invite, lockstep.Options{})
		must(y, err)
		time.Sleep(15 * time.Second)
		y.settle()
		status := bot.Status()
		testkit.Equal(y, "the bot", fmt.Sprint(status.Player, status.Host, status.Hash), fmt.Sprint(2, "bob", ada.Status().Hash))
	})
}

func TestWithoutSuccessionNoHostChanges(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		testkit.Equal(r, "the host's name", ada.Status().Host, "host")
		errorHas(r, host.Handover(background, "ada"), "--succession")
		errorHas(r, ada.Takeover(background), "--succession")
		_, err := lockstep.Host(background, tally(), lockstep.Options{Succession: true})
		errorHas(r, err, "a host that listens")
	})
}

func TestOnlyThePresentHostIsToldThatTheRelayHasFailed(t *testing.T) {
	gather(t, venue{nat: netsim.Home, link: homeLink, relayed: true}, func(y *party) {
		ada, bob := y.found("ada", lockstep.Options{}), y.enter("bob", lockstep.Options{})
		must(y, ada.Handover(background, "bob"))
		ada.untilRoute(event.Direct)
		y.stopRelay()
		testkit.Has(y, next[event.Error](bob.peer).Message, "the host serves directly")
		time.Sleep(10 * time.Second)
		testkit.Equal(y, "the errors of the former host", fmt.Sprint(all[event.Error](ada.peer)), "[]")
	})
}

func TestTheOldHostFollowsAnHeirThatIsKilledAtOnceIfNobodyElseIsInStep(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, cat, dan := y.four(lockstep.Options{Paused: true})
		for _, m := range []*member{cat, dan} {
			must(y, m.Corrupt(background, "UPDATE dot SET n = 1"))
		}
		must(y, ada.Handover(background, "bob"))
		y.kill(bob)
		ada.until("the host again", func(s event.Status) bool { return s.Hosting })
	})
}

func TestAnOldInviteLeadsToWhoeverFollowsAnHeirThatIsKilled(t *testing.T) {
	gather(t, venue{nat: netsim.Symmetric, link: homeLink, relayed: true}, func(y *party) {
		ada, bob, cat, _ := y.four(lockstep.Options{})
		invite := ada.Invite()
		must(y, ada.Handover(background, "bob"))
		y.kill(bob)
		eve, err := y.tryEnter("eve", y.Site(y.nat, y.link), invite, lockstep.Options{})
		must(y, err)
		testkit.Equal(y, "her host", eve.Status().Host, cat.Status().Host)
	})
}

func TestAJoinerOfASessionThatHasNoHostIsToldSoAndNotToCheckTheRelay(t *testing.T) {
	gather(t, venue{nat: netsim.Symmetric, link: homeLink, relayed: true}, func(y *party) {
		ada, bob := y.found("ada", lockstep.Options{}), y.enter("bob", lockstep.Options{})
		y.settle()
		invite := ada.Invite()
		must(y, ada.Handover(background, "bob"))
		time.Sleep(time.Second)
		y.kill(bob)
		_, err := y.tryEnter("eve", y.Site(y.nat, y.link), invite, lockstep.Options{})
		testkit.ErrorHas(y, err, "a player answered, but no host did")
		testkit.Equal(y, "it speaks of the relay", strings.Contains(err.Error(), "relay"), false)
	})
}
