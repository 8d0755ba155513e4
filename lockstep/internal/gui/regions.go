package gui

// How an app divides its window, and paints each part.

import (
	"slices"
	"sync"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// regions are the parts of the window, none of which overlap.
type regions struct {
	top, bottom, panel, stage canvas.Box
}

// barHeights is 0 for a bar that the game hides. The stats bring both back, and a replay needs its timeline.
func (a *app) barHeights() (top, bottom float64) {
	s := &a.scene
	switch {
	case !s.game.Hide.Bars || a.panel.StatsOpen():
		return topBarHeight, bottomHeight(s)
	case s.isReplay():
		return 0, bottomHeight(s)
	}
	return 0, 0
}

// layOut divides the window, and fits the game into the stage.
func (a *app) layOut() regions {
	r := regions{stage: a.window}
	top, bottom := a.barHeights()
	r.top, r.bottom = r.stage.CutTop(top), r.stage.CutBottom(bottom)
	if a.panel.IsOpen() {
		r.panel = r.stage.CutRight(panels.Width)
	}
	a.stage.camera.fit(r.stage, canvas.Pt(float64(a.scene.game.Width), float64(a.scene.game.Height)))
	return r
}

// paint goes from back to front.
func (a *app) paint() {
	ui, s := &a.ui, &a.scene
	heard := a.news.read()
	ui.Begin(a.window, a.mouse.state(), s.now)
	if !s.hasWorld() {
		ui.Fill(a.window, 0, widgets.Backdrop)
		a.cards.paint(ui, a.window, a.gameMenu.addButtons(currentCard(s, heard)))
		return
	}
	r := a.layOut()
	a.stage.paint(ui, r.stage, s, a.panel.Inspected())
	if a.panel.IsOpen() {
		a.panel.Paint(ui, r.panel)
	}
	ui.ClipTo(r.stage)
	a.cards.paint(ui, r.stage, a.gameMenu.addButtons(currentCard(s, heard)))
	area := a.stage.camera.area
	gameHUD := sync.OnceValue(func() hud { return findHUD(s.frame.Shapes, a.stage.view(ui.Ruler, s), area) })
	toasts := heard.toasts
	if r.bottom.H == 0 {
		toasts = append(slices.Clip(toasts), clockAlert(s))
	}
	if !a.gameMenu.isOpen {
		paintToasts(ui, r.stage, toasts, gameHUD, s)
	}
	if field := &a.keyboard.field; field.isOpen() {
		field.paint(ui, area, gameHUD, s.now)
	}
	ui.ClipTo(a.window)
	if r.top.H > 0 {
		a.topBar.paint(ui, r.top, s)
	} else {
		a.gameMenu.paintCornerButton(ui, r.stage, gameHUD)
	}
	if r.bottom.H > 0 {
		a.bottomBar.paint(ui, r.bottom, s)
	}
	if a.help.open {
		a.help.paint(ui, a.window, s, heard.savedIn)
	}
	if a.gameMenu.isOpen {
		a.gameMenu.paint(ui, a.window, heard)
	}
}
