package replication

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// hostName is what a host without a name of its own is called.
const hostName = "host"

// HostConfig is what a sequencer needs.
type HostConfig struct {
	Config
	Key    proto.Key
	Epoch  uint64
	Secret proto.Secret
	// Open admits clients that have no invite.
	Open       bool
	Wait       int
	MaxPlayers int
	Paused     bool
	Speed      float64
	// LastTick, if not 0, ends the session.
	LastTick int64
	Policy   Policy
	// HistoryBytes is 0 for a session that nobody can join.
	HistoryBytes int64
}

// Sequencer is the host: it puts all commands in one order, runs each tick
// first, and never waits for anyone.
type Sequencer struct {
	Replica
	host   HostConfig
	offer  *proto.Offer
	digest uint64

	clock    *clock.Clock
	polledAt time.Time
	watchAt  time.Time
	journal  journal
	rounds   rounds
	pace     pace
	wishes   map[int]*wish

	// self is the host as a peer. It has no link and is not among peers.
	self     *peer
	peers    []*peer // admitted
	halfOpen []*peer
	byLink   map[Link]*peer
	links    int64
	kicked   map[proto.Key]bool
	heldFor  map[int]time.Time // the seats of lost players

	waitingOf    map[int]int
	waitingBytes int
	// desyncsAt counts the clients that differed on each tick still in dispute.
	desyncsAt map[int64]int
	endingBy  time.Time // zero until the log has ended
}

// NewSequencer hosts a world, which it then owns. The state is that of a recording, or zero.
func NewSequencer(cfg HostConfig, w *world.World, state proto.State, now time.Time) (*Sequencer, error) {
	pacer, err := clock.New(w.Game().Hz)
	if err != nil {
		return nil, err
	}
	if err := pacer.SetSpeed(cfg.Speed); err != nil {
		return nil, err
	}
	s := &Sequencer{
		host: cfg, offer: replica.Describe(w.Game()), clock: pacer, polledAt: now, wishes: map[int]*wish{},
		byLink: map[Link]*peer{}, kicked: map[proto.Key]bool{}, heldFor: map[int]time.Time{},
		waitingOf: map[int]int{}, desyncsAt: map[int64]int{},
	}
	s.digest = xxh3.HashString(s.offer.Identity)
	if pacer.PauseAt(w.Tick()); !cfg.Paused {
		pacer.Resume()
	}
	state.Epoch, state.Tick, state.Hash = cfg.Epoch, w.Tick(), w.Hash()
	state.Clock = proto.Clock{Speed: pacer.Speed(), Until: w.Tick(), Stops: cfg.Paused, PausedBy: hostName, Awaited: cfg.Wait}
	s.Replica = Replica{World: w, State: state, cfg: cfg.Config, submit: s.Submit, ranAt: now}
	s.journal = journal{first: state.Index, firstTick: state.Tick, hashes: []uint64{state.Hash}}
	s.rounds.restart(state.Index)
	s.pace.limit = math.MaxInt64
	if cfg.HistoryBytes > 0 {
		w.History().Keep(cfg.HistoryBytes)
	}
	s.self = &peer{key: cfg.Key, name: hostName, run: cfg.Run, allowance: newAllowance(state.Tick, now)}
	if !cfg.Spectate {
		s.self.player = s.seatOf(cfg.Key)
		s.self.name, s.Player = s.freeName(cfg.Name, s.self), s.self.player
	}
	return s, nil
}

// Start begins the log. The sink may use the sequencer from here on.
func (s *Sequencer) Start(now time.Time) {
	s.cfg.Sink.Loaded()
	s.announceReady()
	for i, seat := range s.State.Seats {
		if seat.Connected {
			s.log(&proto.Leave{Player: i + 1, Reason: "the session was resumed"}, now)
			s.heldFor[i+1] = now.Add(seatHeld)
		}
	}
	if p := s.self; p.player != 0 {
		s.log(&proto.Join{Player: p.player, Name: p.name, Key: p.key, Run: p.run}, now)
	}
	s.checkLobby(now)
}

func (s *Sequencer) ending() bool { return !s.endingBy.IsZero() }

// log appends an entry and applies it here.
func (s *Sequencer) log(entry proto.Entry, now time.Time) {
	if s.ending() {
		return
	}
	if err := s.apply(entry, now); err != nil {
		s.Done, s.Err = true, fmt.Errorf("the host's own log is wrong: %w", err)
		return
	}
	s.journal.add(entry)
	if _, isInput := entry.(*proto.Act); !isInput { // an input can wait for its tick
		s.rounds.fresh = true
	}
}

// Poll implements [Machine].
func (s *Sequencer) Poll(now time.Time) time.Time {
	elapsed := now.Sub(s.polledAt)
	if s.polledAt = now; elapsed > ownStall {
		s.excuse(elapsed)
	}
	if s.State.Clock.Awaited == 0 {
		s.clock.Advance(elapsed)
	}
	if s.host.LastTick > 0 && s.State.Tick >= s.host.LastTick {
		s.Quit(now)
	}
	s.sharePointer(now)
	if due(&s.watchAt, watchEvery, now) {
		s.watch(now)
	}
	wake := earliest(s.watchAt, s.broadcast(now))
	if s.ending() {
		s.Done = s.Done || len(s.peers) == 0
		return wake
	}
	tickAt := s.nextTickAt(now)
	if tickAt.After(now) {
		return earliest(wake, tickAt)
	}
	s.runTick(now)
	return now
}

// Submit implements [Machine].
func (s *Sequencer) Submit(c proto.Command, now time.Time) {
	if s.Player == 0 && c.Control != proto.NoControl {
		if err := s.control(s.self, c, now); err != nil {
			s.reject(err.Error(), pending{Command: c})
		}
	} else if s.enqueue(c, now) {
		s.command(s.self, c, now)
	}
}

// Quit implements [Machine]. Done follows once the clients have the end.
func (s *Sequencer) Quit(now time.Time) {
	if s.ending() {
		return
	}
	s.logRefusals(s.self, now)
	s.log(&proto.End{}, now)
	s.endingBy, s.rounds.streamAt = now.Add(endWithin), now
}

// Receive implements [Machine].
func (s *Sequencer) Receive(link Link, message proto.Message, reliable bool, now time.Time) {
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
		default:
			err = fmt.Errorf("a %T out of place", m)
		}
	}
	if err != nil {
		s.drop(p, proto.Malformed, "it broke the protocol: "+err.Error(), now)
	}
}

func (s *Sequencer) heardGoodbye(p *peer, goodbye *proto.Goodbye, now time.Time) {
	reason := "quit"
	switch goodbye.Reason {
	case proto.Desynced:
		if reason = desyncedTooOften; p.dispute != nil {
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

// Lost implements [Machine]. A player keeps its place for a while, since it may be back at once.
func (s *Sequencer) Lost(link Link, err error, now time.Time) {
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

// Status implements [Machine].
func (s *Sequencer) Status(now time.Time) event.Status {
	return s.status(now, s.pulse(now), s.roster(now))
}
