package lockstep_test

// All features in one session of skirmish. A seed chooses the links, and the order and overlap of the troubles.
// It repeats those, but not QUIC's own randomness or the order of goroutines: a rare failure may need -count.

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the test of all features together")
	seeds     = flag.Uint64("seeds", 1, "how many seeds it plays")
)

func TestSkirmishOutlivesAllTroublesTogetherAndItsRecordingsVerify(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			gather(t, venue{nat: netsim.Home, link: homeLink, relayed: true}, func(y *party) {
				b := newBattle(y, seed)
				b.begin()
				b.corruptInPeace()
				b.haveTroubles()
				b.calmDown()
				b.demandAgreement()
				b.demandEachInputOnce()
				b.demandOnlyPlantedFaults()
				b.demandTrueRecordings()
			})
		})
	}
}

// battle is a party that plays skirmish. Only the test's goroutine uses it.
type battle struct {
	*party
	random *rand.Rand
	files  *gameFolder
	// otherEdition is the game with other water. To download every asset over these links would double the test's time.
	otherEdition world.Game
	// fighters are all who ever had the world. Those who are still there are also members.
	fighters []*fighter
	// outcomes has an item for each long trouble that has ended, and underWay counts those not yet taken from it.
	outcomes                chan func()
	underWay                int
	planted                 []plantedCell
	pausedUntil, hostSeenAt time.Time
}

func newBattle(y *party, seed uint64) *battle {
	b := &battle{party: y, random: rand.New(rand.NewPCG(seed, 0)), files: copySkirmish(y.T), outcomes: make(chan func(), 16)}
	other := copySkirmish(y.T)
	other.repaint("water")
	y.game, b.otherEdition = b.files.load(), other.load()
	y.Cleanup(func() {
		if y.Failed() {
			y.Logf("to repeat: go test ./lockstep -run AllTroublesTogether -seed %d", seed)
		}
	})
	return b
}

func (b *battle) between(least, most time.Duration) time.Duration {
	return least + time.Duration(b.random.Int64N(int64(most-least)))
}

// lossyLink loses 1 to 2.5% of its packets, and so the way between two peers 2 to 5%.
func (b *battle) lossyLink() netsim.Quality {
	return netsim.Quality{RoundTrip: b.between(20*time.Millisecond, 70*time.Millisecond), Loss: 0.01 + 0.015*b.random.Float64()}
}

func (b *battle) note(format string, args ...any) {
	b.Helper()
	b.Logf("%s "+format, append([]any{time.Now().Format("04:05.000")}, args...)...)
}

// begin has four bots leave the lobby and meet. Two are behind symmetric NATs, so whoever hosts needs the relay.
func (b *battle) begin() {
	b.hostSite.Set(b.lossyLink())
	b.enlist(b.found("ada", b.withFiles("ada", lockstep.Options{Bot: true, Fair: true, Paused: true, Seed: b.random.Uint64()})))
	nats := []netsim.NAT{netsim.Home, netsim.Symmetric, netsim.Symmetric}
	b.random.Shuffle(len(nats), func(i, j int) { nats[i], nats[j] = nats[j], nats[i] })
	for i, name := range []string{"bob", "cat", "dan"} {
		opts := b.withFiles(name, lockstep.Options{Bot: true, Games: []world.Game{b.game}})
		b.enlist(b.enterAt(name, b.Site(nats[i], b.lossyLink()), opts))
	}
	b.await("a fight", func() bool {
		ordered := slices.ContainsFunc(all[event.Applied](b.host), func(e event.Applied) bool { return e.Action == "order" })
		return ordered && b.host.ask("SELECT count(DISTINCT team) FROM Body WHERE hurt_at > 0 AND team > 0") == "2"
	})
	b.note("the bots fight, at tick %d", b.host.Status().Tick)

	for i, f := range b.fighters {
		f.startPlaying(i < 2)
	}
	b.reload("prediction", b.files.turnPredictionOn)
	b.demandPrediction()
}

// corruptInPeace plants a desync that nothing disturbs, so both sides must name its cell.
func (b *battle) corruptInPeace() {
	host, f := b.awaitHost(), b.corrupt()
	cell := b.planted[len(b.planted)-1]
	b.await("both reports of a desync", func() bool {
		return slices.ContainsFunc(all[event.Desync](f.peer), cell.isNamedBy) && slices.ContainsFunc(all[event.Desync](host.peer), cell.isNamedBy)
	})
}

// haveTroubles starts most troubles within a few round trips of the one before, which has then not ended.
func (b *battle) haveTroubles() {
	troubles := []func(){
		func() { b.reload("the drawing", b.files.changeDrawing) },
		func() { b.reload("a rule", b.files.changeRule) },
		func() { b.reload("a column", b.files.addColumn) },
		func() { b.reload("an asset", func() { b.files.repaint("glow") }) },
		func() { b.corrupt() },
		func() { b.corrupt() },
		func() { b.corrupt() },
		func() { b.startJoin("eve", lockstep.Options{Bot: true}) },
		func() { b.startJoin("fay", lockstep.Options{Spectate: true}) },
		b.killHost,
		b.startHandover,
		b.startOutage,
		b.startPause,
	}
	b.random.Shuffle(len(troubles), func(i, j int) { troubles[i], troubles[j] = troubles[j], troubles[i] })
	longestGaps := []time.Duration{10 * time.Millisecond, 100 * time.Millisecond, 400 * time.Millisecond, 3 * time.Second}
	for _, trouble := range troubles {
		trouble()
		time.Sleep(b.between(0, longestGaps[b.random.IntN(len(longestGaps))]))
		b.takeOutcomes()
	}
}

// calmDown has the last host reload, which also brings back any edit that was lost with a host, and repair a desync.
func (b *battle) calmDown() {
	b.await("the end of every trouble", func() bool { return b.underWay == 0 })
	b.reload("a last column", b.files.addColumn)
	b.await("the last game on every peer", func() bool {
		return !slices.ContainsFunc(b.members, func(m *member) bool { return m.Game().Source != b.game.Source })
	})
	calmAt := b.awaitHost().Status().Tick + 20
	b.await("a second with no snapshot on its way", func() bool {
		return !slices.ContainsFunc(b.awaitHost().Status().Peers, func(p event.Peer) bool { return p.Verified < calmAt })
	})
	b.corruptInPeace()
	b.demandPrediction()
	for _, f := range b.survivors() {
		f.stopPlaying()
	}
	b.await("the fate of every input", func() bool { return !slices.ContainsFunc(b.survivors(), (*fighter).awaitsInputs) })
	b.awaitHost()
	b.pausedUntil = time.Now().Add(time.Hour)
}

// meanwhile does some work on a goroutine of its own. The test's goroutine later runs the function that it returns.
func (b *battle) meanwhile(work func() (outcome func())) {
	b.underWay++
	go func() { b.outcomes <- work() }()
}

func (b *battle) takeOutcomes() {
	for ; len(b.outcomes) > 0; b.underWay-- {
		(<-b.outcomes)()
	}
}

// await returns at a moment when no peer has work to do, so what it has seen holds until the test next sleeps.
func (b *battle) await(what string, holds func() bool) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		synctest.Wait()
		b.takeOutcomes()
		b.keepRunning()
		if holds() {
			return
		}
		if time.Since(start) > time.Minute || slices.ContainsFunc(b.members, hasEnded) {
			for _, m := range b.members {
				b.Logf("%s: %s", m.name, describe(m))
			}
			b.Fatalf("waited in vain for %s", what)
		}
	}
}

func hasEnded(m *member) bool { return m.Status().Phase == event.Over }

func describe(m *member) string {
	s := m.Status()
	text := fmt.Sprintf("%s at tick %d with the host %s", s.Phase, s.Tick, s.Host)
	for _, e := range all[event.Event](m.peer) {
		switch e.(type) {
		case event.Notice, event.Error, event.Desync, event.Resynced, event.Reloaded, event.HostChanged:
			text += fmt.Sprintf("\n%s %v", e.Kind(), e)
		}
	}
	if hasEnded(m) {
		text += fmt.Sprint("\nended by ", m.Wait(background))
	}
	return text
}

// awaitHost returns as soon as a successor has an invite, when the others may not have heard of it yet.
func (b *battle) awaitHost() (host *fighter) {
	b.Helper()
	b.await("a host", func() bool {
		for _, f := range b.survivors() {
			s := f.Status()
			if s.Hosting && !s.NoMajority && f.Invite() != "" {
				host, b.host = f, f.peer
			}
		}
		return host != nil
	})
	return host
}

// keepRunning does what the players would. It resumes as often as it takes, since a resume can be lost with its host.
func (b *battle) keepRunning() {
	for _, m := range b.members {
		s := m.Status()
		if !s.Hosting || s.NoMajority {
			continue
		}
		b.hostSeenAt = time.Now()
		if s.Paused && time.Now().After(b.pausedUntil) {
			must(b, m.Resume())
		}
	}
	if time.Since(b.hostSeenAt) > electionWithin {
		b.takeOverIfStranded()
	}
}

// electionWithin allows for an outage in the midst of an election.
const electionWithin = 12 * time.Second

// takeOverIfStranded gives a person's word where no election can succeed: a peer that is out of step has the longest log,
// and the others cannot take that, since it has loaded a snapshot on the way.
func (b *battle) takeOverIfStranded() {
	able := slices.DeleteFunc(b.survivors(), func(f *fighter) bool { return !f.Status().CanTakeOver })
	if len(able) == 0 {
		return
	}
	f := slices.MaxFunc(able, func(f, other *fighter) int { return cmp.Compare(f.Status().Tick, other.Status().Tick) })
	b.note("%s takes over, at tick %d", f.name, f.Status().Tick)
	blocks := func(wrong *fighter) bool {
		isBehind := func(other *fighter) bool { return other.Status().Tick <= wrong.lastSnapshot() }
		return wrong.isCorrupt() && slices.ContainsFunc(able, isBehind)
	}
	testkit.Equal(b, "there is cause for a takeover", slices.ContainsFunc(b.survivors(), blocks), true)
	must(b, f.Takeover(background))
}
