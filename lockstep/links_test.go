package lockstep_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

func netsimQuality(milliseconds, lossPercent int) netsim.Quality {
	return netsim.Quality{RoundTrip: time.Duration(milliseconds) * time.Millisecond, Loss: float64(lossPercent) / 100}
}

func TestALostLinkKeepsTheSeatAndLosesOrDoublesNoInput(t *testing.T) {
	for _, outage := range []time.Duration{2 * time.Second, 7 * time.Second, 40 * time.Second} {
		t.Run(outage.String(), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(tally(), lockstep.Options{MaxPlayers: 2})
				ada, bob := r.join("ada", faraway), r.join("bob", nearby)
				for i := range 60 {
					ada.say(fmt.Sprint(i))
					if i == 20 {
						ada.link.Set(cut)
						atLeast(r.T, "speed meanwhile", r.speedOver(outage), 0.99)
						_, err := r.tryJoin(world.Game{}, r.host.Invite(), nearby, lockstep.Options{})
						errorHas(r, err, "full")
						ada.link.Set(faraway)
					}
					time.Sleep(20 * time.Millisecond)
				}
				for range 60 {
					next[event.Applied](ada)
				}
				r.agree(ada, bob)
				testkit.Equal(r, "inputs", bob.ask("SELECT count(*), sum(player = 1 AND data = '' || (rowid - 1)) FROM said"), "60 60")
				testkit.Equal(r, "players", bob.ask("SELECT count(*), sum(connected) FROM player"), "2 2")
				testkit.Equal(r, "bob's late ticks", bob.Status().LateTicks, 0)
			})
		})
	}
}

func TestAChangedAddressDoesNotEndTheConnection(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{})
		ada := r.join("ada", faraway)
		for range 3 {
			time.Sleep(3 * time.Second)
			ada.link.ChangeAddress()
			ada.say("moved")
			atMost(r.T, "delay", next[event.Applied](ada).Delay, 2*time.Second)
		}
		testkit.Equal(r, "reconnects", len(all[event.Reconnected](ada)), 0)
	})
}

func TestARestartedClientGetsItsSeatByItsKey(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		opts := lockstep.Options{Name: "ada", KeyFile: filepath.Join(r.dir, "ada.key")}
		first := r.joinWith(world.Game{}, nearby, opts)
		must(r, first.Send(world.Input{Kind: world.Press, Action: "key"}))
		next[event.Applied](first)
		impostor := r.join("ada", nearby)
		second := r.joinWith(world.Game{}, nearby, opts)
		errorHas(r, first.Wait(background), "took over")
		second.say("back")
		next[event.Applied](second)
		r.agree(impostor, second)
		seats := host.ask("SELECT id, name, (SELECT count(*) FROM held), (SELECT player FROM said) FROM player")
		testkit.Equal(r, "seats", seats, "1 ada 0 1] [2 ada-2 0 1")
	})
}

func TestEveryoneAgreesOnTheTickAtWhichAKilledPlayerLeft(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "host.tick")
		host := r.start(tally(), lockstep.Options{Record: path})
		victim := r.joinWith(world.Game{}, nearby, lockstep.Options{HostTimeout: 20 * time.Second})
		survivor := r.join("bob", netsimQuality(200, 10))
		watcher := r.joinWith(world.Game{}, faraway, lockstep.Options{Spectate: true})
		victim.link.Set(cut)
		left := next[event.Left](host)
		testkit.Equal(r, "the survivor's", next[event.Left](survivor), left)
		testkit.Equal(r, "the spectator's", next[event.Left](watcher), left)
		err := victim.Wait(background)
		errorHas(r, err, "nothing heard for 20s")
		testkit.Equal(r, "is a lost host", errors.Is(err, lockstep.ErrHostLost), true)
		must(r, host.Close())

		file, err := record.Open(path, world.Limits{})
		must(r, err)
		defer file.Close()
		for offset, want := range []int{1, 0} {
			player, err := file.Seek(background, tally(), left.Tick+int64(offset))
			must(r, err)
			must(r, player.World.View(background, func(v *world.View) error {
				connected, err := world.Select[int](v, "SELECT connected FROM player WHERE id = 1")
				testkit.Equal(r, "connected in the replay", connected[0], want)
				return err
			}))
			player.Close()
		}
	})
}

func TestAHungSimulationIsShownWithinASecond(t *testing.T) {
	play(t, func(r *rig) {
		var hostHang, adaHang atomic.Int64
		hanging := func(d *atomic.Int64) world.Game {
			return slowed(func() time.Duration { return time.Duration(d.Swap(0)) })
		}
		patient := world.Limits{TickTime: time.Minute}
		host := r.start(hanging(&hostHang), lockstep.Options{Limits: patient})
		ada := r.joinWith(hanging(&adaHang), faraway, lockstep.Options{Limits: patient})
		time.Sleep(time.Second)
		adaHang.Store(int64(3 * time.Second))
		atMost(r.T, "time to show a peer", host.until("silent", func(s event.Status) bool { return s.Peers[0].Silent }), time.Second)
		host.until("heard", func(s event.Status) bool { return !s.Peers[0].Silent })
		hostHang.Store(int64(15 * time.Second))
		atMost(r.T, "time to show the host", ada.until("busy", func(s event.Status) bool { return s.HostBusy }), time.Second)
		testkit.Equal(r, "the host's own status", host.Status().HostBusy, true)
		ada.until("done", func(s event.Status) bool { return !s.HostBusy })
		testkit.Equal(r, "reconnections", len(all[event.Reconnected](ada)), 0)
		ada.link.Set(cut)
		atMost(r.T, "time to show a lost host", ada.until("silent", func(s event.Status) bool { return s.HostSilent }), time.Second)
		ada.link.Set(faraway)
		ada.until("heard", func(s event.Status) bool { return !s.HostSilent })
		r.agree(ada)
		testkit.Equal(r, "leaves", len(all[event.Left](host)), 0)
	})
}

func TestA20MBWorldJoinsOverASlowLinkAt64x(t *testing.T) {
	play(t, func(r *rig) {
		big := parse(tallySource + "-- @setup\nCREATE TABLE big AS " +
			"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200) SELECT randomblob(100000) FROM n")
		r.start(big, lockstep.Options{Speed: 64})
		ada := r.joinWith(world.Game{}, netsim.Quality{RoundTrip: 50 * time.Millisecond, BytesPerSecond: 1e6}, lockstep.Options{})
		next[event.Ready](ada)
		progress := all[event.Loading](ada)
		atLeast(r.T, "reports of progress", len(progress), 40)
		atLeast(r.T, "bytes", progress[len(progress)-1].Bytes, 20e6)
		ada.until("at speed", func(s event.Status) bool { return s.ActualSpeed > 60 })
		r.agree(ada)
		testkit.Equal(r, "second snapshots", len(all[event.Resynced](ada)), 0)
	})
}

func TestTheFinalHashAndARefusalArriveOverALossyLink(t *testing.T) {
	play(t, func(r *rig) {
		const players = 6
		host := r.start(tally(), lockstep.Options{Wait: players, MaxPlayers: players, Ticks: 300, Paused: true})
		var peers []*peer
		for range players {
			peers = append(peers, r.join("", netsimQuality(250, 20)))
			_, err := r.tryJoin(world.Game{}, host.Invite()[:strings.LastIndex(host.Invite(), "/")], netsimQuality(250, 20), lockstep.Options{})
			errorHas(r, err, "needs an invite")
		}
		must(r, host.Resume())
		must(r, host.Wait(background))
		end := next[event.Ended](host)
		testkit.Equal(r, "last tick", end.Tick, 300)
		for _, p := range peers {
			must(r, p.Wait(background))
			testkit.Equal(r, "last event", p.events[len(p.events)-1], event.Event(end))
		}
	})
}
