// Package simulator_test drives nodes through random trouble, on one goroutine
// and in simulated time, so that a seed repeats a run exactly.
package simulator_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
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
	// giveUpAfter is how long a client waits for a lost host.
	giveUpAfter time.Duration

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

	tally tally
}

// tally counts what runs have exercised.
type tally struct {
	inputs, rejections, holds, desyncs, resumes, handovers, survivors int
	runaways, postponements, moves, reloads, upgrades                 int
}

func newSimulation(t testing.TB, seed uint64, hz int) *simulation {
	first := edition{hz: hz, version: 1}
	s := &simulation{
		agenda: agenda{now: start}, t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)),
		game: first.game(), editions: map[string]edition{editionKey(first.game()): first}, giveUpAfter: time.Hour,
		logs: map[uint64][][]byte{}, undone: map[string]bool{},
		runawaysOf: map[proto.Key]int{}, unseated: map[uint64]bool{},
	}
	s.hostConfig = replication.HostConfig{
		Open: true, MaxPlayers: proto.MaxPlayers, Speed: 1,
		HistoryBytes: pick[int64](s, 16<<10, 64<<20),
		Policy:       pick(s, replication.Anyone, replication.HostOnly, replication.Slowest),
	}
	w, err := world.New(background, s.game, world.Options{Limits: limits})
	s.must(err)
	s.startHost(identity{number: -1}, replica.New(w))
	return s
}

func (s *simulation) failf(format string, args ...any) {
	s.t.Helper()
	const repeat = "repeat with: go test ./lockstep/internal/simulator -run Trouble -seeds 1 -seed"
	s.t.Fatalf("at %v: %s\n%s %d", s.now.Sub(start), fmt.Sprintf(format, args...), repeat, s.seed)
}

func (s *simulation) must(err error) {
	s.t.Helper()
	if err != nil {
		s.failf("%v", err)
	}
}

func pick[T any](s *simulation, options ...T) T { return options[s.random.IntN(len(options))] }

// log is the present epoch's.
func (s *simulation) log() [][]byte { return s.logs[s.hostConfig.Epoch] }

func (s *simulation) decode(encoded []byte) proto.Entry {
	entry, _, err := stored.Latest().ReadEntry(encoded)
	s.must(err)
	return entry
}

// startHost starts a new process as the host of a replica.
func (s *simulation) startHost(id identity, r *replica.Replica) {
	p := s.newPeer(id)
	s.newEpoch(p, &r.State, func() error { return p.node.Host(s.hostConfig, r, p.clock()) })
}

// newEpoch makes a peer the host from a state on. The entries that had not reached that state are lost.
func (s *simulation) newEpoch(p *peer, from *proto.State, becomeHost func() error) {
	kept := s.log()[:from.Index]
	s.noteUndone(from.Waiting, s.log()[from.Index:])
	s.host, s.logged = p, replica.CloneState(*from)
	s.hostConfig.Key = p.key()
	s.hostConfig.Epoch++
	s.recorded = nil
	s.logs[s.hostConfig.Epoch] = slices.Clone(kept)
	for _, other := range s.peers {
		other.excuses.hostChanged = s.hostConfig.Epoch > 1
	}
	s.must(becomeHost())
	s.epochStarting = true
	p.collect()
	s.epochStarting = false
	p.pollAfter(0)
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

// handOver has a client and the host change roles, each on the node that it has.
func (s *simulation) handOver(slot int) {
	heir, old := s.clients[slot], s.host
	s.follow(old)
	old.collect()
	s.clients[slot] = old
	heir.tickCost, s.hostConfig.Paused = 0, false
	s.newEpoch(heir, &heir.node.Replica().State, func() error { return heir.node.TakeOver(s.hostConfig, heir.clock()) })
	s.demandResigned(old, heir)
	s.tally.handovers++
}

// canHandOver needs a client with a sound world of this epoch, and nothing queued for either's old role.
func (s *simulation) canHandOver(heir *peer) bool {
	idle := func(p *peer) bool { return p.live() && len(p.backlog) == 0 && !p.busyTill.After(s.now) }
	r := heir.node.Replica()
	return idle(heir) && idle(s.host) && r != nil && r.InStep() && r.State.Epoch == s.hostConfig.Epoch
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
	s.follow(p)
	return p
}

func (s *simulation) follow(p *peer) {
	p.node.Follow(replication.ClientConfig{Games: []world.Game{s.game}, GiveUpAfter: s.giveUpAfter, ReachWithin: time.Hour}, p.clock())
}

func (s *simulation) live() []*peer {
	return slices.DeleteFunc(slices.Clone(s.peers), func(p *peer) bool { return !p.live() })
}
