// Package scene is what a window has to show in one frame. The app writes it, and the window's parts only read it.
package scene

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

// MaxInviteLines holds the longest invite in the narrowest window.
const MaxInviteLines = 8

// Scene is what the window has to show now.
type Scene struct {
	Now    time.Time
	Layout input.Layout
	// Live is empty in a replay, and Replay is nil in a session.
	Live   Live
	Replay *replay.Replay
	// Origin is nil in a window that has no menu to go back to. It never changes.
	Origin *Origin

	// These are empty until there is a world.
	Game   world.Game
	Art    drawing.Art
	Status event.Status
	Frame  lockstep.Frame
	// Joined means that this window began as a client, whatever it is now.
	Joined bool
}

// IsReplay is false in a session.
func (s *Scene) IsReplay() bool { return s.Replay != nil }

// HasWorld is false while a session starts, and if it never does.
func (s *Scene) HasWorld() bool { return s.IsReplay() || s.Live.Session != nil }

// Seated reports whether this window may send inputs.
func (s *Scene) Seated() bool { return s.Live.Session != nil && !s.Live.Over && s.Status.Player > 0 }

// MayGive reports whether an action can come from this window. The game's UI needs no seat.
func (s *Scene) MayGive(action string) bool { return s.Seated() || !s.Live.Over && s.Game.IsUI(action) }

// Bindings are those of the game's that this window can use.
func (s *Scene) Bindings() []world.Binding {
	if s.Seated() {
		return s.Game.Bindings
	}
	needsSeat := func(b world.Binding) bool { return !s.MayGive(b.Action) && !s.MayGive(b.Release) }
	return slices.DeleteFunc(slices.Clone(s.Game.Bindings), needsSeat)
}

// Listens is true also of a host that only its own bots can join.
func (s *Scene) Listens() bool { return s.Live.Invite != "" }

// LostHost reports whether the session has ended for want of a host.
func (s *Scene) LostHost() bool { return s.HasWorld() && errors.Is(s.Live.Err, lockstep.ErrHostLost) }

// HasInvite reports whether this is a host that others can join.
func (s *Scene) HasInvite() bool {
	isPrivate := s.Origin != nil && !s.Joined && s.Origin.Plan.Audience == menu.OnlyMe
	return s.Listens() && !isPrivate
}

// HowToGoOn takes the folder in which a host saves by itself.
func (s *Scene) HowToGoOn(dir string) string {
	if s.Origin != nil {
		return `To go on later, load it from the menu's saves`
	}
	if s.Joined {
		return `To go on later, put this in place of the invite: --state "` + dir + `"`
	}
	return `To go on later, add: --state "` + dir + `"`
}

// Title is the window's.
func (s *Scene) Title() string {
	switch {
	case s.IsReplay():
		return safetext.Text(filepath.Base(s.Replay.Path())) + " - Tickbase"
	case !s.HasWorld():
		return "Tickbase"
	}
	for _, peer := range s.Status.Peers {
		if peer.Player > 0 && peer.Player == s.Status.Player {
			return safetext.Text(s.Game.Name+" - "+peer.Name) + " - Tickbase"
		}
	}
	return safetext.Text(s.Game.Name) + " - Tickbase"
}

// Origin is what a window knows of a session or a replay that came from the menu.
type Origin struct {
	// Plan is empty for a replay.
	Plan     menu.Plan
	IsOwnBot func(player int) bool
}

// Live is how far a window's session has come.
type Live struct {
	// Session is nil until it has started.
	Session *lockstep.Session
	Invite  string
	// Over is set once it has ended or failed to start. If that was a failure, Err says why.
	Over bool
	Err  error
}

// HasSounds reports whether the game has any.
func (s *Scene) HasSounds() bool {
	return slices.ContainsFunc(s.Game.Assets, func(a asset.Asset) bool { return a.Kind == asset.KindSound })
}

// HasGameMenu is false in a replay that did not come from the menu.
func (s *Scene) HasGameMenu() bool { return s.Origin != nil || !s.IsReplay() }

// CanHandOver reports whether this is a host with a player who could take its place.
func (s *Scene) CanHandOver() bool {
	return s.Status.Hosting && len(s.Status.Successors) > 0 && !s.Status.NoMajority && !s.Live.Over
}
