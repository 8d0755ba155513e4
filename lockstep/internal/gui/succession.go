package gui

// What a window offers in a session that can change its host.

import (
	"context"
	"slices"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// dilemma is a standstill that the user may end, at the risk of two sessions. It shows on a card, for the mouse,
// and on the sheet, for the keyboard too. The sheet never opens by itself, since keys meant for the game would answer it.
type dilemma struct {
	title, text, risk string
	// goOn is the label of the button that takes the risk.
	goOn string
}

var (
	lostHostDilemma = &dilemma{
		title: "The host is gone",
		text:  "Too few players are in reach to choose another. Wait for the host, or take its place.",
		risk:  "If the host is still playing, taking over makes two games.",
		goOn:  "Take over",
	}
	lostMajorityDilemma = &dilemma{
		title: "Too few players",
		text:  "The others may have chosen a new host, so the game is paused until they are back.",
		risk:  "If they are still playing, going on makes two games.",
		goOn:  "Go on anyway",
	}
)

// dilemma is nil unless there is one.
func (s *scene) dilemma() *dilemma {
	switch {
	case s.live.over:
		return nil
	case s.status.CanTakeOver:
		return lostHostDilemma
	case s.status.NoMajority && s.status.Phase == event.Playing:
		return lostMajorityDilemma
	}
	return nil
}

// canHandOver reports whether this is a host with a player who could take its place.
func (s *scene) canHandOver() bool {
	return s.status.Hosting && len(s.status.Successors) > 0 && !s.status.NoMajority && !s.live.over
}

func (d *dilemma) card() *card {
	return &card{dilemma: d, Card: widgets.Card{Title: d.title, Tone: widgets.Warning, Busy: true, Body: d.text, Hint: d.risk}}
}

// waysOut are the buttons of a dilemma.
func (g *gameMenu) waysOut(d *dilemma) []form.Button {
	goOn := form.Button{ID: form.ID(d.goOn), Label: d.goOn}
	switch {
	case d == lostHostDilemma:
		goOn.Press = g.takeOver
	case g.scene.seated() || g.scene.status.Hosting: // a spectator can only wait
		goOn.Press = g.goOnAnyway
	}
	return []form.Button{goOn, g.saveButton(), g.leaveButton("Leave")}
}

func (g *gameMenu) dilemmaSheet(d *dilemma) sheetContent {
	wait := form.Button{ID: backID, Label: "Wait", Primary: true, Press: g.close}
	return sheetContent{title: d.title, text: d.text + " " + d.risk, buttons: append([]form.Button{wait}, g.waysOut(d)...)}
}

func (g *gameMenu) takeOver() { g.changeHost(g.scene.live.session.Takeover) }

func (g *gameMenu) goOnAnyway() {
	g.close()
	g.news.report(g.scene.live.session.Resume())
}

// handOver takes no name for the player with the best links.
func (g *gameMenu) handOver(name string) {
	session := g.scene.live.session
	g.changeHost(func(ctx context.Context) error { return session.Handover(ctx, name) })
}

// changeHost works in the background, for a few seconds at most. The news tells how it went.
func (g *gameMenu) changeHost(change func(context.Context) error) {
	g.close()
	if !g.changingHost.CompareAndSwap(false, true) {
		g.news.post("A change of host is under way", widgets.Accent)
		return
	}
	g.workers.Go(func() {
		defer g.changingHost.Store(false)
		g.news.report(change(context.Background()))
	})
}

func (g *gameMenu) pickSuccessor() {
	g.picking = true
	g.form.Focus(backID)
}

// successorSheet goes by name, so that no button moves when the links change.
func (g *gameMenu) successorSheet() sheetContent {
	c := sheetContent{title: "Who is to host?", text: "You stay in the game. Newcomers will need the new host's invite."}
	for _, name := range slices.Sorted(slices.Values(g.scene.status.Successors)) {
		c.choices = append(c.choices, form.Button{ID: form.ID("player " + name), Label: name, Press: func() { g.handOver(name) }})
	}
	c.buttons = []form.Button{
		{ID: backID, Label: "Cancel", Primary: true, Press: g.close},
		{ID: "best", Label: "Whoever has the best links", Press: func() { g.handOver("") }},
	}
	return c
}
