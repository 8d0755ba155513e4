package widgets

import (
	"image/color"
	"math"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// Tag paints a word on a tinted patch at the left of a row, and cuts that part off the row.
func (ui *UI) Tag(row *canvas.Box, text string) {
	tag := row.CutLeft(ui.Measure(text, CaptionText) + Margin)
	ui.Fill(tag.Centred(tag.W, RowHeight), 4, canvas.Faded(Accent, 0.18))
	ui.WriteCentred(tag, text, CaptionText, Accent)
}

const (
	maxToastWidth, maxToastLines = 560, 16
	toastDotWidth, toastPadding  = 24, 5
)

// Toast is a piece of news, wrapped to fit.
type Toast struct {
	Size canvas.Point
	text Paragraph
}

// NewToast cuts a text only if it is too long for the room.
func NewToast(ruler canvas.Ruler, text string, room canvas.Box) Toast {
	maxLines := canvas.Clamp((room.H-2*toastPadding)/Paragraph{font: BodyText}.lineHeight(), 1, maxToastLines)
	t := Toast{text: Prose(ruler, text, BodyText, min(room.W, maxToastWidth)-toastDotWidth-Margin, int(maxLines))}
	for _, line := range t.text.lines {
		t.Size.X = max(t.Size.X, toastDotWidth+ruler.Measure(line, BodyText)+Margin)
	}
	t.Size.Y = 2*toastPadding + float64(len(t.text.lines))*t.text.lineHeight()
	return t
}

// Toast paints one in a box of its size.
func (ui *UI) Toast(b canvas.Box, t Toast, tone color.NRGBA, opacity float64) {
	ui.Fill(b, cornerRadius, canvas.Faded(cardFill, min(opacity, 0.94)))
	b = b.Inset(0, toastPadding)
	ui.Circle(b.CutLeft(toastDotWidth).TopLeft().Plus(canvas.Pt(toastDotWidth/2+1, t.text.lineHeight()/2)), 4, canvas.Faded(tone, opacity))
	for _, line := range t.text.lines {
		row := b.CutTop(t.text.lineHeight())
		ui.Write(&row, line, BodyText, canvas.Faded(Bright, opacity))
	}
}

// ProgressBar fills a share of a box, from 0 to 1.
func (ui *UI) ProgressBar(b canvas.Box, share float64, paint color.NRGBA) {
	ui.Fill(b, b.H/2, WellFill)
	done := b.CutLeft(b.W * canvas.Clamp(share, 0, 1))
	ui.Fill(done, done.H/2, paint)
}

// spinner moves in steps, so that a waiting window draws few frames.
func (ui *UI) spinner(centre canvas.Point, paint color.NRGBA) {
	const (
		dots      = 8
		radius    = 9
		stepEvery = 110 * time.Millisecond
	)
	lead := int(ui.now.UnixNano() / int64(stepEvery) % dots)
	for i := range dots {
		sin, cos := math.Sincos(2 * math.Pi * float64(lead-i) / dots)
		ui.Circle(centre.Plus(canvas.Pt(cos, sin).Times(radius)), 2.2, canvas.Faded(paint, 1-float64(i)/dots))
	}
}
