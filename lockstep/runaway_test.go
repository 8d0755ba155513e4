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
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// dawdling is tally with a system that takes virtual time: as many seconds as the x of each "dawdle", until a limit stops it.
func dawdling() world.Game {
	game := tally()
	game.Systems = append(game.Systems, world.Go("dawdle", func(c *world.Ctx) (err error) {
		for _, in := range c.Inputs() {
			for start := time.Now(); in.Action == "dawdle" && err == nil && time.Since(start).Seconds() < in.X; {
				time.Sleep(10 * time.Millisecond)
				err = c.Exec("SELECT 1")
			}
			if in.Data == "fails late" {
				time.Sleep(50 * time.Millisecond)
				return errors.New("too late")
			}
		}
		return err
	}))
	return game
}

func (p *peer) dawdle(seconds float64) error {
	return p.Send(world.Input{Action: "dawdle", X: seconds})
}

const forever = 1e6

func playAs(t *testing.T, name string, test func(*rig)) {
	t.Run(name, func(t *testing.T) { play(t, test) })
}

func TestARunawayEverySecondLeavesTheOthersMostOfTheirTicks(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(dawdling(), lockstep.Options{})
		ada, eve := r.join("ada", nearby), r.join("eve", nearby)
		before := ada.Status().Tick
		for range 60 {
			_ = eve.dawdle(forever) // until she is dropped
			ada.say("innocent")
			time.Sleep(time.Second)
		}
		atLeast(r.T, "share of ticks", float64(ada.Status().Tick-before)/3600, 0.7)
		errorHas(r, eve.Wait(background), "dropped after 3 inputs that ran away", "still running after 5s")
		testkit.Has(r, fmt.Sprint(all[event.Rejected](eve)), "held back for 2s", "held back for 8s")
		testkit.Equal(r, "ada's reconnections and rejections", len(all[event.Reconnected](ada))+len(all[event.Rejected](ada)), 0)
		testkit.Equal(r, "ada's inputs", len(all[event.Applied](ada)), 60)
		testkit.Equal(r, "leaves", len(all[event.Left](host)), 1)
		r.agree(ada)
	})
}

func TestAHeldBackPlayerCanLetGoAndPlaysOnAfterwards(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{Limits: world.Limits{TickSteps: 1e5}})
		eve := r.join("eve", nearby)
		must(r, eve.Send(world.Input{Kind: world.Press, Action: "up"}))
		next[event.Applied](eve)
		for _, pause := range []time.Duration{2 * time.Second, 8 * time.Second} {
			must(r, eve.Send(world.Input{Action: "spin"}))
			testkit.Has(r, next[event.Rejected](eve).Message, "SQL steps")
			eve.say("too soon")
			testkit.Has(r, next[event.Rejected](eve).Message, "held back")
			must(r, eve.Send(world.Input{Kind: world.Release, Action: "up"}))
			testkit.Equal(r, "a release", next[event.Applied](eve).Release, true)
			time.Sleep(pause)
			eve.say("again")
			next[event.Applied](eve)
		}
	})
}

func TestAFullWorldIsNobodysFault(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Limits: world.Limits{WorldBytes: 128 << 10}})
		ada := r.join("ada", nearby)
		for range 6 {
			ada.say(strings.Repeat("x", world.MaxDataBytes))
			testkit.Has(r, next[event.Rejected](ada).Message, "would grow past")
		}
		ada.say("small")
		next[event.Applied](ada)
		testkit.Equal(r, "notices", len(all[event.Notice](host)), 0)
	})
}

func TestHeavyInputsThatDoNotFitInOneTickRunInTwo(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(dawdling(), lockstep.Options{Paused: true, Record: filepath.Join(r.dir, "host")})
		ada, bob, eve := r.join("ada", nearby), r.join("bob", nearby), r.join("eve", nearby)
		for _, sender := range []*peer{eve, ada, bob} {
			must(r, sender.dawdle(map[*peer]float64{eve: forever, ada: 3, bob: 3}[sender]))
			sender.say("after")
			time.Sleep(time.Second)
		}
		must(r, host.Resume())
		for i, sender := range []*peer{ada, bob} {
			heavy, after := next[event.Applied](sender), next[event.Applied](sender)
			testkit.Equal(r, "the heavy input's tick", heavy.Tick, int64(i+1))
			testkit.Equal(r, "the order", heavy.Action+" "+after.Action, "dawdle say")
		}
		testkit.Has(r, next[event.Rejected](eve).Message, "still running")
		r.agree(ada, bob, eve)
		must(r, host.Close())
		check.Replay(r.T, dawdling(), filepath.Join(r.dir, "host"))
	})
}

// Twenty seconds of work in all, where a tick may take five.
func TestABurstOfLegalInputsIsSpreadOverTicksAndCostsLittleMoreThanItsWork(t *testing.T) {
	for count, seconds := range map[int]float64{2000: 0.01, 10: 2} {
		playAs(t, fmt.Sprint(count), func(r *rig) {
			host := r.start(dawdling(), lockstep.Options{Paused: true})
			ada, eve := r.join("ada", nearby), r.join("eve", nearby)
			for range count {
				must(r, eve.dawdle(seconds))
			}
			time.Sleep(2 * time.Second)
			must(r, host.Resume())
			time.Sleep(35 * time.Second)
			testkit.Equal(r, "eve's inputs that ran", len(all[event.Applied](eve)), count)
			testkit.Equal(r, "notices", len(all[event.Notice](host))+len(all[event.Notice](ada)), 0)
			r.agree(ada, eve)
		})
	}
}

func TestAFailingInputIsNotChargedForAnothersSlowOne(t *testing.T) {
	for _, c := range []struct {
		failing       string
		othersSeconds float64
	}{{"bad", forever}, {"bad", 3}, {"fails late", 3}} {
		playAs(t, fmt.Sprint(c), func(r *rig) {
			host := r.start(dawdling(), lockstep.Options{Paused: true})
			ada, bob := r.join("ada", nearby), r.join("bob", nearby)
			ada.say(c.failing)
			time.Sleep(time.Second)
			must(r, bob.dawdle(c.othersSeconds))
			time.Sleep(time.Second)
			must(r, host.Resume())
			next[event.Rejected](ada)
			ada.say("good")
			atMost(r.T, "ada's delay, in which she runs bob's input too", next[event.Applied](ada).Delay, 3500*time.Millisecond)
		})
	}
}

func TestAnInputThatIsSlowToFailIsChargedToItsSender(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(dawdling(), lockstep.Options{})
		eve := r.join("eve", nearby)
		for range 60 {
			must(r, eve.Send(world.Input{Action: "dawdle", X: 1, Data: "fails late"}))
			time.Sleep(time.Second)
		}
		atLeast(r.T, "share of ticks", float64(host.Status().Tick)/3600, 0.7)
		testkit.Equal(r, "notices", fmt.Sprint(all[event.Notice](host)), "[{the inputs of eve are being postponed, since so many of them fail}]")
	})
}

func TestAPlayerWhoseJoinRunsAwayIsHeldBackToo(t *testing.T) {
	play(t, func(r *rig) {
		const greet = "WITH RECURSIVE n(i) AS (SELECT 1 FROM player WHERE name = 'eve' UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
		game := tally()
		game.Systems = append(game.Systems, world.SQL("greet", greet))
		host := r.start(game, lockstep.Options{Limits: world.Limits{TickSteps: 1e5}})
		for _, reason := range []string{"SQL steps", "held back for 2s", "SQL steps", "held back for 8s"} {
			eve, err := r.tryJoin(game, host.Invite(), nearby, r.keyed("eve"))
			if err == nil {
				err = eve.Wait(background)
			}
			errorHas(r, err, reason)
			time.Sleep(1200 * time.Millisecond)
		}
	})
}

func TestAFloodOfInputsThatFailInALaterSystemSlowsOnlyItsSender(t *testing.T) {
	play(t, func(r *rig) {
		r.start(dawdling(), lockstep.Options{})
		ada, eve := r.join("ada", nearby), r.join("eve", nearby)
		const flood = 60
		for range flood {
			eve.say("fails late")
		}
		eve.say("good")
		time.Sleep(5 * time.Second)
		ada.say("innocent")
		atMost(r.T, "ada's delay", next[event.Applied](ada).Delay, time.Second)
		testkit.Equal(r, "eve's good input still waits", len(all[event.Applied](eve)), 0)
		atLeast(r.T, "speed", r.speedOver(5*time.Second), 0.8)
		next[event.Applied](eve)
		testkit.Equal(r, "rejections with their own error", strings.Count(fmt.Sprint(all[event.Rejected](eve)), "too late}"), flood)
		r.agree(ada, eve)
	})
}

func TestAKickOrAQuitDoesNotWaitForARunaway(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(dawdling(), lockstep.Options{Limits: world.Limits{TickTime: time.Minute}})
		ada, eve := r.join("ada", nearby), r.join("eve", nearby)
		must(r, eve.dawdle(forever))
		time.Sleep(2 * time.Second)
		start := time.Now()
		must(r, host.Kick(background, "eve"))
		atMost(r.T, "time to kick", time.Since(start), 500*time.Millisecond)
		atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)

		must(r, ada.dawdle(forever))
		time.Sleep(2 * time.Second)
		start = time.Now()
		must(r, errors.Join(host.Close(), ada.Wait(background)))
		atMost(r.T, "time to end", time.Since(start), time.Second)
	})
}

func TestAHostThatHangsForGoodIsGivenUp(t *testing.T) {
	play(t, func(r *rig) {
		var hang atomic.Int64
		r.start(slowed(func() time.Duration { return time.Duration(hang.Swap(0)) }), lockstep.Options{})
		ada := r.joinWith(costing(0), nearby, lockstep.Options{})
		hang.Store(int64(3 * time.Minute))
		testkit.Equal(r, "the host is lost", errors.Is(ada.Wait(background), lockstep.ErrHostLost), true)
	})
}
