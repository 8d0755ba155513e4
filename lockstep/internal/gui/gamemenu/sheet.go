package gamemenu

// How the game's menu looks, and how it takes input.

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// ButtonWidth is that of the button which opens it.
const ButtonWidth = 60

const (
	gameSheetWidth, gameSheetTitleHeight = 616, 32
	maxSheetLines                        = 3
	choicesInARow                        = 4

	backID form.ID = "back"
)

// Handle takes all keys while the sheet is open.
func (m *Menu) Handle(in *input.State) {
	keys, _ := m.Keys.Read(in, m.Scene.Now) // the sheet has no field to paste in
	switch {
	case keys.Has(ebiten.KeyEscape), keys.Has(shortcuts.MenuKey):
		m.Close()
	case keys.Has(shortcuts.CopyKey):
		m.CopyInvite()
	case keys.Has(shortcuts.SaveKey):
		m.Save()
	default:
		m.form.Handle(keys, m.Scene.Now)
	}
}

// AddButtons gives a card those that belong on it, if any.
func (m *Menu) AddButtons(c *cards.Card) *cards.Card {
	switch {
	case c == nil:
	case !m.Scene.HasWorld() && m.Scene.Origin != nil:
		c.Button = widgets.Button{Label: "Cancel", Click: func() { m.Leave(ToMenu) }}
	case c.Dilemma != nil:
		for _, b := range m.waysOut(c.Dilemma) {
			c.Choices = append(c.Choices, widgets.Button{Label: b.Label, Click: b.Press})
		}
	case c.ShowsInvite:
		c.Button = widgets.Button{Label: "Copy invite", Click: m.CopyInvite}
	}
	return c
}

// PaintCornerButton keeps the menu within the mouse's reach in a game that hides the bars. It gives way to the game's own panels.
func (m *Menu) PaintCornerButton(ui *widgets.UI, stage canvas.Box, findHUD func() drawing.HUD) {
	if m.Scene.Origin == nil {
		return
	}
	slot := canvas.XYWH(stage.Right()-widgets.Gap-ButtonWidth, stage.Y+widgets.Gap, ButtonWidth, form.Height)
	ui.Button(findHUD().Below(slot, stage.Centre().Y), widgets.Button{Label: "Menu", Click: m.Open})
}

// sheetContent is what the sheet says and offers.
type sheetContent struct {
	title, text string
	invite      []string
	// ways say how the relay and the router are, so that nobody sends an invite which cannot work.
	ways []news.Toast
	// choices go in rows of their own, above the buttons.
	choices, buttons []form.Button
}

func (m *Menu) content() sheetContent {
	s := m.Scene
	switch {
	case m.asking != NoExit:
		return m.question()
	case s.Dilemma() != nil:
		return m.dilemmaSheet(s.Dilemma())
	case m.picking && s.CanHandOver():
		return m.successorSheet()
	}
	c := sheetContent{title: s.Game.Name, text: "The game goes on while this is open."}
	c.buttons = []form.Button{{ID: backID, Label: "Back", Primary: true, Press: m.Close}}
	switch {
	case s.IsReplay():
		c.text = "This is a replay."
	case s.LostHost():
		c.title, c.text = cards.FailureTitle(s.Live.Err, true), "Save the game, and you can host it yourself from where it stopped."
	case s.Live.Over:
		c.text = "The session has ended."
	case m.Clock.Asked.Paused && s.Status.Awaited == 0:
		c.text = "The game is paused at tick " + format.Int(s.Status.Tick) + "."
		if s.Seated() || s.Listens() {
			c.buttons[0].Label, c.buttons[0].Press = "Resume", m.resume
		}
	}
	if s.CanHandOver() {
		c.buttons = append(c.buttons, form.Button{ID: "hand over", Label: "Hand over", Press: m.PickSuccessor})
	}
	if s.HasInvite() && !s.Live.Over {
		c.text += " Others join with this invite:"
		c.invite, c.ways = []string{s.Live.Invite}, describeWays(s.Status.Ways)
		c.buttons = append(c.buttons, form.Button{ID: "copy", Label: "Copy invite", Press: m.CopyInvite})
	}
	if !s.IsReplay() {
		c.buttons = append(c.buttons, m.saveButton())
	}
	if s.Origin != nil {
		c.buttons = append(c.buttons, m.leaveButton("Leave to the menu"))
	} else if s.CanHandOver() { // closing the window cannot end the game
		c.buttons = append(c.buttons, m.leaveButton("Leave"))
	}
	return c
}

func (m *Menu) saveButton() form.Button {
	return form.Button{ID: "save", Label: "Save", Press: m.Save}
}

func (m *Menu) resume() {
	m.Clock.TogglePause()
	m.Close()
}

// Paint shows the latest news on the sheet itself, since that is where the answer to a button is looked for.
func (m *Menu) Paint(ui *widgets.UI, window canvas.Box, heard news.Headlines) {
	const newsHeight, choiceHeight = 2*widgets.RowHeight + widgets.Gap, widgets.Margin + form.Height
	m.form.Begin(ui, m.Scene.Now)
	defer m.form.End()
	ui.Dim(window)
	ui.AddHotspot(widgets.Hotspot{Box: window, Click: m.Close})

	c := m.content()
	width := min(gameSheetWidth, window.W-2*widgets.Margin) - 2*widgets.SheetPadding
	text := widgets.Prose(ui.Ruler, c.text, widgets.LeadText, width, maxSheetLines)
	invite := widgets.Code(ui.Ruler, c.invite, width, scene.MaxInviteLines)
	choices := slices.Collect(slices.Chunk(c.choices, choicesInARow))
	height := gameSheetTitleHeight + text.Height() + invite.Height() + float64(len(choices))*choiceHeight
	height += newsHeight + form.Height
	ways := wrapWays(ui, c.ways, width, window.H-2*widgets.SheetPadding-height)
	for _, way := range ways {
		height += way.height()
	}
	inner := window.Centred(width, height)
	room := ui.Sheet(inner.Inset(-widgets.SheetPadding, -widgets.SheetPadding))
	title := room.CutTop(gameSheetTitleHeight)
	ui.CloseButton(&title, m.Close)
	ui.Write(&title, c.title, widgets.TitleText, widgets.Bright)
	ui.Paragraph(&room, text)
	ui.Paragraph(&room, invite)
	for _, row := range choices {
		m.paintChoices(ui, room.CutTop(choiceHeight), row)
	}
	for _, way := range ways {
		way.paint(ui, room.CutTop(way.height()))
	}

	row := room.CutBottom(form.Height)
	m.form.Button(row.CutLeft(c.buttons[0].Width(ui.Ruler)), c.buttons[0])
	m.form.ButtonsAtRight(&row, c.buttons[1:]...)
	latest, found := heard.Foremost(m.Scene.Now)
	isAWay := slices.ContainsFunc(c.ways, func(way news.Toast) bool { return way.Text == format.Sentence(latest.Text) })
	if found && !isAWay {
		wrapNews(ui, latest, width, maxNewsLines).paint(ui, room)
	} else if c.invite != nil && c.ways == nil {
		const hint = "With no relay and no port open in your router, it works only on your own network."
		wrapNews(ui, news.Toast{Text: hint, Tone: widgets.Accent}, width, maxNewsLines).paint(ui, room)
	}
}

func (m *Menu) paintChoices(ui *widgets.UI, row canvas.Box, choices []form.Button) {
	row = row.CutBottom(form.Height)
	width := (row.W - (choicesInARow-1)*form.Gap) / choicesInARow
	for _, b := range choices {
		b.Label = ui.Shorten(b.Label, widgets.StrongText, width-widgets.Margin)
		m.form.Button(row.CutLeft(width), b)
		row.CutLeft(form.Gap)
	}
}
