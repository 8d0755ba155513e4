package gamemenu

// The lines of news on the sheet, each behind a coloured dot.

import (
	"image/color"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	newsLineHeight, newsDotWidth = 17, 16
	// A way gets more lines, since what it says ends in advice.
	maxNewsLines, maxWayLines = 2, 4
)

func describeWays(ways []event.Way) (lines []news.Toast) {
	for _, way := range ways {
		line := news.Toast{Text: format.Sentence(way.Message), Tone: widgets.Danger}
		if way.Works {
			line.Tone = widgets.Good
		}
		lines = append(lines, line)
	}
	return lines
}

type wrappedNews struct {
	lines []string
	tone  color.NRGBA
}

func wrapNews(ui *widgets.UI, t news.Toast, width float64, maxLines int) wrappedNews {
	return wrappedNews{lines: ui.Wrap(t.Text, widgets.BodyText, width-newsDotWidth, maxLines), tone: t.Tone}
}

// wrapWays shares the height that is left among them.
func wrapWays(ui *widgets.UI, ways []news.Toast, width, height float64) (wrapped []wrappedNews) {
	for _, way := range ways {
		fitting := int((height/float64(len(ways)) - widgets.Gap) / newsLineHeight)
		wrapped = append(wrapped, wrapNews(ui, way, width, min(max(fitting, 1), maxWayLines)))
	}
	return wrapped
}

func (n wrappedNews) height() float64 { return float64(len(n.lines))*newsLineHeight + widgets.Gap }

func (n wrappedNews) paint(ui *widgets.UI, room canvas.Box) {
	ui.Circle(room.CutLeft(newsDotWidth).Centre().Minus(canvas.Pt(3, 0)), 4, n.tone)
	room = room.Centred(room.W, float64(len(n.lines))*newsLineHeight)
	for _, line := range n.lines {
		row := room.CutTop(newsLineHeight)
		ui.Write(&row, line, widgets.BodyText, widgets.Bright)
	}
}
