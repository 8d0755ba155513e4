package simulator_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

func TestMain(m *testing.M) {
	testkit.ShortenTo("seeds", "8")
	testkit.Main(m)
}

const quickSeeds = 24

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", quickSeeds, "how many seeds to run")
)

func TestTroubleEndsInOneLogOneHashAndEachInputOnce(t *testing.T) {
	var total tally
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSimulation(t, seed, hzFor(seed))
			s.tally = total
			for range 150 {
				s.trouble()
				s.runFor(between(s.random, 0, 400*time.Millisecond))
			}
			survivors := s.heal()
			s.demandAgreement(survivors)
			s.demandCauseOfEachEnd()
			ran := s.demandEachInputOnce()
			s.demandTrueFates(survivors, ran)
			s.demandHolds(survivors, ran)
			total = s.tally
		})
	}
	t.Logf("%+v", total)
	rarest := min(total.inputs, total.rejections, total.holds, total.desyncs, total.resumes, total.survivors)
	rarest = min(rarest, total.runaways, total.postponements, total.moves, total.reloads, total.upgrades)
	if *seeds >= quickSeeds && rarest == 0 {
		t.Error("some kind of trouble never happened")
	}
}

func TestPeersWhoseClocksDriftByOnePercentStayInStep(t *testing.T) {
	for _, drift := range []float64{0.01, -0.01} {
		s := newSimulation(t, 1, 60)
		client := s.launch(0)
		client.drift = drift
		for range 120 {
			s.runFor(1003 * time.Millisecond)
			client.tap("")
		}
		s.runFor(time.Second)
		status, worst := client.node.Status(client.clock()), slices.Max(client.sent.delays)
		behind := s.host.node.Replica().State.Tick - status.Tick
		if behind > 5 || status.LateTicks > 0 || worst > 2*client.weather.delay+4*time.Second/60 {
			t.Errorf("drift %v: %d ticks behind, %d late, delay up to %v", drift, behind, status.LateTicks, worst)
		}
	}
}

func TestDatagramsThatVanishWithNoWordOfLossAreMadeUpWhileTicksGoOn(t *testing.T) {
	s := newSimulation(t, 1, 20)
	ada := s.launch(0)
	s.runFor(2 * time.Second)
	ada.weather.partitioned = true
	s.runFor(200 * time.Millisecond)
	ada.weather.partitioned = false
	s.runFor(time.Second)
	testkit.Equal(t, "losses that the host heard of", ada.opened[0].other.lost, 0)
	behind := s.host.node.Replica().State.Tick - ada.node.Replica().State.Tick
	testkit.Equal(t, fmt.Sprint("she keeps up, at ", behind, " ticks behind"), behind <= 4, true)
}

func TestAPlayerWhoReturnsToAKeptSeatNeverLeftAndHasNoKeyStuck(t *testing.T) {
	s := newSimulation(t, 3, 60)
	ada := s.launch(0)
	s.runFor(time.Second)
	ada.press("")
	s.runFor(time.Second)
	before := len(s.log())
	ada.release()
	s.runFor(time.Second)
	s.host.dead = true
	s.hostConfig.KeepSeats = true
	s.resumeHost(len(s.log()) - before)
	s.runFor(20 * time.Second)
	testkit.Equal(t, "keys that are down", len(s.ask("SELECT action FROM held")), 0)
	joins := slices.DeleteFunc(slices.Clone(s.log()), func(encoded []byte) bool {
		join, isJoin := s.decode(encoded).(*proto.Join)
		return !isJoin || join.Key != ada.key()
	})
	testkit.Equal(t, "her joins, and is she there", fmt.Sprint(len(joins), s.logged.Seat(ada.node.Player()).Connected), "1 true")
}

func TestAPlayerWhoseHostDiedInTheGreetingIsBackBeforeItsSeatIsGivenUp(t *testing.T) {
	s := newSimulation(t, 3, 60)
	ada := s.launch(0)
	s.runFor(time.Second)
	s.host.dead = true
	s.hostConfig.KeepSeats = true
	s.resumeHost(0)
	for links := len(ada.opened); len(ada.opened) == links; {
		s.runFor(time.Millisecond)
	}
	s.host.dead = true
	s.resumeHost(0)
	s.runFor(8 * time.Second)
	testkit.Equal(t, "her phase", ada.node.Status(ada.clock()).Phase, event.Playing)
}

func TestEachPlayerHasAShareOfTheInputsThatWait(t *testing.T) {
	s := newSimulation(t, 2, 60)
	s.host.control(proto.Command{Control: proto.Pause})
	hogs, ada := []*peer{s.launch(0), s.launch(1), s.launch(2)}, s.launch(3)
	large := strings.Repeat("x", proto.MaxDataBytes)
	waitingOf := func(p *peer) int {
		s.runFor(time.Second)
		return len(slices.DeleteFunc(slices.Clone(s.logged.Waiting), func(w proto.Waiting) bool { return w.Run != uint64(p.run) }))
	}
	s.runFor(time.Second)
	for range 200 {
		for _, hog := range hogs {
			hog.tap(large)
		}
		s.runFor(100 * time.Millisecond)
	}
	testkit.Equal(t, "the common room is full", waitingOf(hogs[0]) < 200, true)
	ada.tap(large)
	testkit.Equal(t, "a first input waits", waitingOf(ada), 1)

	for _, hog := range hogs {
		hog.dead, hog.excuses.dismissed = true, true
		testkit.Must(t, s.host.node.Kick(hog.name(), s.now))
	}
	for range 9 {
		ada.tap(large)
	}
	testkit.Equal(t, "after the kicks", waitingOf(ada), 10)
}

func TestHalfOpenJoinsAreLimitedInNumberAndCrowdNobodyOut(t *testing.T) {
	s := newSimulation(t, 1, 60)
	client, stranger := s.launch(0), &peer{sim: s, dead: true}
	var links []*link
	for range 100 {
		for range 20 {
			l := &link{sim: s, weather: &weather{}, owner: s.host, other: &link{owner: stranger}}
			s.host.handle(func() { s.host.node.Opened(l, s.now) })
			links = append(links, l)
		}
		s.runFor(10 * time.Millisecond)
	}
	open := len(slices.DeleteFunc(links, func(l *link) bool { return l.closed }))
	if tick := client.node.Status(s.now).Tick; open > 512 || tick == 0 {
		t.Errorf("%d links are open, and the client is at tick %d", open, tick)
	}
}
