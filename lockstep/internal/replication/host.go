package replication

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/outbox"
	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// hostName is what a host without a name of its own is called.
const hostName = "host"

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

	backlog quota.Backlog
	conduct quota.Conduct
	ration  quota.Ration
	// fairDelay is 0 unless the host is fair, and hears other players. No delayed command is due before delayedAt.
	fairDelay time.Duration
	delayedAt time.Time
	// desyncsAt counts the clients that differed on each tick still in dispute.
	desyncsAt map[int64]int
	endingBy  time.Time // zero until the log has ended
}

// digestOf is what a client says to show that it already has a game.
func digestOf(identity string) uint64 { return xxh3.HashString(identity) }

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
			s.reject(err.Error(), outbox.Pending{Command: c})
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

func (s *sequencer) status(now time.Time) event.Status {
	status := s.describe(s.pulse(now), describePeers(s.roster(now)), now)
	status.Host, status.Hosting, status.HeldSeats = s.self.name, true, s.heldSeats(now)
	status.FairDelay = s.fairDelay
	return status
}
