package replication

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/proto"
)

// The clock waits for players: before the first tick, and in a session that pauses when it is empty.

// emptyName is who has paused an empty session.
const emptyName = "an empty session"

// recountLobby has every player show anew that it is there, since one that was killed looks present for a while.
func (s *sequencer) recountLobby() {
	if s.State.Clock.Awaited == 0 {
		return
	}
	for _, p := range s.peers {
		p.inLobby = false
	}
}

// checkLobby starts the game once enough players have the world.
func (s *sequencer) checkLobby(now time.Time) {
	if s.State.Clock.Awaited == 0 {
		return
	}
	present := min(s.self.player, 1)
	for _, p := range s.peers {
		if p.player != 0 && !p.load.pending && p.inLobby && !p.silent(now) {
			present++
		}
	}
	if present >= s.State.Clock.Awaited {
		entry := &proto.SetClock{Cause: proto.Lobby, Clock: s.State.Clock}
		entry.Clock.Awaited = 0
		s.polledAt = now // the wait is not time that the clock owes
		s.logClock(entry, now)
	}
}

// checkEmpty pauses once the world has seen the last player leave, and resumes when one has the world.
// Spectators and the host's own bots do not count.
func (s *sequencer) checkEmpty(now time.Time) {
	if !s.host.PauseWhenEmpty {
		return
	}
	agreed := s.State.Clock
	plays := func(p *peer) bool { return p.player != 0 && !p.bot && (!agreed.Empty || !p.load.pending) }
	present := plays(s.self) || slices.ContainsFunc(s.peers, plays)
	s.runsEmpty = s.runsEmpty && !present
	isLeave := func(w proto.Waiting) bool { return w.Input.Kind == proto.InputLeave }
	switch {
	case present && agreed.Empty:
		s.clock.Resume()
		agreed.Empty = false
		s.logClock(&proto.SetClock{Cause: proto.Resume, By: hostName, Clock: agreed}, now)
	case !present && !s.runsEmpty && !agreed.Stops && agreed.Awaited == 0 && !slices.ContainsFunc(s.State.Waiting, isLeave):
		s.clock.Pause()
		agreed.Empty, agreed.PausedBy = true, emptyName
		s.logClock(&proto.SetClock{Cause: proto.Pause, By: emptyName, Clock: agreed}, now)
	}
}
