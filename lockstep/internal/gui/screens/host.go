package screens

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

const (
	tileHeight, minTileWidth = 52, 130
	stepperWidth             = 112
)

// audienceWords has each one's label, and what it means.
var audienceWords = map[menu.Audience]struct{ label, meaning string }{
	menu.OnlyMe:  {label: "Only me", meaning: "Nothing leaves this computer."},
	menu.Invited: {label: "With the invite", meaning: "Whoever has the invite can join. Copy it once the game is open, and send it."},
	menu.Network: {label: "This network", meaning: "Everyone on this network sees the game, and can join. Others need the invite."},
}

func (m *Menu) hostContent() content {
	start := form.Button{ID: startID, Label: "Host the game", Primary: true}
	if m.game() < 0 {
		return content{title: "Host a game", buttons: []form.Button{start}, body: func(ui *widgets.UI, column *canvas.Box) {
			note(ui, column, "This program has no games of its own. It can join others', and load saves.")
		}}
	}
	start.Press = func() { m.start(menu.Plan{}) }
	return content{title: "Host a game", body: m.paintHosting, note: "It saves by itself as you play.", buttons: []form.Button{start}}
}

func (m *Menu) paintHosting(ui *widgets.UI, column *canvas.Box) {
	m.paintGames(ui, column)
	m.paintBots(ui, column)
	m.paintAudience(ui, column)
	if m.chosen.Audience != menu.OnlyMe {
		m.paintElsewhere(ui, column)
	}
}

func (m *Menu) paintGames(ui *widgets.UI, column *canvas.Box) {
	games := m.setup.Games
	caption(ui, column, "GAME")
	across := max(min(int(column.W/minTileWidth), len(games)), 2)
	boxes := grid(column, len(games), across, tileHeight)
	m.form.Choice(form.Choice{ID: "game", Boxes: boxes, Chosen: m.game(), Choose: func(i int) { m.chosen.Game = games[i].ID }})
	for i, box := range boxes {
		label(ui, box.Inset(widgets.Margin, 0), games[i].Name, playerRange(games[i]))
	}
}

func playerRange(g menu.Game) string {
	least := max(g.MinPlayers, 1)
	switch g.MaxPlayers {
	case 0:
		return fmt.Sprintf("%d or more players", least)
	case least:
		return format.Count(int64(least), "player")
	}
	return fmt.Sprintf("%d to %d players", least, g.MaxPlayers)
}

func (m *Menu) paintBots(ui *widgets.UI, column *canvas.Box) {
	most := m.setup.Games[m.game()].MaxBots
	caption(ui, column, "BOTS")
	row := column.CutTop(form.Height)
	column.CutTop(form.Gap)
	if most == 0 {
		ui.Write(&row, "This game has none.", widgets.BodyText, widgets.Muted)
		return
	}
	m.form.Stepper(row.CutLeft(stepperWidth), "bots", &m.chosen.Bots, most)
	row.CutLeft(widgets.Margin)
	ui.Write(&row, "Each takes a player's seat.", widgets.SmallText, widgets.Muted)
}

func (m *Menu) paintAudience(ui *widgets.UI, column *canvas.Box) {
	caption(ui, column, "WHO MAY JOIN")
	boxes := grid(column, len(menu.Audiences), len(menu.Audiences), form.Height)
	m.form.Choice(form.Choice{
		ID: "who", Boxes: boxes, Chosen: slices.Index(menu.Audiences, m.chosen.Audience),
		Choose: func(i int) { m.chosen.Audience = menu.Audiences[i] },
	})
	for i, box := range boxes {
		ui.WriteCentred(box, audienceWords[menu.Audiences[i]].label, widgets.StrongText, widgets.Bright)
	}
	note(ui, column, audienceWords[m.chosen.Audience].meaning)
}

// paintElsewhere offers the two ways past the host's router.
func (m *Menu) paintElsewhere(ui *widgets.UI, column *canvas.Box) {
	caption(ui, column, "FRIENDS ON OTHER NETWORKS")
	row := column.CutTop(form.Height)
	m.form.Check(&row, "map", "Ask my router to let them in", &m.chosen.MapPort)
	row.CutLeft(2 * widgets.Margin)
	m.form.Check(&row, "use relay", "Use a relay", &m.chosen.UseRelay)
	column.CutTop(form.Gap)
	if !m.chosen.UseRelay {
		note(ui, column, "Unless you forward a port, they need one of these. Not every router agrees, and someone must run the relay.")
		return
	}
	m.paintPastable(column, form.Field{ID: relayID, Line: &m.relay, Hint: "The relay's address, as HOST:PORT"}, m.relay.Set)
	m.paintPastable(column, form.Field{ID: secretID, Line: &m.secret, Hint: "Its secret", Secret: true}, m.secret.Set)
}

// paintPastable cuts a row off a column, for a field with a button that pastes.
func (m *Menu) paintPastable(column *canvas.Box, field form.Field, take func(pasted string)) {
	const buttonWidth = 72
	row := column.CutTop(form.Height)
	column.CutTop(form.Gap)
	button := row.CutRight(buttonWidth)
	row.CutRight(form.Gap)
	m.form.Field(row, field)
	m.form.Button(button, form.Button{ID: field.ID + " paste", Label: "Paste", Press: func() {
		if text, err := m.clipboard.Paste(); err != nil {
			m.Tell(PasteFailure(err))
		} else {
			take(text)
		}
	}})
}

// PasteFailure takes the clipboard's error.
func PasteFailure(err error) Message { return Failure("Nothing was pasted", err) }
