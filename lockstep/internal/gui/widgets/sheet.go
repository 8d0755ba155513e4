package widgets

import (
	"image/color"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// SheetPadding is the room between a sheet's edge and what is on it.
const SheetPadding = 24

// Dim darkens what has been painted in a box, so that a sheet stands out from it.
func (ui *UI) Dim(b canvas.Box) { ui.Fill(b, 0, canvas.Faded(Backdrop, 0.6)) }

// Sheet paints a raised surface that keeps clicks from the game, and returns the room on it.
func (ui *UI) Sheet(b canvas.Box) (room canvas.Box) {
	const radius = 2 * cornerRadius
	ui.Fill(b, radius, cardFill)
	ui.Border(b, radius, 1, Edge)
	ui.AddHotspot(Hotspot{Box: b})
	return b.Inset(SheetPadding, SheetPadding)
}

// Paragraph is wrapped text with a gap above it. Without lines it takes no room.
type Paragraph struct {
	lines []string
	font  canvas.Font
	paint color.NRGBA
	// inWell sets it into a darker box.
	inWell bool
}

// Prose is a paragraph of at most maxLines.
func Prose(ruler canvas.Ruler, text string, font canvas.Font, width float64, maxLines int) Paragraph {
	return Paragraph{lines: ruler.Wrap(text, font, width, maxLines), font: font, paint: Muted}
}

// Code is a paragraph of texts to be read exactly, such as an invite. Each starts a line, and is wrapped to at most maxLines.
func Code(ruler canvas.Ruler, texts []string, width float64, maxLines int) Paragraph {
	p := Paragraph{font: CodeText, paint: Bright, inWell: true}
	for _, text := range texts {
		p.lines = append(p.lines, CodeLines(ruler, text, width, maxLines)...)
	}
	return p
}

// CodeLines wraps one text as [Code] does.
func CodeLines(ruler canvas.Ruler, text string, width float64, maxLines int) []string {
	return ruler.Wrap(text, CodeText, width-2*Margin, maxLines)
}

func (p Paragraph) lineHeight() float64 { return p.font.Height + 6 }

// Height includes the gap above.
func (p Paragraph) Height() float64 {
	switch {
	case len(p.lines) == 0:
		return 0
	case p.inWell:
		return 3*Margin + float64(len(p.lines))*p.lineHeight()
	}
	return Margin + float64(len(p.lines))*p.lineHeight()
}

// Paragraph paints one at the top of the room, and cuts that part off it.
func (ui *UI) Paragraph(room *canvas.Box, p Paragraph) {
	if len(p.lines) == 0 {
		return
	}
	b := room.CutTop(p.Height())
	b.CutTop(Margin)
	if p.inWell {
		ui.Fill(b, cornerRadius, WellFill)
		b = b.Inset(Margin, Margin)
	}
	for _, line := range p.lines {
		row := b.CutTop(p.lineHeight())
		ui.Write(&row, line, p.font, p.paint)
	}
}
