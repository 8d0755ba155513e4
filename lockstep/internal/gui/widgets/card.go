package widgets

import (
	"image/color"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

const (
	minCardWidth, maxCardWidth = 440, 720
	cardTitleHeight            = 30
	cardProgressHeight         = 44
	cardChoicesHeight          = Margin + buttonHeight
	// maxParagraphLines bounds each part of a card, whose text may come from anyone.
	maxParagraphLines = 10
)

// Placement is where a card goes.
type Placement uint8

// The placements.
const (
	// OverGame is in the middle, and dims what is behind it.
	OverGame Placement = iota
	// Alone is in the middle of an empty window.
	Alone
	// InCorner is for news that does not stop the game.
	InCorner
)

// Card is a message on a sheet.
type Card struct {
	Title, Body string
	Tone        color.NRGBA
	// Code holds lines to be read exactly, such as an invite or an error.
	Code []string
	Hint string
	// Busy shows a spinner.
	Busy bool
	// Progress is shown if it has a total.
	Progress  Progress
	Placement Placement
	// Close, if set, is what its close button does.
	Close func()
	// Button goes beside the title, if it has a label.
	Button Button
	// Choices go in a row at the bottom.
	Choices []Button
}

// Progress is how far some work has got.
type Progress struct {
	Done, Total int64
	Caption     string
}

// Card paints one within an area.
func (ui *UI) Card(area canvas.Box, card *Card) {
	width := min(card.width(ui.Ruler), area.W-2*Margin)
	paragraphs := card.fittingParagraphs(ui.Ruler, width-2*SheetPadding, area.H)
	height := card.height(paragraphs)

	b := area.Centred(width, height)
	switch card.Placement {
	case OverGame:
		ui.Dim(area)
	case InCorner:
		b.X, b.Y = area.Right()-Margin-width, area.Bottom()-Margin-height
	}
	b.Y = max(b.Y, area.Y)
	room := ui.Sheet(b)
	card.paintTitle(ui, room.CutTop(cardTitleHeight))
	for _, p := range paragraphs {
		ui.Paragraph(&room, p)
	}
	if len(card.Choices) > 0 {
		card.paintChoices(ui, room.CutBottom(buttonHeight))
	}
	if p := card.Progress; p.Total > 0 {
		caption := room.CutBottom(RowHeight)
		ui.ProgressBar(room.CutBottom(14).Inset(0, 3), float64(p.Done)/float64(p.Total), card.Tone)
		ui.Write(&caption, p.Caption, SmallText, Muted)
	}
}

// width grows to keep an invite or an error on one line.
func (card *Card) width(ruler canvas.Ruler) float64 {
	width := float64(minCardWidth)
	for _, line := range card.Code {
		width = max(width, ruler.Measure(line, CodeText)+2*SheetPadding+2*Margin+1)
	}
	return min(width, maxCardWidth)
}

func (card *Card) height(paragraphs []Paragraph) float64 {
	height := float64(2*SheetPadding + cardTitleHeight)
	for _, p := range paragraphs {
		height += p.Height()
	}
	if card.Progress.Total > 0 {
		height += cardProgressHeight
	}
	if len(card.Choices) > 0 {
		height += cardChoicesHeight
	}
	return height
}

// fittingParagraphs gives each paragraph fewer lines, down to one, while the card would be taller than maxHeight.
func (card *Card) fittingParagraphs(ruler canvas.Ruler, width, maxHeight float64) []Paragraph {
	for maxLines := maxParagraphLines; ; maxLines-- {
		paragraphs := card.paragraphs(ruler, width, maxLines)
		if maxLines == 1 || card.height(paragraphs) <= maxHeight {
			return paragraphs
		}
	}
}

func (card *Card) paragraphs(ruler canvas.Ruler, width float64, maxLines int) []Paragraph {
	// The texts in Code share the lines, but get two each unless maxLines is 1.
	linesEach := max(maxLines/max(len(card.Code), 1), min(maxLines, 2))
	return []Paragraph{
		Prose(ruler, card.Body, LeadText, width, maxLines),
		Code(ruler, card.Code, width, linesEach),
		Prose(ruler, card.Hint, SmallText, width, maxLines),
	}
}

func (card *Card) paintChoices(ui *UI, row canvas.Box) {
	for _, b := range slices.Backward(card.Choices) {
		ui.Button(row.CutRight(b.slotWidth(ui.Ruler)), b)
	}
}

func (card *Card) paintTitle(ui *UI, row canvas.Box) {
	mark := row.CutLeft(24).Centre()
	if card.Busy {
		ui.spinner(mark, card.Tone)
	} else {
		ui.Circle(mark, 12, canvas.Faded(card.Tone, 0.2))
		ui.Circle(mark, 6, card.Tone)
	}
	if card.Close != nil {
		ui.CloseButton(&row, card.Close)
	}
	if card.Button.Label != "" {
		ui.Button(row.CutRight(card.Button.slotWidth(ui.Ruler)), card.Button)
	}
	row.CutLeft(Margin)
	ui.Write(&row, card.Title, TitleText, Bright)
}
