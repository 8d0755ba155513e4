package widgets

import (
	"image/color"
	"math"
	"time"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
)

// Tag paints a word on a tinted patch at the left of a row, and cuts that part off the row.
func (ui *UI) Tag(row *canvas.Box, text string) {
	tag := row.CutLeft(ui.Measure(text, CaptionText) + Margin)
	ui.Fill(tag.Centred(tag.W, RowHeight), 4, canvas.Faded(Accent, 0.18))
	ui.WriteCentred(tag, text, CaptionText, Accent)
}

// Toast paints a line of news at the bottom left of the room, and cuts that row off it.
func (ui *UI) Toast(room *canvas.Box, text string, tone color.NRGBA, opacity float64) {
	const (
		height   = 28
		maxWidth = 560
		dotWidth = 24
	)
	text = ui.Shorten(text, BodyText, min(room.W, maxWidth)-dotWidth-Margin)
	row := room.CutBottom(height)
	row.W = dotWidth + ui.Measure(text, BodyText) + Margin
	room.CutBottom(Gap)
	ui.Fill(row, cornerRadius, canvas.Faded(cardFill, min(opacity, 0.94)))
	ui.Circle(row.CutLeft(dotWidth).Centre().Plus(canvas.Pt(1, 0)), 4, canvas.Faded(tone, opacity))
	ui.Write(&row, text, BodyText, canvas.Faded(Bright, opacity))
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
