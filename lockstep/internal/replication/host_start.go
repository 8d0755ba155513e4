package replication

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/journal"
	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// How a person starts a host. A client that becomes one starts in succession_host_term.go.

// Policy says who may set the clock.
type Policy uint8

// The policies, which lockstep.Control documents.
const (
	Anyone Policy = iota
	HostOnly
	Slowest
)

// HostConfig is what a node needs to host.
type HostConfig struct {
	// Epoch is random for each start or resumption of a session, and not 0.
	Epoch uint64
	// Succession lets the session outlive this host. Listed has its successors announce it on their local networks.
	Succession, Listed bool
	// Open admits clients that have no invite, and OpenToLAN only those of them who are nearby.
	Open, OpenToLAN bool
	// Wait is the number of players without whom no tick runs.
	Wait       int
	MaxPlayers int
	Paused     bool
	// PauseWhenEmpty stops the clock while no player is there.
	PauseWhenEmpty bool
	// Fair delays the inputs of the host's own player and bots by the other players' median round trip.
	Fair bool
	// KeepSeats gives the players of an earlier epoch time to return, before the game sees them leave.
	KeepSeats bool
	// Keyless means that the user has named no key, so the host's own player has a seat that needs none.
	Keyless bool
	Speed   float64
	// LastTick, if not 0, ends the session.
	LastTick int64
	Policy   Policy
}

// newSequencer changes nothing of the node yet, so that a bad config leaves it as it was.
func newSequencer(l *local, cfg HostConfig, game world.Game, self *peer, now time.Time) (*sequencer, error) {
	pacer, err := clock.New(game.Hz)
	if err != nil {
		return nil, err
	}
	if err := pacer.SetSpeed(cfg.Speed); err != nil {
		return nil, err
	}
	offer := gamelookup.Describe(game)
	return &sequencer{
		local: l, host: cfg, hz: game.Hz, self: self, limits: l.cfg.Limits.WithDefaults(),
		offer: offer, digest: digestOf(offer.Identity),
		clock: pacer, polledAt: now,
		pace:      pace{limit: math.MaxInt64, ranAt: now},
		wishes:    wishes{},
		byLink:    map[Link]*peer{},
		expected:  map[int]time.Time{},
		heldFor:   map[int]time.Time{},
		conduct:   quota.Conduct{},
		desyncsAt: map[int64]int{},
	}, nil
}

// start begins a new epoch of the log on a replica.
func (s *sequencer) start(r *replica.Replica, now time.Time) {
	state := &r.State
	s.clock.PauseAt(state.Tick)
	if !s.host.Paused {
		s.clock.Resume()
	}
	state.Epoch = s.host.Epoch
	state.Clock = proto.Clock{Speed: s.clock.Speed(), Until: state.Tick, Stops: s.host.Paused, PausedBy: hostName, Awaited: s.host.Wait}
	if !s.host.goesOnAsBefore(state) {
		state.Succession = proto.Succession{}
	}
	state.Succession.Wishes = nil
	state.Clock.NoMajority = slices.ContainsFunc(state.Succession.Voters, func(v proto.Voter) bool { return v != s.voter() })
	s.journal = journal.From(state)
	s.rounds.restart(state.Index)
	s.keepHistory(r.World)
	s.pausedBesidesWishes = s.host.Paused
	s.backlog.Recount(state.Waiting)
	s.epoch, s.player = state.Epoch, s.self.player
	s.switchTo(r, now)

	for _, player := range leavingAtStart(state, s.host, s.player) {
		s.log(&proto.Leave{Player: player, Reason: "the session was resumed"}, now)
		s.heldFor[player] = now.Add(seatHeld)
	}
	s.expectPlayers(now)
	if s.player != 0 {
		s.logJoin(s.self, now)
		s.outbox.NumberFrom(s.mark(s.self)) // a restarted host may be the run that it was
	}
	if s.host.Succession {
		if len(state.Succession.Voters) > 0 {
			s.before = epochBefore{ownEpoch: s.epoch, mark: s.outbox.Last()}
		}
		s.beginFirstTerm(now)
	}
	s.checkLobby(now)
}

func (s *sequencer) keepHistory(w *world.World) {
	if s.cfg.HistoryBytes > 0 {
		w.History().Keep(s.cfg.HistoryBytes)
	}
}

// leavingAtStart lists the players of an earlier epoch that the game sees leave as a host starts.
func leavingAtStart(state *proto.State, host HostConfig, own int) (players []int) {
	for i, seat := range state.Seats {
		if seat.Connected && (!host.KeepSeats || i+1 == own) {
			players = append(players, i+1)
		}
	}
	return players
}

// ownPeer is the host as a peer, with the seat and the name that it will have.
func ownPeer(cfg Config, host HostConfig, r *replica.Replica, now time.Time) (*peer, error) {
	state := &r.State
	self := &peer{key: cfg.Key, proved: cfg.Key, name: hostName, run: cfg.Run, allowance: quota.NewAllowance(state.Tick, now)}
	seat := state.Seat(seatOf(state, self.key))
	if cfg.Spectate && (seat == nil || seat.Run != cfg.Run) {
		return self, nil
	}
	if host.Keyless && seat == nil {
		self.key = KeylessHostKey()
	}
	self.player = seatOf(state, self.key)
	if self.player > proto.MaxSeats {
		return nil, fmt.Errorf("the session has given out all its %d seats: host it without one", proto.MaxSeats)
	}
	self.name = freeName(state, cfg.Name, self, nil)
	if err := refusalOfJoin(r, self.player, self.name, leavingAtStart(state, host, self.player)...); err != nil {
		return nil, fmt.Errorf("%w: %s", ErrRefused, unwelcome(err, r.World))
	}
	return self, nil
}
