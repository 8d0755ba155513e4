package panels

import (
	"image/color"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const maxSamples = 120

// series holds the latest samples of one figure, oldest first.
type series []float64

// with adds a sample, and drops the oldest if the series is full.
func (s series) with(value float64) series {
	if len(s) == maxSamples {
		s = s[1:]
	}
	return append(s, value)
}

func (s series) last() float64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1]
}

func (s series) peak() (highest float64) {
	for _, value := range s {
		highest = max(highest, value)
	}
	return highest
}

// plot draws a bar for each sample, the newest on the right. A sample as large as top fills the height.
func (s series) plot(ui *widgets.UI, b canvas.Box, top float64, tone color.NRGBA) {
	ui.Fill(b, 3, widgets.WellFill)
	b = b.Inset(0, 1)
	width := b.W / maxSamples
	for _, value := range slices.Backward(s) {
		slot := b.CutRight(width)
		bar := slot.CutBottom(max(b.H*value/top, 1))
		ui.Fill(bar, 0, canvas.Faded(tone, 0.3))
		ui.Fill(bar.CutTop(1), 0, tone)
	}
}
