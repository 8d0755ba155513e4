package drawing

import (
	"cmp"
	"image/color"
	"iter"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
)

const (
	defaultTextHeight = 16 // in the game's units
	// A background reaches this share of a line's height beyond the text: at its sides, and above and below.
	backgroundSides, backgroundEnds = 0.5, 0.25
	// maxTextBytes and maxTextLines bound one shape.
	maxTextBytes, maxTextLines = 1 << 14, 256
)

// textBlock is a text shape, in the window's points.
type textBlock struct {
	text  string
	at    canvas.Point
	font  canvas.Font
	ruler canvas.Ruler
	// anchor is the share of each line that lies to the left of at.
	anchor     float64
	background color.NRGBA
	// wrapAt is 0 if lines end only where the text says.
	wrapAt float64
}

func (v *View) text(p *Placed) textBlock {
	s := p.shape
	t := textBlock{text: safetext.Cut(s.Text, maxTextBytes), at: p.from, ruler: v.Ruler, background: s.Background}
	t.font = canvas.Font{Typeface: canvas.Regular, Own: v.Art.font, Height: p.length(cmp.Or(s.H, defaultTextHeight))}
	if s.Align != 0 {
		t.wrapAt = p.length(s.W)
	}
	switch s.Align {
	case world.AlignCenter:
		t.anchor = 0.5
	case world.AlignRight:
		t.anchor = 1
	}
	return t
}

// mayTouch is false if the text is surely outside a box. It measures nothing, since that is slow.
func (t textBlock) mayTouch(b canvas.Box) bool {
	width := t.font.Height * float64(len(t.text)+1) // no byte takes more room than the text's height
	lines := strings.Count(t.text, "\n") + 1
	if t.wrapAt > 0 && t.wrapAt < width {
		width, lines = t.wrapAt, len(t.text)
	}
	shared := b.Overlap(t.box(width, float64(lines)*t.font.Height))
	return shared.W > 0 && shared.H > 0
}

// box is where a text of that size lies, with its background.
func (t textBlock) box(width, height float64) canvas.Box {
	b := canvas.XYWH(t.at.X-t.anchor*width, t.at.Y, width, height)
	if !t.hasBackground() {
		return b
	}
	return b.Inset(-backgroundSides*t.font.Height, -backgroundEnds*t.font.Height)
}

func (t textBlock) hasBackground() bool { return t.background.A > 0 && t.text != "" }

// lines gives each line with the top of its row.
func (t textBlock) lines() iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		count := 0
		for paragraph := range strings.Lines(t.text) {
			lines := []string{strings.TrimRight(paragraph, "\r\n")}
			if t.wrapAt > 0 && lines[0] != "" {
				lines = t.ruler.Wrap(lines[0], t.font, t.wrapAt, maxTextLines)
			}
			for _, line := range lines {
				if count == maxTextLines || !yield(line, t.at.Y+float64(count)*t.font.Height) {
					return
				}
				count++
			}
		}
	}
}

// bounds includes the background.
func (t textBlock) bounds() canvas.Box {
	width, bottom := 0.0, t.at.Y
	for line, top := range t.lines() {
		width, bottom = max(width, t.ruler.Measure(line, t.font)), top+t.font.Height
	}
	return t.box(width, bottom-t.at.Y)
}

// paint returns about how many bytes it has laid out: none if nothing of it could be seen in the area.
func (t textBlock) paint(c *canvas.Canvas, area canvas.Box, paint color.NRGBA) (laidOut int) {
	if paint.A == 0 && !t.hasBackground() || !c.Legible(t.font) || !t.mayTouch(area) {
		return 0
	}
	if t.hasBackground() {
		limit := area.Inset(-t.font.Height, -t.font.Height) // a text may be enormous
		c.Fill(limit.Overlap(t.bounds()), backgroundEnds*t.font.Height, t.background)
	}
	for line, top := range t.lines() {
		left := t.at.X
		if t.anchor > 0 {
			left -= t.anchor * t.ruler.Measure(line, t.font)
		}
		c.Text(line, canvas.Pt(left, top), t.font, paint)
	}
	if t.wrapAt > 0 {
		return len(t.text)
	}
	return min(len(t.text), (strings.Count(t.text, "\n")+1)*canvas.MaxLabelBytes) // the rest of a long line is never read
}
