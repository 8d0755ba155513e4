package gui

// How the game's menu looks, and how it takes input.

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

const (
	gameSheetWidth, gameSheetTitleHeight = 616, 32
	// maxInviteLines holds the longest invite in the narrowest window.
	maxInviteLines = 8
	maxSheetLines  = 3
	choicesInARow  = 4

	backID form.ID = "back"
)

// handle takes all keys while the sheet is open.
func (g *gameMenu) handle(in *input) {
	keys, _ := g.keys.read(in, g.scene.now) // the sheet has no field to paste in
	switch {
	case keys.Has(ebiten.KeyEscape), keys.Has(gameMenuKey):
		g.close()
	case keys.Has(copyKey):
		g.copyInvite()
	case keys.Has(saveKey):
		g.save()
	default:
		g.form.Handle(keys, g.scene.now)
	}
}

// handleStart lets the user give up on a session that is yet to start.
func (g *gameMenu) handleStart(in *input, m *mouse) {
	m.pointer = in.pointer
	if g.scene.origin != nil && asksToCancel(in, m.ui) {
		g.leave(toMenu)
	}
}

// asksToCancel is for a window with nothing but a card, whose one button cancels.
func asksToCancel(in *input, ui *widgets.UI) bool {
	h := ui.HotspotAt(in.pointer)
	padB, _ := padKeyNamed("B")
	return in.wasPressed(ebiten.KeyEscape, padB) || in.wasPressed(mouseLeft) && h != nil && h.Click != nil
}

// addButtons gives a card those that belong on it, if any.
func (g *gameMenu) addButtons(c *card) *card {
	switch {
	case c == nil:
	case !g.scene.hasWorld() && g.scene.origin != nil:
		c.Button = widgets.Button{Label: "Cancel", Click: func() { g.leave(toMenu) }}
	case c.dilemma != nil:
		for _, b := range g.waysOut(c.dilemma) {
			c.Choices = append(c.Choices, widgets.Button{Label: b.Label, Click: b.Press})
		}
	case c.showsInvite:
		c.Button = widgets.Button{Label: "Copy invite", Click: g.copyInvite}
	}
	return c
}

// paintCornerButton keeps the menu within the mouse's reach in a game that hides the bars. It gives way to the game's own panels.
func (g *gameMenu) paintCornerButton(ui *widgets.UI, stage canvas.Box, findHUD func() hud) {
	if g.scene.origin == nil {
		return
	}
	slot := canvas.XYWH(stage.Right()-widgets.Gap-menuButtonWidth, stage.Y+widgets.Gap, menuButtonWidth, form.Height)
	ui.Button(findHUD().below(slot, stage.Centre().Y), widgets.Button{Label: "Menu", Click: g.open})
}

// sheetContent is what the sheet says and offers.
type sheetContent struct {
	title, text string
	invite      []string
	// ways say how the relay and the router are, so that nobody sends an invite which cannot work.
	ways []toast
	// choices go in rows of their own, above the buttons.
	choices, buttons []form.Button
}

func (g *gameMenu) content() sheetContent {
	s := g.scene
	switch {
	case g.asking != noExit:
		return g.question()
	case s.dilemma() != nil:
		return g.dilemmaSheet(s.dilemma())
	case g.picking && s.canHandOver():
		return g.successorSheet()
	}
	c := sheetContent{title: s.game.Name, text: "The game goes on while this is open."}
	c.buttons = []form.Button{{ID: backID, Label: "Back", Primary: true, Press: g.close}}
	switch {
	case s.isReplay():
		c.text = "This is a replay."
	case s.lostHost():
		c.title, c.text = failureTitle(s.live.err, true), "Save the game, and you can host it yourself from where it stopped."
	case s.live.over:
		c.text = "The session has ended."
	case g.clock.asked.paused && s.status.Awaited == 0:
		c.text = "The game is paused at tick " + format.Int(s.status.Tick) + "."
		if s.seated() || s.listens() {
			c.buttons[0].Label, c.buttons[0].Press = "Resume", g.resume
		}
	}
	if s.canHandOver() {
		c.buttons = append(c.buttons, form.Button{ID: "hand over", Label: "Hand over", Press: g.pickSuccessor})
	}
	if s.hasInvite() && !s.live.over {
		c.text += " Others join with this invite:"
		c.invite, c.ways = []string{s.live.invite}, describeWays(s.status.Ways)
		c.buttons = append(c.buttons, form.Button{ID: "copy", Label: "Copy invite", Press: g.copyInvite})
	}
	if !s.isReplay() {
		c.buttons = append(c.buttons, g.saveButton())
	}
	if s.origin != nil {
		c.buttons = append(c.buttons, g.leaveButton("Leave to the menu"))
	} else if s.canHandOver() { // closing the window cannot end the game
		c.buttons = append(c.buttons, g.leaveButton("Leave"))
	}
	return c
}

func (g *gameMenu) saveButton() form.Button {
	return form.Button{ID: "save", Label: "Save", Press: g.save}
}

func describeWays(ways []event.Way) (lines []toast) {
	for _, way := range ways {
		line := toast{text: format.Sentence(menu.WithoutFlags(way.Message)), tone: widgets.Danger}
		if way.Works {
			line.tone = widgets.Good
		}
		lines = append(lines, line)
	}
	return lines
}

func (g *gameMenu) resume() {
	g.clock.togglePause()
	g.close()
}

// paint shows the latest news on the sheet itself, since that is where the answer to a button is looked for.
func (g *gameMenu) paint(ui *widgets.UI, window canvas.Box, heard headlines) {
	const newsHeight, choiceHeight = 2*widgets.RowHeight + widgets.Gap, widgets.Margin + form.Height
	g.form.Begin(ui, g.scene.now)
	defer g.form.End()
	ui.Dim(window)
	ui.AddHotspot(widgets.Hotspot{Box: window, Click: g.close})

	c := g.content()
	width := min(gameSheetWidth, window.W-2*widgets.Margin) - 2*widgets.SheetPadding
	text := widgets.Prose(ui.Ruler, c.text, widgets.LeadText, width, maxSheetLines)
	invite := widgets.Code(ui.Ruler, c.invite, width, maxInviteLines)
	choices := slices.Collect(slices.Chunk(c.choices, choicesInARow))
	height := gameSheetTitleHeight + text.Height() + invite.Height() + float64(len(choices))*choiceHeight
	inner := window.Centred(width, height+float64(1+len(c.ways))*newsHeight+form.Height)
	room := ui.Sheet(inner.Inset(-widgets.SheetPadding, -widgets.SheetPadding))
	title := room.CutTop(gameSheetTitleHeight)
	ui.CloseButton(&title, g.close)
	ui.Write(&title, c.title, widgets.TitleText, widgets.Bright)
	ui.Paragraph(&room, text)
	ui.Paragraph(&room, invite)
	for _, row := range choices {
		g.paintChoices(ui, room.CutTop(choiceHeight), row)
	}
	for _, way := range c.ways {
		paintNews(ui, room.CutTop(newsHeight), way)
	}

	row := room.CutBottom(form.Height)
	g.form.Button(row.CutLeft(c.buttons[0].Width(ui.Ruler)), c.buttons[0])
	g.form.ButtonsAtRight(&row, c.buttons[1:]...)
	if latest, found := heard.foremost(g.scene.now); found {
		paintNews(ui, room, latest)
	} else if c.invite != nil && c.ways == nil {
		const hint = "With no relay and no port open in your router, it works only on your own network."
		paintNews(ui, room, toast{text: hint, tone: widgets.Accent})
	}
}

func (g *gameMenu) paintChoices(ui *widgets.UI, row canvas.Box, choices []form.Button) {
	row = row.CutBottom(form.Height)
	width := (row.W - (choicesInARow-1)*form.Gap) / choicesInARow
	for _, b := range choices {
		b.Label = ui.Shorten(b.Label, widgets.StrongText, width-widgets.Margin)
		g.form.Button(row.CutLeft(width), b)
		row.CutLeft(form.Gap)
	}
}

func paintNews(ui *widgets.UI, room canvas.Box, t toast) {
	const lineHeight, dotWidth = 17, 16
	ui.Circle(room.CutLeft(dotWidth).Centre().Minus(canvas.Pt(3, 0)), 4, t.tone)
	lines := ui.Wrap(t.text, widgets.BodyText, room.W, 2)
	room = room.Centred(room.W, float64(len(lines))*lineHeight)
	for _, line := range lines {
		row := room.CutTop(lineHeight)
		ui.Write(&row, line, widgets.BodyText, widgets.Bright)
	}
}
