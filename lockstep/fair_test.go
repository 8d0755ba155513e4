package lockstep_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

// startSeated hosts with a seat.
func (r *rig) startSeated(game world.Game, opts lockstep.Options) *peer {
	r.Helper()
	return r.hostOn(r.net.Host(), game, opts)
}

func (r *rig) addBot(link netsim.Quality) *peer {
	var opts lockstep.Options
	bot := r.newPeer(&opts, r.net.Client(link).Conn)
	var err error
	bot.Session, err = r.host.JoinBot(background, 1, opts)
	must(r, err)
	r.Cleanup(func() { _ = bot.Close() })
	return bot
}

// usualDelay is the median of some new inputs.
func (p *peer) usualDelay() time.Duration {
	time.Sleep(time.Second)
	before := len(all[event.Applied](p))
	click([]*peer{p}, 2*time.Second)
	time.Sleep(2 * time.Second)
	return percentile(all[event.Applied](p)[before:], 50)
}

func (p *peer) waitsAbout(what string, want time.Duration) {
	p.t.Helper()
	got := p.usualDelay()
	atLeast(p.t, what, got, want)
	atMost(p.t, what, got, want+tick)
}

func TestAFairHostWaitsForTheMedianRoundTripOfTheOtherPlayers(t *testing.T) {
	play(t, func(r *rig) {
		host := r.startSeated(tally(), lockstep.Options{Fair: true})
		host.waitsAbout("alone", 0)
		r.joinWith(tally(), netsimQuality(900, 0), lockstep.Options{Spectate: true})
		host.waitsAbout("with a spectator", 0)
		near, middle, far := r.join("a", netsimQuality(40, 0)), r.join("b", netsimQuality(100, 0)), r.join("c", netsimQuality(400, 0))
		host.waitsAbout("with three players", 100*time.Millisecond)
		atMost(r.T, "what the status is off by", (host.Status().FairDelay - 100*time.Millisecond).Abs(), 2*time.Millisecond)
		atMost(r.T, "its edge on the median player", middle.usualDelay()-host.usualDelay(), tick)
		near.waitsAbout("a player, who is not delayed", 40*time.Millisecond)
		must(r, middle.Close())
		host.waitsAbout("with two", 220*time.Millisecond)
		far.link.Set(cut)
		host.waitsAbout("once the far one is silent", 40*time.Millisecond)
	})
}

func TestAHostThatIsNotFairWaitsForNothing(t *testing.T) {
	play(t, func(r *rig) {
		host := r.startSeated(tally(), lockstep.Options{})
		r.join("far", faraway)
		host.waitsAbout("its delay", 0)
	})
}

func TestAFairHostsInputsAndControlsKeepTheirOrderAndNoneIsLost(t *testing.T) {
	play(t, func(r *rig) {
		host := r.startSeated(tally(), lockstep.Options{Fair: true})
		far := r.join("far", faraway)
		time.Sleep(time.Second)
		host.say("1")
		far.link.Set(nearby) // so that later inputs are due sooner
		for i := 2; i <= 100; i++ {
			time.Sleep(10 * time.Millisecond)
			host.say(fmt.Sprint(i))
		}
		must(r, host.Step(1))
		next[event.Paused](host)
		testkit.Equal(r, "what was said before the step", host.ask("SELECT count(*), sum(data + 0 <> rowid) FROM said"), "100 0")
		r.agree(far)
	})
}

func TestAFairHostPredictsAsItsPlayersDo(t *testing.T) {
	play(t, func(r *rig) {
		host := r.startSeated(parse(rangeSource), lockstep.Options{Fair: true})
		s := host.watch(offBeat)
		time.Sleep(time.Second)
		atMost(r.T, "reach alone", host.reach(s), 0)
		r.join("far", faraway)
		time.Sleep(2*time.Second + tick/2) // so that the input is not sent right at a deadline
		atLeast(r.T, "reach", host.reach(s), 11)
		predicted, took := host.stamp(s)
		atMost(r.T, "its input shows after", took, 2*offBeat)
		testkit.Equal(r, "the tick that it is shown in", predicted, next[event.Applied](host).Tick)
	})
}

func TestAFairHostsBotsWaitTooAndEachOfTheirInputsRunsOnce(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(tallySource+"-- @bot every 7\nSELECT 'say' AS action, tick AS data FROM time;"), lockstep.Options{Fair: true})
		r.join("far", faraway)
		time.Sleep(time.Second)
		bot := r.addBot(netsimQuality(10, 10)) // whose inputs come again and again while they wait
		time.Sleep(5 * time.Second)
		r.agree(bot)
		applied := all[event.Applied](bot)
		atLeast(r.T, "its usual delay", percentile(applied, 50), 200*time.Millisecond)
		atMost(r.T, "its usual delay", percentile(applied, 50), 200*time.Millisecond+3*tick)
		want := fmt.Sprint(len(applied), " ", len(applied))
		testkit.Equal(r, "its inputs", r.host.ask("SELECT count(*), count(DISTINCT data) FROM said"), want)
	})
}

func TestTheNextHostIsFairTooAndTheLastOnesWaitingInputsRun(t *testing.T) {
	gather(t, inTheOpen, func(y *party) {
		ada, bob, _, _ := y.four(lockstep.Options{Fair: true})
		for i := range 50 {
			ada.say(fmt.Sprint(i + 1))
			if i == 10 {
				go func() { _ = ada.Handover(background, "bob") }()
			}
			time.Sleep(10 * time.Millisecond)
		}
		testkit.Equal(y, "the new host", y.nextHost(), bob)
		time.Sleep(3 * time.Second)
		testkit.Equal(y, "what was said", bob.ask("SELECT count(*), sum(data + 0 <> rowid) FROM said"), "50 0")
		atLeast(y.T, "its delay", bob.Status().FairDelay, inTheOpen.link.RoundTrip)
		y.settle()
	})
}

func TestAFairHostDelaysNoControlAndNoInputByMoreThanASecond(t *testing.T) {
	play(t, func(r *rig) {
		host := r.startSeated(tally(), lockstep.Options{Fair: true})
		r.join("far", netsimQuality(1300, 0))
		host.waitsAbout("its delay", time.Second)
		must(r, host.Pause())
		atMost(r.T, "a pause waits", host.until("paused", func(s event.Status) bool { return s.Paused }), tick)
	})
}

func TestAFairHostThatEndsLogsItsWaitingInputs(t *testing.T) {
	play(t, func(r *rig) {
		file := filepath.Join(r.dir, "fair.tick")
		host := r.startSeated(tally(), lockstep.Options{Fair: true, Record: file})
		r.join("far", faraway)
		time.Sleep(time.Second)
		host.say("last")
		must(r, host.Close())
		resumed := r.startOn(r.net.Client(nearby).Conn, tally(), lockstep.Options{Resume: file})
		must(r, resumed.Step(1))
		time.Sleep(time.Second)
		testkit.Equal(r, "what was said", resumed.ask("SELECT data FROM said"), "last")
	})
}

func TestAFairHostDropsABotThatFloodsItAndGoesOn(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{Fair: true, Paused: true})
		far := r.join("far", netsimQuality(900, 0))
		bot := r.addBot(netsimQuality(1, 0))
		time.Sleep(2 * time.Second)
		for range 40 {
			for range 500 {
				_ = bot.Send(world.Input{Kind: world.Release, Action: "k"}) // it fails once the bot is out
			}
			time.Sleep(20 * time.Millisecond)
		}
		testkit.Has(r, next[event.Left](r.host).Reason, "flooded")
		r.agree(far)
	})
}
