package gamemenu

// The ways out of a session, and what a host is asked first.

import (
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/roster"
)

// Exit is a way out of a session or a replay.
type Exit uint8

// The exits.
const (
	NoExit Exit = iota
	ToMenu
	ToDesktop
)

// leaveButton closes a window that has no menu to go back to.
func (m *Menu) leaveButton(label string) form.Button {
	by := ToMenu
	if m.Scene.Origin == nil {
		by = ToDesktop
	}
	return form.Button{ID: "leave", Label: label, Press: func() { m.Leave(by) }}
}

// Leave asks a host first if others are there, and takes a second try for a yes.
func (m *Menu) Leave(by Exit) {
	if m.guests() == 0 && !m.Scene.CanHandOver() || m.asking == by {
		m.Taken = by
		return
	}
	m.Open()
	m.asking = by
}

// CloseWindow asks nothing if the others can play on.
func (m *Menu) CloseWindow() {
	if m.Scene.CanHandOver() {
		m.Taken = ToDesktop
		return
	}
	m.Leave(ToDesktop)
}

// guests counts the people who depend on this window as their host.
func (m *Menu) guests() int {
	s := m.Scene
	if s.Origin == nil || !s.HasInvite() || s.Live.Over {
		return 0
	}
	return roster.Count(s.Status.Peers, func(peer event.Peer) bool {
		isSelf := peer.Player > 0 && peer.Player == s.Status.Player
		return !isSelf && !s.Origin.IsOwnBot(peer.Player)
	})
}

// question keeps the button that ends the game in one place, since a successor may come or go while it shows.
func (m *Menu) question() sheetContent {
	stay := form.Button{ID: backID, Label: "Stay", Primary: true, Press: m.Close}
	leave := form.Button{ID: "go", Label: "Leave, the others play on", Press: func() { m.Taken = m.asking }}
	end := form.Button{ID: "end", Label: "End the game", Press: m.endForAll}
	switch {
	case m.Scene.CanHandOver():
		end.Label = "End for everyone"
		const text = "You are the host. Another player can take your place."
		return sheetContent{title: "Leave the game?", text: text, buttons: []form.Button{stay, leave, end}}
	case !m.Scene.Status.Hosting:
		return sheetContent{title: "Leave the game?", text: "You are no longer the host.", buttons: []form.Button{stay, leave}}
	}
	text := "You are the host, so leaving ends it"
	if count := m.guests(); count == 1 {
		text += " for 1 other person"
	} else if count > 1 {
		text += " for " + format.Int(int64(count)) + " other people"
	}
	return sheetContent{title: "End the game for everyone?", text: text + ".", buttons: []form.Button{stay, end}}
}

func (m *Menu) endForAll() {
	m.EndsForAll.Store(true)
	m.Taken = m.asking
}

// stayIfNotSaved takes back an exit that was waiting for a save, if that has failed. The sheet then says why.
func (m *Menu) stayIfNotSaved() {
	failed := m.saveFailed.Swap(false)
	if failed && m.Taken != NoExit {
		m.asking, m.Taken = NoExit, NoExit
		m.EndsForAll.Store(false)
		m.Open()
	}
}

// HasLeft reports whether the user has decided to leave. That waits for a save, which the end of the session would stop.
func (m *Menu) HasLeft() bool {
	if m.saving.Load() {
		return false
	}
	m.stayIfNotSaved()
	return m.Taken != NoExit
}
