// Package simulator_test drives nodes through random trouble, on one goroutine
// and in simulated time, so that a seed repeats a run exactly.
package simulator_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
)

var (
	start      = time.Unix(0, 0)
	background = context.Background()
)

const maxClients = 5

// limits leave the time out, which would differ from run to run.
var limits = world.Limits{TickSteps: 300_000, TickTime: time.Hour}

type simulation struct {
	agenda
	t      testing.TB
	seed   uint64
	random *rand.Rand
	// game is the one that the session starts with, and editions are all that it has had, by editionKey.
	game     world.Game
	editions map[string]edition
	// historyBytes is what a host keeps of its past worlds.
	historyBytes int64

	// host is the latest.
	host       *peer
	hostConfig replication.HostConfig
	// epochStarting is set while a new host logs everyone out.
	epochStarting bool
	// clients holds the latest start of each client, and peers every process that there has been.
	clients [maxClients]*peer
	peers   []*peer

	// logs holds each epoch's whole log, from the session's first entry, as a recording stores it.
	logs map[uint64][][]byte
	// logged is the state that the present epoch's log has built, one entry at a time.
	logged proto.State
	// recorded are the snapshots in the host's recording of this epoch: its start, and each upgrade.
	recorded []replica.Checkpoint
	// undone holds the actions whose fate a change of host has taken back, perhaps after their senders were told.
	undone map[string]bool
	// runawaysOf counts those that each key has sent.
	runawaysOf map[proto.Key]int
	// unseated holds the runs whose seat was given to another.
	unseated map[uint64]bool
	// seating is set while the host gives a seat away.
	seating bool
	// healed is set once all trouble is over.
	healed bool

	// history is nil unless the session outlives its host. It then takes the place of logs.
	history *history
	// cuts has, for each way from one peer to another, until when it is cut.
	cuts map[[2]*peer]time.Time
	// ambushes counts the blows that wait for a change of host.
	ambushes int
	// kicked holds the keys that a host has been told to keep out, and kicking is set while it does.
	kicked  map[proto.Key]bool
	kicking bool
	// restartAt is when a killed host starts anew.
	restartAt time.Time

	tally tally
}

// tally counts what runs have exercised.
type tally struct {
	inputs, rejections, holds, desyncs, resumes, survivors                          int
	runaways, postponements, moves, reloads, upgrades                               int
	elections, handovers, ambushes, words, lostMajorities, rewinds, strays, extinct int
}

func newSimulation(t testing.TB, seed uint64, hz int) *simulation {
	s := newNetwork(t, seed, hz)
	s.startFirstHost(identity{number: -1})
	return s
}

// A host sends otherwise at 20 Hz and more, and to a crowd. These take the seeds through each mix.
func hzFor(seed uint64) int { return []int{10, 20, 10, 40, 10}[seed%5] }

func crowdAboveFor(seed uint64) int { return []int{0, 0, 0, 2}[seed%4] }

// newNetwork has no peer yet.
func newNetwork(t testing.TB, seed uint64, hz int) *simulation {
	first := edition{hz: hz, version: 1}
	s := &simulation{
		agenda: agenda{now: start}, t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)),
		game: first.game(), editions: map[string]edition{editionKey(first.game()): first},
		cuts: map[[2]*peer]time.Time{}, kicked: map[proto.Key]bool{},
		logs: map[uint64][][]byte{}, undone: map[string]bool{},
		runawaysOf: map[proto.Key]int{}, unseated: map[uint64]bool{},
	}
	s.historyBytes = pick[int64](s, 16<<10, 64<<20)
	s.hostConfig = replication.HostConfig{
		Open: true, MaxPlayers: proto.MaxPlayers, Speed: 1, Fair: seed%3 == 0,
		Policy: pick(s, replication.Anyone, replication.HostOnly, replication.Slowest),
	}
	return s
}

func (s *simulation) startFirstHost(id identity) {
	w, err := world.New(background, s.game, world.Options{Limits: limits})
	s.must(err)
	s.startHost(id, replica.New(w))
}

func (s *simulation) failf(format string, args ...any) {
	s.t.Helper()
	test, _, _ := strings.Cut(s.t.Name(), "/")
	repeat := fmt.Sprintf("go test ./lockstep/internal/simulator -run %s -seeds 1 -seed %d", test, s.seed)
	s.t.Fatalf("at %v: %s\nrepeat with: %s", s.now.Sub(start), fmt.Sprintf(format, args...), repeat)
}

func (s *simulation) must(err error) {
	s.t.Helper()
	if err != nil {
		s.failf("%v", err)
	}
}

func pick[T any](s *simulation, options ...T) T { return options[s.random.IntN(len(options))] }

// log is the present host's.
func (s *simulation) log() (log [][]byte) {
	if s.history == nil {
		return s.logs[s.hostConfig.Epoch]
	}
	for _, w := range s.host.at.since(nil)[1:] {
		log = append(log, w.encoded)
	}
	return log
}

func (s *simulation) decode(encoded []byte) proto.Entry {
	entry, _, err := stored.Latest().ReadEntry(encoded)
	s.must(err)
	return entry
}

// startHost starts a new process as the host of a replica. The entries that had not reached that are lost.
func (s *simulation) startHost(id identity, r *replica.Replica) {
	p, log := s.newPeer(id), s.logs[s.hostConfig.Epoch]
	s.noteUndone(r.State.Waiting, log[r.State.Index:])
	s.host, s.logged = p, replica.CloneState(r.State)
	p.hosting, p.listens, p.hasFolder = true, true, true
	s.hostConfig.Epoch++
	s.recorded = nil
	s.logs[s.hostConfig.Epoch] = slices.Clone(log[:r.State.Index])
	for _, other := range s.peers {
		other.excuses.hostChanged = s.hostConfig.Epoch > 1
	}
	s.must(p.node.Host(s.hostConfig, r, p.clock()))
	s.epochStarting = true
	p.collect()
	s.epochStarting = false
}

// noteUndone marks the inputs among the lost entries, and those that waited for a tick which is lost.
func (s *simulation) noteUndone(waiting []proto.Waiting, lost [][]byte) {
	for _, encoded := range lost {
		switch e := s.decode(encoded).(type) {
		case *proto.Act:
			if e.Input.Kind != proto.InputRelease {
				s.undone[e.Input.Action] = true
			}
		case *proto.Tick, *proto.Withdraw:
			for _, w := range waiting {
				s.undone[w.Input.Action] = true
			}
		}
	}
}

// resumeHost starts the killed host anew from its recording, whose last entries never reached the disk.
func (s *simulation) resumeHost(lostEntries int) {
	end := max(int64(len(s.log())-lostEntries), s.recorded[0].State.Index)
	onDisk := slices.DeleteFunc(s.recorded, func(c replica.Checkpoint) bool { return c.State.Index > end })
	r, err := onDisk[len(onDisk)-1].Restore(background, limits)
	s.must(err)
	for _, encoded := range s.log()[r.State.Index:end] {
		s.must(r.Apply(background, s.decode(encoded), replica.Verify))
	}
	s.startHost(s.host.identity, r)
	s.tally.resumes++
}

// launch starts the client of a slot anew. The last slot is a spectator's at first.
func (s *simulation) launch(slot int) *peer {
	id := identity{number: slot, spectate: slot == maxClients-1}
	if old := s.clients[slot]; old != nil {
		id, old.dead = old.identity, true
	}
	s.clients[slot] = s.newClient(id)
	return s.clients[slot]
}

func (s *simulation) newClient(id identity) *peer {
	p := s.newPeer(id)
	p.node.Follow(replication.ClientConfig{Games: []world.Game{s.game}, ReachWithin: time.Hour}, p.clock())
	return p
}

func (s *simulation) live() []*peer {
	return slices.DeleteFunc(slices.Clone(s.peers), func(p *peer) bool { return !p.live() })
}
