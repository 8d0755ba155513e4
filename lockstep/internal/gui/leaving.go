package gui

// The ways out of a session, and what a host is asked first.

import (
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
)

// exit is a way out of a session or a replay.
type exit uint8

const (
	noExit exit = iota
	toMenu
	toDesktop
)

// leaveButton closes a window that has no menu to go back to.
func (g *gameMenu) leaveButton(label string) form.Button {
	by := toMenu
	if g.scene.origin == nil {
		by = toDesktop
	}
	return form.Button{ID: "leave", Label: label, Press: func() { g.leave(by) }}
}

// leave asks a host first if others are there, and takes a second try for a yes.
func (g *gameMenu) leave(by exit) {
	if g.guests() == 0 && !g.scene.canHandOver() || g.asking == by {
		g.taken = by
		return
	}
	g.open()
	g.asking = by
}

// closeWindow asks nothing if the others can play on.
func (g *gameMenu) closeWindow() {
	if g.scene.canHandOver() {
		g.taken = toDesktop
		return
	}
	g.leave(toDesktop)
}

// guests counts the people who depend on this window as their host.
func (g *gameMenu) guests() (count int) {
	s := g.scene
	if s.origin == nil || !s.hasInvite() || s.live.over {
		return 0
	}
	for _, peer := range s.status.Peers {
		isSelf := peer.Player > 0 && peer.Player == s.status.Player
		if !isSelf && !s.origin.isOwnBot(peer.Player) {
			count++
		}
	}
	return count
}

// question keeps the button that ends the game in one place, since a successor may come or go while it shows.
func (g *gameMenu) question() sheetContent {
	stay := form.Button{ID: backID, Label: "Stay", Primary: true, Press: g.close}
	leave := form.Button{ID: "go", Label: "Leave, the others play on", Press: func() { g.taken = g.asking }}
	end := form.Button{ID: "end", Label: "End the game", Press: g.endForAll}
	switch {
	case g.scene.canHandOver():
		end.Label = "End for everyone"
		const text = "You are the host. Another player can take your place."
		return sheetContent{title: "Leave the game?", text: text, buttons: []form.Button{stay, leave, end}}
	case !g.scene.status.Hosting:
		return sheetContent{title: "Leave the game?", text: "You are no longer the host.", buttons: []form.Button{stay, leave}}
	}
	text := "You are the host, so leaving ends it"
	if count := g.guests(); count == 1 {
		text += " for 1 other person"
	} else if count > 1 {
		text += " for " + format.Int(int64(count)) + " other people"
	}
	return sheetContent{title: "End the game for everyone?", text: text + ".", buttons: []form.Button{stay, end}}
}

func (g *gameMenu) endForAll() {
	g.endsForAll.Store(true)
	g.taken = g.asking
}

// stayIfNotSaved takes back an exit that was waiting for a save, if that has failed. The sheet then says why.
func (g *gameMenu) stayIfNotSaved() {
	failed := g.saveFailed.Swap(false)
	if failed && g.taken != noExit {
		g.asking, g.taken = noExit, noExit
		g.endsForAll.Store(false)
		g.open()
	}
}
