package screens

import (
	"image/color"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// Message is news at the top of a page. Without a title it is none.
type Message struct {
	Title, Text string
	Tone        color.NRGBA
}

// Failure makes a sentence of an error.
func Failure(title string, err error) Message {
	text := format.Sentence(err.Error())
	return Message{Title: title, Text: strings.TrimSuffix(text, ".") + ".", Tone: widgets.Danger}
}

// paintMessage cuts what it needs off the top of a page, and leaves room for a row of controls.
func (m *Menu) paintMessage(ui *widgets.UI, room *canvas.Box) {
	const (
		titleHeight, lineHeight = 36, 18
		roomForControls         = 56
	)
	if m.message.Title == "" {
		return
	}
	room.CutTop(widgets.Gap)
	maxLines := max(int((room.H-roomForControls-titleHeight)/lineHeight), 1)
	lines := ui.Wrap(m.message.Text, widgets.BodyText, room.W-2*padding-2*widgets.Margin, maxLines)
	box := room.CutTop(titleHeight+float64(len(lines))*lineHeight+10).Inset(padding, 0)
	room.CutTop(widgets.Gap)
	ui.Fill(box, 6, canvas.Faded(m.message.Tone, 0.12))
	ui.Border(box, 6, 1, canvas.Faded(m.message.Tone, 0.5))
	title := box.CutTop(titleHeight)
	title.CutRight(widgets.Gap / 2)
	ui.CloseButton(&title, func() { m.message = Message{} })
	title.CutLeft(widgets.Margin)
	ui.Write(&title, m.message.Title, widgets.NameText, m.message.Tone)
	for _, line := range lines {
		row := box.CutTop(lineHeight).Inset(widgets.Margin, 0)
		ui.Write(&row, line, widgets.BodyText, widgets.Bright)
	}
}
