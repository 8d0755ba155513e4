package gamemenu

// What a window offers in a session that can change its host.

import (
	"context"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// waysOut are the buttons of a dilemma.
func (m *Menu) waysOut(d *scene.Dilemma) []form.Button {
	goOn := form.Button{ID: form.ID(d.GoOn), Label: d.GoOn}
	switch {
	case d == scene.LostHostDilemma:
		goOn.Press = m.takeOver
	case m.Scene.Seated() || m.Scene.Status.Hosting: // a spectator can only wait
		goOn.Press = m.goOnAnyway
	}
	return []form.Button{goOn, m.saveButton(), m.leaveButton("Leave")}
}

func (m *Menu) dilemmaSheet(d *scene.Dilemma) sheetContent {
	wait := form.Button{ID: backID, Label: "Wait", Primary: true, Press: m.Close}
	return sheetContent{title: d.Title, text: d.Text + " " + d.Risk, buttons: append([]form.Button{wait}, m.waysOut(d)...)}
}

func (m *Menu) takeOver() { m.changeHost(m.Scene.Live.Session.Takeover) }

func (m *Menu) goOnAnyway() {
	m.Close()
	m.News.Report(m.Scene.Live.Session.Resume())
}

// handOver takes no name for the player with the best links.
func (m *Menu) handOver(name string) {
	session := m.Scene.Live.Session
	m.changeHost(func(ctx context.Context) error { return session.Handover(ctx, name) })
}

// changeHost works in the background, for a few seconds at most. The news tells how it went.
func (m *Menu) changeHost(change func(context.Context) error) {
	m.Close()
	if !m.changingHost.CompareAndSwap(false, true) {
		m.News.Post("A change of host is under way", widgets.Accent)
		return
	}
	m.Workers.Go(func() {
		defer m.changingHost.Store(false)
		m.News.Report(change(context.Background()))
	})
}

// PickSuccessor asks who is to host.
func (m *Menu) PickSuccessor() {
	m.picking = true
	m.form.Focus(backID)
}

// successorSheet goes by name, so that no button moves when the links change.
func (m *Menu) successorSheet() sheetContent {
	c := sheetContent{title: "Who is to host?", text: "You stay in the game. Newcomers will need the new host's invite."}
	for _, name := range slices.Sorted(slices.Values(m.Scene.Status.Successors)) {
		c.choices = append(c.choices, form.Button{ID: form.ID("player " + name), Label: name, Press: func() { m.handOver(name) }})
	}
	c.buttons = []form.Button{
		{ID: backID, Label: "Cancel", Primary: true, Press: m.Close},
		{ID: "best", Label: "Whoever has the best links", Press: func() { m.handOver("") }},
	}
	return c
}
