// Package simulator_test drives the sequencer and its followers through random
// trouble, on one goroutine and in simulated time, so that a seed repeats a run exactly.
package simulator_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 24, "how many seeds to run")
	epoch     = time.Unix(0, 0)
)

const maxClients = 5

func game(hz int) world.Game {
	return world.Game{
		Name: "ledger", Hz: hz, Setup: "CREATE TABLE seen(action, data CHECK (data IS NOT 'bad')); CREATE TABLE spare(n); INSERT INTO spare VALUES (0)",
		Systems: []world.System{world.SQL("note", "INSERT INTO seen SELECT action, substr(data, 1, 9) FROM input ORDER BY id")},
	}
}

type simulation struct {
	agenda
	t      testing.TB
	seed   uint64
	random *rand.Rand
	host   *node
	// clients holds the latest run of each key, and runs every node there has been.
	clients [maxClients]*node
	runs    []*node
	log     [][]byte

	corruptions, desyncs int
}

func (s *simulation) failf(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("at %v: %s\nrepeat with: go test ./lockstep/internal/simulator -run Trouble -seed %d -seeds 1", s.now.Sub(epoch), fmt.Sprintf(format, args...), s.seed)
}

func (s *simulation) must(err error) {
	if s.t.Helper(); err != nil {
		s.failf("%v", err)
	}
}

func (s *simulation) newNode(key int) (*node, replication.Config) {
	n := &node{sim: s, key: proto.Key{byte(key), byte(key >> 8)}, run: len(s.runs) + 1, weather: &weather{delay: 20 * time.Millisecond}, fates: map[string][]event.Event{}}
	s.runs = append(s.runs, n)
	s.t.Cleanup(func() { n.machine.Close() })
	n.pollAfter(0)
	return n, replication.Config{Run: uint64(n.run)}
}

func newSimulation(t testing.TB, seed uint64, hz int) *simulation {
	s := &simulation{agenda: agenda{now: epoch}, t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0))}
	w, err := world.New(context.Background(), game(hz), world.Options{})
	s.must(err)
	var cfg replication.Config
	s.host, cfg = s.newNode(-1)
	history := []int64{16 << 10, 64 << 20}[s.random.IntN(2)]
	s.host.machine = replication.NewNode(cfg)
	err = s.host.machine.Host(replication.HostConfig{
		Key: s.host.key, Epoch: 1, Open: true, MaxPlayers: 256, Speed: 1, HistoryBytes: history, Policy: replication.Policy(s.random.IntN(3)),
	}, replica.New(w), s.now)
	s.must(err)
	return s
}

// launch starts a client. One that had the same key is killed without a word.
func (s *simulation) launch(slot int) *node {
	if old := s.clients[slot]; old != nil {
		old.dead = true
	}
	s.clients[slot] = s.newClient(slot, slot == maxClients-1)
	return s.clients[slot]
}

func (s *simulation) newClient(key int, spectate bool) *node {
	n, cfg := s.newNode(key)
	cfg.Spectate = spectate
	n.machine = replication.NewNode(cfg)
	n.machine.Follow(replication.ClientConfig{
		Games: []world.Game{s.host.machine.Replica().World.Game()}, GiveUpAfter: time.Hour, ReachWithin: time.Hour,
	}, n.clock())
	return n
}

func (n *node) submit(c proto.Command) {
	n.handle(func() {
		if n.machine.Replica() != nil && n.machine.Player() != 0 {
			if c.Control == proto.NoControl {
				n.sent++
				c.Input.Action = fmt.Sprintf("%d/%06d", n.run, n.sent)
			}
			n.machine.Submit(c, n.clock())
		}
	})
}

func pick[T any](s *simulation, options ...T) T { return options[s.random.IntN(len(options))] }

// trouble does one random thing.
func (s *simulation) trouble() {
	slot := s.random.IntN(maxClients)
	n := s.clients[slot]
	if n == nil || n.dead || n.machine.Done() {
		s.launch(slot).drift = pick(s, 0, 0.01, -0.01)
		return
	}
	actor := pick(s, n, n, n, s.host)
	switch roll := s.random.IntN(100); {
	case roll < 45:
		for range pick(s, 1, 1, 1, 3, 60) {
			actor.submit(proto.Command{Input: proto.Input{Data: pick(s, "", "", "", "", "", "", "bad", strings.Repeat("long", 400))}})
		}
	case roll < 60:
		actor.submit(proto.Command{Control: pick(s, proto.Pause, proto.Resume, proto.Resume, proto.Step, proto.Speed), Ticks: 3, Speed: pick(s, 0.1, 1, 1, 4, 64)})
	case roll < 72:
		*n.weather = weather{delay: between(s.random, 0, 200*time.Millisecond), jitter: pick(s, 0, 150*time.Millisecond), loss: pick(s, 0, 0.05, 0.4), twice: pick(s, 0, 0.3)}
	case roll < 78:
		n.weather.partitioned = true
		s.after(between(s.random, 0, 15*time.Second), func() { n.weather.partitioned = false })
	case roll < 82:
		actor.busyTill = s.now.Add(between(s.random, 0, pick(s, time.Second, time.Second, 14*time.Second)))
	case roll < 87 && n.link != nil:
		end := pick(s, n.link, n.link.other)
		end.owner.handle(end.lose)
	case roll < 90:
		n.tickCost = pick(s, 0, 5*time.Millisecond, 300*time.Millisecond)
	case roll < 93:
		n.handle(func() { n.machine.Quit(n.clock()) })
	case roll < 96:
		n.dead = true
	case roll < 98 && s.seed%2 == 0:
		n.handle(func() {
			if r := n.machine.Replica(); r != nil {
				s.corruptions++
				s.must(r.World.Exec(context.Background(), pick(s, "UPDATE spare SET n = n + 1", "DROP TABLE IF EXISTS seen")))
			}
		})
	}
}

func (s *simulation) live() []*node {
	return slices.DeleteFunc(slices.Clone(s.runs), func(n *node) bool { return n.dead || n.machine.Done() })
}

// heal mends the network, lets everyone catch up, and ends the session.
func (s *simulation) heal() (survivors []*node) {
	for _, n := range s.runs {
		*n.weather, n.tickCost = weather{delay: 10 * time.Millisecond}, 0
	}
	s.host.submit(proto.Command{Control: proto.Speed, Speed: 1})
	s.runFor(35 * time.Second)
	for range 2 { // under the slowest policy, each must withdraw its pause
		for _, n := range s.live() {
			n.submit(proto.Command{Control: proto.Resume})
		}
		s.runFor(2 * time.Second)
	}
	s.runFor(5 * time.Second)
	survivors = s.live()
	s.host.handle(func() { s.host.machine.Quit(s.host.clock()) })
	s.runFor(5 * time.Second)
	return survivors
}

func (s *simulation) demandAgreement(survivors []*node) {
	host := s.host.machine.Replica()
	for _, n := range survivors {
		local := n.machine.Replica()
		if !n.machine.Done() || n.machine.Err() != nil || local.State.Index != host.State.Index || local.World.Hash() != host.World.Hash() {
			s.failf("run %d did not end where the host did, on entry %d: %v, entry %d, %+v", n.run, host.State.Index, n.machine.Err(), local.State.Index, n.machine.Status(s.now))
		}
	}
	for _, n := range s.runs {
		err := n.machine.Err()
		if err != nil && !strings.Contains(err.Error(), "too slow") && (!errors.Is(err, replica.ErrDesync) || s.corruptions == 0) {
			s.failf("run %d ended with: %v", n.run, err)
		}
	}
}

func (s *simulation) demandEachInputOnce(survivors []*node) (inputs int) {
	var seen []string
	s.must(s.host.machine.Replica().World.View(context.Background(), func(v *world.View) (err error) {
		seen, err = world.Select[string](v, "SELECT action FROM seen ORDER BY rowid")
		return err
	}))
	inWorld, last := map[string]bool{}, map[string]string{}
	for _, action := range seen {
		run, _, _ := strings.Cut(action, "/")
		if action <= last[run] {
			s.failf("input %s ran twice or out of order", action)
		}
		inWorld[action], last[run] = true, action
	}
	for _, n := range s.runs {
		for i := range n.sent {
			action := fmt.Sprintf("%d/%06d", n.run, i+1)
			fates := n.fates[action]
			if len(fates) == 0 && !slices.Contains(survivors, n) {
				continue
			}
			if len(fates) != 1 || inWorld[action] != (fates[0].Kind() == "applied") {
				s.failf("input %s: in the world %v, but its sender was told %+v", action, inWorld[action], fates)
			}
		}
	}
	return len(seen)
}

func TestTroubleEndsInOneLogOneHashAndEachInputOnce(t *testing.T) {
	inputs, survivors := 0, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSimulation(t, seed, 10)
			for range 150 {
				s.trouble()
				s.runFor(between(s.random, 0, 400*time.Millisecond))
			}
			left := s.heal()
			s.demandAgreement(left)
			inputs, survivors = inputs+s.demandEachInputOnce(left), survivors+len(left)-1
		})
	}
	if t.Logf("%d inputs, %d clients at the end", inputs, survivors); inputs == 0 || survivors == 0 {
		t.Error("the runs exercised nothing")
	}
}

func TestPeersWhoseClocksDriftByOnePercentStayInStep(t *testing.T) {
	for _, drift := range []float64{0.01, -0.01} {
		s := newSimulation(t, 1, 60)
		n := s.launch(0)
		n.drift = drift
		for range 120 {
			s.runFor(1003 * time.Millisecond)
			n.submit(proto.Command{})
		}
		s.runFor(time.Second)
		status, worst := n.machine.Status(n.clock()), slices.Max(n.delays)
		if behind := s.host.machine.Replica().State.Tick - status.Tick; behind > 5 || status.LateTicks > 0 || worst > 2*n.weather.delay+4*time.Second/60 {
			t.Errorf("drift %v: %d ticks behind, %d late, delay up to %v", drift, behind, status.LateTicks, worst)
		}
	}
}

func TestHalfOpenJoinsAreLimitedInNumberAndCrowdNobodyOut(t *testing.T) {
	s := newSimulation(t, 1, 60)
	client, stranger := s.launch(0), &node{sim: s, dead: true}
	var links []*link
	for range 100 {
		for range 20 {
			l := &link{sim: s, weather: &weather{}, owner: s.host, other: &link{owner: stranger}}
			s.host.handle(func() { s.host.machine.Opened(l, s.now) })
			links = append(links, l)
		}
		s.runFor(10 * time.Millisecond)
	}
	open := len(slices.DeleteFunc(links, func(l *link) bool { return l.closed }))
	if open > 512 || client.machine.Replica().State.Tick == 0 {
		t.Errorf("%d links are open, and the client is at tick %d", open, client.machine.Replica().State.Tick)
	}
}
