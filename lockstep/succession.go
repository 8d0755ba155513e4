package lockstep

// A session that outlives its host.

import (
	"context"
	"errors"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
)

// Handover makes the player of that name the host, and this peer its client. With no name, it takes the one with the best links.
// It returns once the other hosts. After an error this peer is still the host, unless the error says otherwise.
// Only a host with Options.Succession can. The context bounds the wait, and not the handover.
func (s *Session) Handover(ctx context.Context, name string) error {
	result := make(chan error, 1)
	err := s.callAsHost(ctx, func(now time.Time) error {
		err := s.node.HandOver(name, now)
		if err == nil {
			s.handedOver = result
		}
		return err
	})
	if err != nil {
		return err
	}
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.running.Done(): // and not done, which waits for an OnEvent that may be the caller
	}
	select {
	case err := <-result:
		return err
	default:
		return ErrEnded
	}
}

// Takeover makes this peer the host on its user's word. It fails unless the status says CanTakeOver.
// If the lost host still runs with most of the players, there are two sessions from then on.
func (s *Session) Takeover(ctx context.Context) error { return s.call(ctx, s.node.TakeOver) }

// End is [Session.Close] for a host that leaves no successor: it ends the session for everyone.
// On a client it fails, and changes nothing.
func (s *Session) End() error {
	defer s.lookout.hurry()()
	err := s.call(context.Background(), func(now time.Time) error {
		err := s.node.End(now)
		if err == nil {
			s.closing.Store(true)
		}
		return err
	})
	if err != nil && !errors.Is(err, ErrEnded) {
		return err
	}
	return s.Wait(context.Background())
}

// changeRole follows the node. A new host is inaugurated only later.
func (s *Session) changeRole(hosting bool) {
	s.hosting.Store(hosting)
	s.ways.quiet = !hosting
	s.statusAt = time.Time{}
	if hosting {
		s.lookout.start.Do(func() { s.workers.Go(s.keepLookout) })
		return
	}
	s.withdrawInvite()
	s.stopAnnouncing()
}

// inaugurate gives a host that has its majority all that one gets at its start.
func (s *Session) inaugurate(o replication.Inaugurated) {
	if s.Invite() == "" {
		s.emit(s.issueInvite())
	}
	if o.Listed && s.ways.stopListing == nil {
		s.announce()
	}
}
