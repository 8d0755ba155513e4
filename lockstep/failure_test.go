package lockstep_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func TestAnInputThatFailsItsTickIsRejectedAndTheGameGoesOn(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Paused: true, Limits: world.Limits{TickSteps: 1e6}})
		ada, bob, eve := r.join("ada", nearby), r.join("bob", nearby), r.join("eve", nearby)
		for range 300 {
			eve.say("bad")
		}
		time.Sleep(time.Second) // so that the flood is looked into first
		ada.say("one")
		ada.say("bad")
		ada.say("two")
		bob.say("three")
		time.Sleep(time.Second)
		must(r, host.Step(1))
		testkit.Has(r, next[event.Rejected](ada).Message, `tally.sql:8: system "on say"`, "CHECK")
		testkit.Equal(r, "the reason", all[event.Rejected](ada)[0].Reason, "CHECK constraint failed: data IS NOT 'bad'")
		r.agree(ada, bob, eve)
		testkit.Equal(r, "said", bob.ask("SELECT group_concat(data ORDER BY data) FROM said"), "one,three,two")
		rejected := func(p *peer) int { return len(all[event.Rejected](p)) }
		testkit.Equal(r, "rejections", fmt.Sprint(rejected(ada), rejected(bob), rejected(eve)), "1 0 300")

		must(r, host.Resume())
		must(r, bob.Send(world.Input{Action: "spin"}))
		testkit.Has(r, next[event.Rejected](bob).Message, "SQL steps")
		atLeast(r.T, "speed", r.speedOver(time.Second), 0.98)
		r.agree(ada, bob, eve)
	})
}

func TestNoFaultTellsOthersInWhichFolderTheHostKeepsItsGame(t *testing.T) {
	play(t, func(r *rig) {
		game := tally()
		game.File = r.path("tally.sql")
		game.Setup += "; CREATE TRIGGER door AFTER INSERT ON player WHEN new.name = 'eve' BEGIN SELECT RAISE(ABORT, 'not you'); END"
		host := r.start(game, lockstep.Options{Paused: true})
		ada := r.join("ada", nearby)
		_, refusal := r.tryJoin(game, host.Invite(), nearby, lockstep.Options{Name: "eve"})
		testkit.ErrorHas(r, refusal, "does not let this player in: tally.sql")
		ada.say("bad")
		must(r, ada.Send(world.Input{Action: "poison"}))
		must(r, ada.Resume())
		testkit.Equal(r, "a rejection", strings.HasPrefix(next[event.Rejected](ada).Message, "tally.sql:8: "), true)
		testkit.Has(r, next[event.Error](ada).Message, "tally.sql:16")
		testkit.Equal(r, "a failure", strings.HasPrefix(r.agree(ada).Failure, "tally.sql:16: "), true)
	})
}

func TestAStoredValueThatFailsALaterTickPausesEveryone(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Paused: true})
		ada := r.join("ada", nearby)
		must(r, ada.Send(world.Input{Action: "poison"}))
		must(r, ada.Resume())
		for _, p := range []*peer{host, ada, r.join("late", faraway)} {
			testkit.Has(r, next[event.Error](p).Message, `tally.sql:16: system "fragile": tick 10: integer overflow`)
		}
		testkit.Equal(r, "tick", r.agree(ada).Tick, 9)
	})
}

func TestABurstIsRelayedAndAFloodIsRefusedToItsSenderAlone(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada, bob := r.join("ada", nearby), r.join("bob", netsimQuality(200, 5))
		for range 900 {
			ada.say(strings.Repeat("x", 100))
		}
		for range 900 {
			next[event.Applied](ada)
		}
		errorHas(r, ada.Send(world.Input{Action: "say", Data: strings.Repeat("x", world.MaxDataBytes+1)}), "65536 are allowed")
		const flood = 12000
		for range flood {
			ada.say("")
		}
		must(r, ada.Send(world.Input{Kind: world.Release, Action: "key"}))
		bob.say("unharmed")
		testkit.Has(r, next[event.Rejected](ada).Message, "too many inputs")
		for next[event.Applied](ada).Action != "key" { // the release is never dropped
		}
		next[event.Applied](bob)
		r.agree(ada, bob)
		applied, rejected := len(all[event.Applied](ada))-1, len(all[event.Rejected](ada))
		testkit.Equal(r, "fates", applied+rejected, 900+flood)
		testkit.Equal(r, "rows", bob.ask("SELECT count(*) FROM said WHERE player = 1"), fmt.Sprint(applied))
		testkit.Equal(r, "leaves and bob's rejections", len(all[event.Left](host))+len(all[event.Rejected](bob)), 0)
	})
}

func TestARunawayInputCostsOnlyItsSenderInACrowd(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{Paused: true, Limits: world.Limits{TickSteps: 1e6}})
		peers := r.crowd(20, nearby)
		for i, p := range peers {
			if i == 0 || i == 11 {
				must(r, p.Send(world.Input{Action: "spin"}))
			}
			p.say("innocent")
			time.Sleep(time.Second)
		}
		must(r, host.Step(1))
		next[event.Rejected](peers[0])
		testkit.Equal(r, "inputs that ran", host.ask("SELECT count(*) FROM said"), "20")
	})
}

func TestAFullOutboxStillTakesReleasesAndControls(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{Paused: true})
		ada := r.join("ada", nearby)
		must(r, ada.Send(world.Input{Kind: world.Press, Action: "up"}))
		for size := world.MaxDataBytes; size > 0; size /= 16 {
			for range 300 {
				must(r, ada.Send(world.Input{Action: "fill", Data: strings.Repeat("x", size)}))
			}
		}
		must(r, ada.Send(world.Input{Kind: world.Release, Action: "up"}))
		must(r, ada.Resume())
		testkit.Has(r, next[event.Rejected](ada).Message, "waiting to be applied")
		for !next[event.Applied](ada).Release {
		}
		testkit.Equal(r, "held", ada.ask("SELECT count(*) FROM held"), "0")
	})
}

func TestAPlayingHostRunsItsOwnInputAsOthersDecodeIt(t *testing.T) {
	play(t, func(r *rig) {
		game := tally()
		game.Systems = append(game.Systems, world.Go("peek", func(c *world.Ctx) (err error) {
			for _, in := range c.Inputs() {
				err = c.Exec("UPDATE dot SET n = ?", in.X)
			}
			return err
		}))
		host, err := lockstep.Host(background, game, lockstep.Options{Conn: r.net.Host()})
		must(r, err)
		defer host.Close()
		r.host = &peer{Session: host, t: r.T}
		ada := r.join("ada", nearby)
		must(r, host.Send(world.Input{Action: "x", X: 5, NoX: true}))
		time.Sleep(time.Second)
		r.agree(ada)
		testkit.Equal(r, "desyncs", len(all[event.Desync](ada)), 0)
	})
}
