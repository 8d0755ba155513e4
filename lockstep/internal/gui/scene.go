package gui

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
)

// scene is what the window has to show now. The app writes it once a frame, and the parts only read it.
type scene struct {
	now    time.Time
	layout layout
	// live is empty in a replay, and replay is nil in a session.
	live   sessionState
	replay *replay.Replay
	// origin is nil in a window that has no menu to go back to. It never changes.
	origin *origin

	// These are empty until there is a world.
	game   world.Game
	art    art
	status event.Status
	frame  lockstep.Frame
	// joined means that this window began as a client, whatever it is now.
	joined bool
}

func (s *scene) isReplay() bool { return s.replay != nil }

// hasWorld is false while a session starts, and if it never does.
func (s *scene) hasWorld() bool { return s.isReplay() || s.live.session != nil }

// seated reports whether this window may send inputs.
func (s *scene) seated() bool { return s.live.session != nil && !s.live.over && s.status.Player > 0 }

// mayGive reports whether an action can come from this window. The game's UI needs no seat.
func (s *scene) mayGive(action string) bool { return s.seated() || !s.live.over && s.game.IsUI(action) }

// bindings are those of the game's that this window can use.
func (s *scene) bindings() []world.Binding {
	if s.seated() {
		return s.game.Bindings
	}
	needsSeat := func(b world.Binding) bool { return !s.mayGive(b.Action) && !s.mayGive(b.Release) }
	return slices.DeleteFunc(slices.Clone(s.game.Bindings), needsSeat)
}

// listens is true also of a host that only its own bots can join.
func (s *scene) listens() bool { return s.live.invite != "" }

func (s *scene) lostHost() bool { return s.hasWorld() && errors.Is(s.live.err, lockstep.ErrHostLost) }

// hasInvite reports whether this is a host that others can join.
func (s *scene) hasInvite() bool {
	isPrivate := s.origin != nil && !s.joined && s.origin.plan.Audience == menu.OnlyMe
	return s.listens() && !isPrivate
}

// howToGoOn takes the folder in which a host saves by itself.
func (s *scene) howToGoOn(dir string) string {
	if s.origin != nil {
		return `To go on later, load it from the menu's saves`
	}
	if s.joined {
		return `To go on later, put this in place of the invite: --state "` + dir + `"`
	}
	return `To go on later, add: --state "` + dir + `"`
}

func (s *scene) title() string {
	switch {
	case s.isReplay():
		return safetext.Text(filepath.Base(s.replay.Path())) + " - Tickbase"
	case !s.hasWorld():
		return "Tickbase"
	}
	for _, peer := range s.status.Peers {
		if peer.Player > 0 && peer.Player == s.status.Player {
			return safetext.Text(s.game.Name+" - "+peer.Name) + " - Tickbase"
		}
	}
	return safetext.Text(s.game.Name) + " - Tickbase"
}
