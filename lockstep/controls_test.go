package lockstep_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

func TestOneInputLogGivesTheSameHashesAtAnyPace(t *testing.T) {
	const stretch, stretches = 40, 5
	random := rand.New(rand.NewPCG(1, 1))
	paces := map[string]func(p *peer){
		"1x":  func(p *peer) { must(p.t, p.Step(stretch)) },
		"64x": func(p *peer) { must(p.t, errors.Join(p.SetSpeed(64), p.Step(stretch))) },
		"stepped": func(p *peer) {
			for range stretch {
				must(p.t, p.Step(1))
				time.Sleep(50 * time.Millisecond)
			}
		},
		"random pauses": func(p *peer) {
			for end := p.Status().Tick + stretch; p.Status().Tick < end; time.Sleep(time.Second) {
				must(p.t, errors.Join(p.SetSpeed(0.1+random.Float64()*4), p.Step(end-p.Status().Tick)))
				time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
				must(p.t, p.Pause())
			}
		},
	}
	dir := t.TempDir()
	t.Run("play", func(t *testing.T) {
		for name, pace := range paces {
			t.Run(name, func(t *testing.T) {
				play(t, func(r *rig) {
					r.start(tally(), lockstep.Options{Paused: true, Seed: 5})
					ada := r.joinWith(world.Game{}, nearby, lockstep.Options{Record: filepath.Join(dir, name)})
					for i := range int64(stretches) {
						ada.say(fmt.Sprint(i))
						pace(ada)
						ada.until("at the stretch's end", func(s event.Status) bool { return s.Tick == (i+1)*stretch })
					}
				})
			})
		}
	})
	var first map[int64]uint64
	for name := range paces {
		file, err := record.Open(filepath.Join(dir, name), world.Limits{})
		must(t, err)
		hashes, err := file.Hashes()
		file.Close()
		must(t, err)
		if first == nil {
			first = hashes
		}
		if len(hashes) != stretch*stretches+1 || !reflect.DeepEqual(hashes, first) {
			t.Errorf("%s: its %d hashes differ", name, len(hashes))
		}
	}
}

func TestWhilePausedAClientCanStepSetSpeedSendAndResume(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada, bob := r.join("ada", faraway), r.join("bob", nearby)
		everyone := func(check func(*peer)) {
			for _, p := range []*peer{host, ada, bob} {
				check(p)
			}
		}
		must(r, ada.Pause())
		paused := next[event.Paused](bob)
		testkit.Equal(r, "by", paused.By, "ada")
		testkit.Equal(r, "ada's pause", next[event.Paused](ada), paused)
		testkit.Equal(r, "the host's pause", next[event.Paused](host), paused)

		ada.say("hello")
		must(r, errors.Join(ada.SetSpeed(4), ada.Step(3)))
		everyone(func(p *peer) {
			testkit.Equal(r, "speed", next[event.Speed](p), event.Speed{Tick: paused.Tick, By: "ada", Speed: 4})
			testkit.Equal(r, "end of the step", next[event.Paused](p).Tick, paused.Tick+3)
		})
		testkit.Equal(r, "tick of the input", next[event.Applied](ada).Tick, paused.Tick+1)
		must(r, bob.Resume())
		everyone(func(p *peer) {
			testkit.Equal(r, "resumed", next[event.Resumed](p), event.Resumed{Tick: paused.Tick + 3, By: "bob"})
		})
		atLeast(r.T, "speed", r.speedOver(2*time.Second), 3.9)
		r.agree(ada, bob)
	})
}

func TestAPauseSurvivesJoinsAndLeavesAndSomeoneElseCanLiftIt(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		must(r, ada.Pause())
		paused := next[event.Paused](host)
		bob := r.join("bob", nearby)
		must(r, ada.Close())
		testkit.Equal(r, "own join", next[event.Joined](bob), event.Joined{Tick: paused.Tick, Player: 2, Name: "bob"})
		testkit.Equal(r, "left", next[event.Left](bob), event.Left{Tick: paused.Tick, Player: 1, Name: "ada", Reason: "quit"})
		testkit.Equal(r, "speed", r.speedOver(time.Second), 0)
		must(r, bob.Resume())
		next[event.Resumed](host)
		time.Sleep(time.Second)
		testkit.Equal(r, "players", bob.ask("SELECT name, connected FROM player"), "ada 0] [bob 1")
	})
}

func TestUnderSlowestAPauseEndsWhenAllWhoPausedHaveLeft(t *testing.T) {
	for _, startsPaused := range []bool{false, true} {
		t.Run(fmt.Sprint("starts paused: ", startsPaused), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(tally(), lockstep.Options{Control: lockstep.Slowest, Paused: startsPaused})
				ada, bob := r.join("ada", nearby), r.join("bob", nearby)
				must(r, errors.Join(ada.Pause(), bob.Pause(), ada.Close()))
				time.Sleep(time.Second)
				testkit.Equal(r, "speed while bob wants a pause", r.speedOver(time.Second), 0)
				must(r, bob.Close())
				testkit.Equal(r, "runs", r.speedOver(time.Second) > 0.9, !startsPaused)
			})
		})
	}
}

func TestControlPolicies(t *testing.T) {
	t.Run("host", func(t *testing.T) {
		play(t, func(r *rig) {
			r.start(tally(), lockstep.Options{Control: lockstep.HostOnly})
			ada := r.join("ada", nearby)
			must(r, ada.Pause())
			ada.say("still counts")
			testkit.Has(r, next[event.Error](ada).Message, "only the host")
			next[event.Applied](ada)
			atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)
			r.agree(ada)
		})
	})
	t.Run("slowest", func(t *testing.T) {
		play(t, func(r *rig) {
			host := r.start(tally(), lockstep.Options{Control: lockstep.Slowest})
			ada, bob := r.join("ada", nearby), r.join("bob", nearby)
			watcher := r.joinWith(world.Game{}, nearby, lockstep.Options{Spectate: true})
			errorHas(r, watcher.Pause(), "spectator")
			errorHas(r, watcher.Send(world.Input{Action: "say"}), "seat")
			must(r, ada.SetSpeed(2))
			testkit.Equal(r, "speed", next[event.Speed](host).Speed, 2)
			must(r, errors.Join(bob.SetSpeed(8), ada.Pause()))
			testkit.Equal(r, "speed", next[event.Speed](host).Speed, 2)
			next[event.Paused](bob)
			must(r, errors.Join(bob.Resume(), bob.Step(1)))
			testkit.Has(r, next[event.Error](bob).Message+next[event.Error](bob).Message, "ada still wants a pause")
			must(r, errors.Join(ada.Resume(), ada.Close()))
			next[event.Resumed](host)
			testkit.Equal(r, "speed without ada", next[event.Speed](host).Speed, 8)
		})
	})
}

func TestAHundredTapsAreAHundredInputs(t *testing.T) {
	for name, opts := range map[string]lockstep.Options{"0.1x": {Speed: 0.1}, "64x": {Speed: 64}, "paused": {Paused: true}} {
		t.Run(name, func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(tally(), opts)
				ada := r.join("ada", netsimQuality(60, 10))
				for i := range 100 {
					must(r, ada.Send(world.Input{Kind: world.Press, Action: "say", Data: fmt.Sprint(i)}))
					must(r, ada.Send(world.Input{Kind: world.Release, Action: "say"}))
					time.Sleep(7 * time.Millisecond)
				}
				must(r, ada.Resume())
				for range 200 {
					next[event.Applied](ada)
				}
				got := ada.ask("SELECT count(*), sum(data = '' || (rowid - 1)), (SELECT count(*) FROM held) FROM said")
				testkit.Equal(r, "inputs in order", got, "100 100 0")
			})
		})
	}
}

func TestFastForwardFollowsTheSlowestPlayer(t *testing.T) {
	play(t, func(r *rig) {
		const cost = 2 * time.Millisecond
		host := r.start(costing(0), lockstep.Options{})
		ada := r.join("ada", nearby)
		slow := r.joinWith(costing(cost), faraway, lockstep.Options{Name: "slow"})
		time.Sleep(time.Second)
		must(r, ada.SetSpeed(64))
		var furthest int64
		for range 600 {
			time.Sleep(100 * time.Millisecond)
			furthest = max(furthest, host.Status().Tick-slow.Status().Tick)
		}
		atMost(r.T, "ticks behind", furthest, int64((faraway.RoundTrip+200*time.Millisecond)/cost))
		status := ada.Status()
		testkit.Equal(r, "limited by", status.LimitedBy, "slow")
		atLeast(r.T, "actual speed", status.ActualSpeed, 0.9*float64(tick/cost))
		atMost(r.T, "actual speed", status.ActualSpeed, 1.2*float64(tick/cost))
		testkit.Equal(r, "round trip", status.Peers[1].RoundTrip.Round(20*time.Millisecond), faraway.RoundTrip)

		must(r, slow.Pause())
		took := slow.until("paused", func(s event.Status) bool { return s.Paused })
		atMost(r.T, "time for a pause to land", took, faraway.RoundTrip+250*time.Millisecond)
		must(r, errors.Join(host.SetSpeed(1), host.Resume()))
		atMost(r.T, "speed after the overload", r.speedOver(time.Second), 1.02)
		r.agree(ada, slow)
	})
}

func TestAnOverloadedHostStaysResponsiveAndBringsNoBurst(t *testing.T) {
	play(t, func(r *rig) {
		r.start(costing(5*time.Millisecond), lockstep.Options{Speed: 64})
		ada := r.joinWith(costing(5*time.Millisecond), faraway, lockstep.Options{})
		time.Sleep(time.Minute)
		must(r, ada.Pause())
		took := ada.until("paused", func(s event.Status) bool { return s.Paused })
		atMost(r.T, "time for a pause to land", took, faraway.RoundTrip+250*time.Millisecond)
		must(r, r.host.Resume())
		time.Sleep(3 * time.Second)
		must(r, r.host.SetSpeed(1))
		atMost(r.T, "speed after the overload", r.speedOver(time.Second), 1.04)
	})
}

func TestNobodyDragsASessionBelow1xAndSpectatorsNeverSlowIt(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(costing(0), lockstep.Options{Speed: 8})
		watcher := r.joinWith(costing(10*time.Millisecond), nearby, lockstep.Options{Spectate: true})
		atLeast(r.T, "speed with a slow spectator", r.speedOver(10*time.Second), 7.99)
		errorHas(r, watcher.Wait(background), "after 3 catch-ups")
		testkit.Equal(r, "catch-ups", len(all[event.Resynced](watcher)), 3)

		crawler := r.joinWith(costing(3*tick), nearby, lockstep.Options{Name: "crawler"})
		atLeast(r.T, "speed with a crawling player", r.speedOver(4*time.Second), 0.99)
		testkit.Has(r, next[event.Left](host).Reason, "too slow")
		testkit.Equal(r, "is refused", errors.Is(crawler.Wait(background), lockstep.ErrRefused), true)
	})
}

func TestAClockJumpOfAnHourSkipsNoTickAndFreezesNothing(t *testing.T) {
	play(t, func(r *rig) {
		var stall atomic.Int64
		stalling := slowed(func() time.Duration { return time.Duration(stall.Swap(0)) })
		host := r.start(stalling, lockstep.Options{Limits: world.Limits{TickTime: 2 * time.Hour}})
		time.Sleep(time.Second)
		stall.Store(int64(time.Hour))
		time.Sleep(time.Hour + time.Second)
		atMost(r.T, "ticks after two seconds of play", host.Status().Tick, 120+64)
		atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)
	})
}

func TestAPauseAndALobbyOutlastThreeIdleTimeouts(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Wait: 2})
		ada := r.join("ada", nearby)
		time.Sleep(100 * time.Second)
		testkit.Equal(r, "lobby", fmt.Sprint(ada.Status().Tick, ada.Status().Awaited), "0 2")
		bob := r.join("bob", nearby)
		testkit.Equal(r, "first tick of the last to come", next[event.Ready](bob).Tick, 0)
		time.Sleep(time.Second)
		r.agree(ada, bob)
		time.Sleep(100 * time.Second)
		must(r, ada.Step(1))
		next[event.Paused](bob)
		next[event.Paused](bob)
		testkit.Equal(r, "leaves and reconnects", len(all[event.Left](host))+len(all[event.Reconnected](ada)), 0)
	})
}

func TestSoloPlayUsesTheSameAPIAndFramesInterpolate(t *testing.T) {
	play(t, func(r *rig) {
		s, err := lockstep.Host(background, tally(), lockstep.Options{Paused: true, Speed: 0.1})
		must(r, err)
		defer s.Close()
		var f lockstep.Frame
		showTick := func(tick int64) {
			for s.Frame(&f); f.Tick != tick || len(f.Shapes) == 0; s.Frame(&f) {
				time.Sleep(time.Millisecond)
			}
		}
		showTick(0)
		must(r, s.Step(1))
		showTick(1)
		s.Point(1, 2)
		s.Point(3, 4)
		time.Sleep(time.Second)
		s.Frame(&f)
		must(r, s.Step(1))
		showTick(2)
		time.Sleep(5 * tick)
		s.Frame(&f)
		testkit.Equal(r, "a kept id and a new one, halfway", fmt.Sprintf("%.1f %.0f %.0f", f.Alpha, f.Shapes[0].X, f.Shapes[1].X), "0.5 15 20")
		testkit.Equal(r, "pointer", (&peer{Session: s, t: r.T}).ask("SELECT * FROM pointer"), "1 3 4")
		must(r, s.Close())
		testkit.Equal(r, "after the end", s.Pause(), lockstep.ErrEnded)
	})
}
