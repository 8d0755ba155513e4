package replication

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gamelookup"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// hostName is what a host without a name of its own is called.
const hostName = "host"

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

// sequencer is the host's role: it puts all commands in one order, runs each tick
// first, and never waits for anyone.
type sequencer struct {
	*local
	host   HostConfig
	hz     int
	offer  *proto.Offer
	digest uint64
	limits world.Limits

	clock    *clock.Clock
	polledAt time.Time
	watchAt  time.Time
	rounds   rounds
	pace     pace
	wishes   wishes
	// pausedBesidesWishes is set during a pause that no player's leaving ends.
	pausedBesidesWishes bool
	// runsEmpty is set once the host has started the clock with nobody there, until somebody comes.
	runsEmpty bool

	// self is the host as a peer. It has no link and is not among peers.
	self     *peer
	peers    []*peer // admitted
	halfOpen []*peer
	byLink   map[Link]*peer
	links    int64             // counts all that were ever opened
	heldFor  map[int]time.Time // the seats of lost players
	// expected holds the players of an earlier epoch or term that have not left yet, and until when each may return.
	expected map[int]time.Time
	standIns []proto.StandIn

	// These are for a session that outlives its host. Until leaseUntil it need not count its voters again.
	electorate           electorate
	summons              summons
	leaseUntil, lineupAt time.Time

	backlog backlog
	conduct conduct
	ration  ration
	// fairDelay is 0 unless the host is fair, and hears other players. No delayed command is due before delayedAt.
	fairDelay time.Duration
	delayedAt time.Time
	// desyncsAt counts the clients that differed on each tick still in dispute.
	desyncsAt map[int64]int
	endingBy  time.Time // zero until the log has ended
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
		backlog:   backlog{of: map[int]amount{}},
		conduct:   conduct{},
		desyncsAt: map[int64]int{},
	}, nil
}

// digestOf is what a client says to show that it already has a game.
func digestOf(identity string) uint64 { return xxh3.HashString(identity) }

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
	s.journal = journalFrom(state)
	s.rounds.restart(state.Index)
	s.keepHistory(r.World)
	s.pausedBesidesWishes = s.host.Paused
	s.backlog.recount(state.Waiting)
	s.epoch, s.player = state.Epoch, s.self.player
	s.switchTo(r, now)

	for _, player := range leavingAtStart(state, s.host, s.player) {
		s.log(&proto.Leave{Player: player, Reason: "the session was resumed"}, now)
		s.heldFor[player] = now.Add(seatHeld)
	}
	s.expectPlayers(now)
	if s.player != 0 {
		s.logJoin(s.self, now)
		s.outbox.rewind(s.mark(s.self)) // a restarted host may be the run that it was
	}
	if s.host.Succession {
		if len(state.Succession.Voters) > 0 {
			s.before = epochBefore{ownEpoch: s.epoch, mark: s.outbox.last}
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

func (s *sequencer) resign(now time.Time) {
	for _, p := range slices.Concat(s.peers, s.halfOpen) {
		s.unlink(p, nil)
		s.closeDispute(p, nil, now)
	}
}

func (s *sequencer) ending() bool { return !s.endingBy.IsZero() }

// log appends any entry but a tick. Only a tick may fail, so an error here is a bug, and ends the session.
func (s *sequencer) log(entry proto.Entry, now time.Time) {
	if err := s.tryLog(context.Background(), entry, now); err != nil {
		s.done, s.err = true, fmt.Errorf("the host's own log is wrong: %w", err)
	}
}

// tryLog applies an entry here and, if that works, appends it.
func (s *sequencer) tryLog(ctx context.Context, entry proto.Entry, now time.Time) error {
	if s.ending() {
		return nil
	}
	if err := s.apply(ctx, entry, replica.Decide, now); err != nil {
		return err
	}
	s.rounds.fresh = s.rounds.fresh || s.isUrgent(entry)
	return nil
}

func (s *sequencer) poll(ctx context.Context, now time.Time) time.Time {
	elapsed := now.Sub(s.polledAt)
	s.polledAt = now
	if elapsed > ownStall {
		s.excuse(elapsed)
	}
	if s.State.Clock.Awaited == 0 && s.mayTick(now) {
		s.clock.Advance(elapsed)
	}
	if s.host.LastTick > 0 && s.State.Tick >= s.host.LastTick {
		s.quit(now)
	}
	if due(&s.watchAt, watchEvery, now) {
		s.watch(now)
	}
	wake := earliest(s.watchAt, s.takeDueDelayed(now), s.broadcast(now))
	if s.ending() {
		s.done = s.done || len(s.peers) == 0
		return wake
	}
	s.checkEmpty(now)
	tickAt := s.nextTickAt(now)
	if tickAt.After(now) {
		return earliest(wake, tickAt)
	}
	s.runTick(ctx, now)
	return now
}

func (s *sequencer) submit(c proto.Command, now time.Time) {
	if s.player == 0 && c.Control != proto.NoControl {
		if err := s.control(s.self, c, now); err != nil {
			s.reject(err.Error(), pending{Command: c})
		}
	} else if s.enqueue(c, now) {
		s.take(s.self, c, now)
	}
}

// quit logs the end. The node is done once the clients have it.
func (s *sequencer) quit(now time.Time) {
	if s.ending() {
		return
	}
	s.takeAllDelayed(s.self, now)
	s.logRefusals(s.self, now)
	s.log(&proto.End{}, now)
	s.endingBy, s.rounds.streamAt = now.Add(endWithin), now
}

func (s *sequencer) receive(link Link, message proto.Message, reliable bool, now time.Time) {
	p := s.byLink[link]
	if p == nil {
		return
	}
	var err error
	if goodbye, ok := message.(*proto.Goodbye); ok {
		s.heardGoodbye(p, goodbye, now)
	} else if !p.admitted {
		err = s.greet(p, message, now)
	} else {
		p.heardAt = now
		switch m := message.(type) {
		case *proto.Commands:
			err = s.commands(p, m, reliable, now)
		case *proto.Report:
			err = s.heardReport(p, m, now)
		case *proto.Desync:
			err = s.heardDesync(p, m, now)
		case *proto.Want:
			s.heardWant(p, m, now)
		case *proto.Whereabouts:
			p.whereabouts, p.toldWhereabouts = proto.Addresses(*m), true
		default:
			err = fmt.Errorf("a %T out of place", m)
		}
	}
	if err != nil {
		s.drop(p, proto.Malformed, "it broke the protocol: "+err.Error(), now)
	}
}

func (s *sequencer) heardGoodbye(p *peer, goodbye *proto.Goodbye, now time.Time) {
	s.noteAbsence(p, departed)
	reason := "quit"
	switch goodbye.Reason {
	case proto.Desynced:
		reason = desyncedTooOften
		if p.dispute != nil {
			p.dispute.last = true // its testimony is still on the way
			return
		}
	case proto.OtherGame:
		if p.hello != nil {
			s.notice("a client could not join, since it has %s", goodbye.Text)
		}
	}
	s.unlink(p, nil)
	s.drop(p, proto.Quit, reason, now)
}

// lost lets a player keep its place for a while, since it may be back at once.
func (s *sequencer) lost(link Link, err error, now time.Time) {
	p := s.byLink[link]
	switch {
	case p == nil:
	case errors.Is(err, proto.ErrMalformed):
		s.drop(p, proto.Malformed, "it broke the protocol: "+err.Error(), now)
	case !p.admitted:
		s.abandon(p)
	case p.dispute != nil && p.dispute.last:
		s.drop(p, proto.Desynced, desyncedTooOften, now)
	default:
		s.unlink(p, nil)
		s.closeDispute(p, nil, now)
	}
}

func (s *sequencer) status(now time.Time) event.Status {
	status := s.describe(s.pulse(now), describePeers(s.roster(now)), now)
	status.Host, status.Hosting, status.HeldSeats = s.self.name, true, s.heldSeats(now)
	status.FairDelay = s.fairDelay
	return status
}
