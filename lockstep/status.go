package lockstep

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

// Status returns at once, and is at least as new as the last event.
func (s *Session) Status() event.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.status
	status.Peers, status.Systems = slices.Clone(status.Peers), slices.Clone(status.Systems)
	status.Ways, status.Successors = slices.Clone(status.Ways), slices.Clone(status.Successors)
	if s.lookout.busy.Load() {
		status.HostBusy, status.Hung, status.ActualSpeed = true, s.lookout.hung.Load(), 0
	}
	return status
}

// publish updates the status before it lets events out, so that nobody sees an event and then an older status.
func (s *Session) publish(now time.Time) {
	newsworthy, reloaded := false, false
	for _, q := range s.unpublished {
		switch q.event.(type) {
		case event.Applied, event.Print:
		case event.Reloaded:
			newsworthy, reloaded = true, true
			s.pictureFaults, s.botQuietUntil = nil, 0 // the new game's faults are news
		default:
			newsworthy = true
		}
	}
	s.mu.Lock()
	if newsworthy || !now.Before(s.statusAt) {
		s.status = s.node.Status(now)
		s.statusAt = now.Add(max(statusEvery, time.Duration(len(s.status.Peers))*statusEveryPerPeer))
		s.status.Prediction = s.painter.Prediction(now)
		s.publishedTally = s.readTally(now)
		if s.status.Hosting {
			s.status.Ways = slices.Clone(s.ways.tried)
		}
	} else {
		s.node.Progress(&s.status)
	}
	first := s.game.Name == "" && s.node.Replica() != nil
	if first || reloaded {
		s.game = s.node.Replica().World.Game()
	}
	s.mu.Unlock()
	if first {
		close(s.ready)
	}
	if len(s.unpublished) > 0 {
		s.events.push(s.unpublished...)
		clear(s.unpublished)
		s.unpublished = s.unpublished[:0]
	}
}

// seated reports whether this peer plays. The host may have given a spectator a seat.
func (s *Session) seated() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.opts.Spectate || s.status.Player != 0
}
