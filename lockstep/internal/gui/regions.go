package gui

// How an app divides its window, and paints each part.

import (
	"slices"
	"sync"

	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/gamemenu"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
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
	case !s.Game.Hide.Bars || a.panel.StatsOpen():
		return bars.TopHeight, bars.BottomHeight(s)
	case s.IsReplay():
		return 0, bars.BottomHeight(s)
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
	a.stage.camera.Fit(r.stage, canvas.Pt(float64(a.scene.Game.Width), float64(a.scene.Game.Height)))
	return r
}

// paint goes from back to front.
func (a *app) paint() {
	ui, s := &a.ui, &a.scene
	heard := a.news.Read()
	ui.Begin(a.window, a.mouse.state(), s.Now)
	if !s.HasWorld() {
		ui.Fill(a.window, 0, widgets.Backdrop)
		a.cards.Paint(ui, a.window, a.gameMenu.AddButtons(cards.Current(s, heard)))
		return
	}
	r := a.layOut()
	a.stage.paint(ui, r.stage, s, a.panel.Inspected())
	if a.panel.IsOpen() {
		a.panel.Paint(ui, r.panel)
	}
	ui.ClipTo(r.stage)
	card := cards.Current(s, heard)
	a.cards.Paint(ui, r.stage, a.gameMenu.AddButtons(card))
	area := a.stage.camera.Area
	gameHUD := sync.OnceValue(func() drawing.HUD { return drawing.FindHUD(s.Frame.Shapes, a.stage.view(ui.Ruler, s), area) })
	toasts := slices.DeleteFunc(slices.Clone(heard.Toasts), func(t news.Toast) bool { return card.Says(t.Text) })
	if r.bottom.H == 0 {
		toasts = append(toasts, bars.ClockAlert(s))
	}
	if !a.gameMenu.IsOpen {
		news.PaintToasts(ui, r.stage, toasts, gameHUD, s.Now)
	}
	if field := &a.keyboard.field; field.isOpen() {
		field.paint(ui, area, gameHUD, s.Now)
	}
	ui.ClipTo(a.window)
	if r.top.H > 0 {
		bars.PaintTop(ui, r.top, s, a.topButtons())
	} else {
		a.gameMenu.PaintCornerButton(ui, r.stage, gameHUD)
	}
	if r.bottom.H > 0 {
		bars.PaintBottom(ui, r.bottom, s, &a.clock)
	}
	if a.help.IsOpen {
		a.help.Paint(ui, a.window, s, heard.SavedIn)
	}
	if a.gameMenu.IsOpen {
		a.gameMenu.Paint(ui, a.window, heard)
	}
}

// topButtons are those that act on the window, from right to left.
func (a *app) topButtons() (buttons []bars.TopButton) {
	s := &a.scene
	add := func(width float64, b widgets.Button) {
		buttons = append(buttons, bars.TopButton{Button: b, Width: width})
	}
	add(56, widgets.Button{Label: "Help", On: a.help.IsOpen, Click: a.help.Toggle})
	if !s.IsReplay() {
		add(58, widgets.Button{Label: "Stats", On: a.panel.StatsOpen(), Click: a.panel.ToggleStats})
	}
	if s.HasGameMenu() {
		add(gamemenu.ButtonWidth, widgets.Button{Label: "Menu", On: a.gameMenu.IsOpen, Click: a.gameMenu.Open})
	}
	if s.HasInvite() && !s.Live.Over {
		add(96, widgets.Button{Label: "Copy invite", Click: a.gameMenu.CopyInvite})
	}
	if a.stage.camera.Moved() {
		add(92, widgets.Button{Label: "Reset view", Click: a.stage.camera.Reset})
	}
	return buttons
}
