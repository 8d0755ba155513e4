package form

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	// MaxLetters is the longest line that can be typed or pasted.
	MaxLetters = 1000

	caretBlink = 530 * time.Millisecond
)

// Line is a text that is being edited. The zero value is empty.
type Line struct {
	letters []rune
	// caret is the number of letters before it, and first that of the first letter in sight.
	caret, first int
	// selected means that the next edit replaces all of it.
	selected bool
	editedAt time.Time
}

func (l *Line) String() string { return string(l.letters) }

// Caret is the number of letters before it.
func (l *Line) Caret() int { return l.caret }

// Set replaces the text, as pasting into an empty line would.
func (l *Line) Set(text string) {
	*l = Line{}
	l.Paste(text, time.Time{})
}

// Wake shows the caret at once.
func (l *Line) Wake(now time.Time) { l.editedAt = now }

// Paste inserts a text, with spaces for its line breaks.
func (l *Line) Paste(text string, now time.Time) {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' || r == '\t' })
	l.Insert([]rune(strings.Join(lines, " ")), now)
}

// Insert adds letters at the caret, as far as they fit.
func (l *Line) Insert(typed []rune, now time.Time) {
	for _, letter := range typed {
		if unicode.IsControl(letter) {
			continue
		}
		if l.selected {
			*l = Line{}
		}
		if len(l.letters) < MaxLetters {
			l.letters = slices.Insert(l.letters, l.caret, letter)
			l.caret++
			l.editedAt = now
		}
	}
}

// Edit deletes, or moves the caret.
func (l *Line) Edit(key ebiten.Key, now time.Time) (isEditingKey bool) {
	if l.selected && (key == ebiten.KeyBackspace || key == ebiten.KeyDelete) {
		*l = Line{}
	}
	before, after := max(l.caret-1, 0), min(l.caret+1, len(l.letters))
	switch key {
	case ebiten.KeyBackspace:
		l.letters = slices.Delete(l.letters, before, l.caret)
		l.caret = before
	case ebiten.KeyDelete:
		l.letters = slices.Delete(l.letters, l.caret, after)
	case ebiten.KeyArrowLeft:
		l.caret = before
	case ebiten.KeyArrowRight:
		l.caret = after
	case ebiten.KeyHome:
		l.caret = 0
	case ebiten.KeyEnd:
		l.caret = len(l.letters)
	default:
		return false
	}
	l.selected = false
	l.editedAt = now
	return true
}

// Paint writes the part of the text that has the caret, and the caret.
func (l *Line) Paint(ui *widgets.UI, row canvas.Box, now time.Time) { l.paint(ui, row, l.letters, now) }

// paint takes the letters to show, which are as many as the line's.
func (l *Line) paint(ui *widgets.UI, row canvas.Box, shown []rune, now time.Time) {
	const height = 18
	toCaret := l.scroll(ui.Ruler, shown, row.W)
	text := string(shown[l.first:])
	top := row.Centre().Y - height/2
	if l.selected {
		ui.Fill(canvas.XYWH(row.X, top, min(ui.Measure(text, widgets.LeadText), row.W), height), 0, canvas.Faded(widgets.Accent, 0.4))
	} else if now.Sub(l.editedAt)/caretBlink%2 == 0 {
		ui.Fill(canvas.XYWH(row.X+toCaret, top, 1, height), 0, widgets.Bright)
	}
	ui.Write(&row, text, widgets.LeadText, widgets.Bright)
}

// maxInSight is a number of letters, which keeps them within what a label can hold.
const maxInSight = 120

// scroll keeps the caret in sight, with some of the text before it, and returns how far along it is.
func (l *Line) scroll(ruler canvas.Ruler, shown []rune, width float64) float64 {
	const (
		context     = 8  // letters
		roomForMore = 16 // points, for an ellipsis
	)
	l.first = max(min(l.first, l.caret-context), l.caret-maxInSight, 0)
	for {
		toCaret := ruler.Measure(string(shown[l.first:l.caret]), widgets.LeadText)
		if toCaret <= width-roomForMore || l.first == l.caret {
			return toCaret
		}
		l.first++
	}
}

// pointAt puts the caret before the letter that shows at a distance from the left.
func (l *Line) pointAt(ruler canvas.Ruler, shown []rune, x float64) {
	const halfALetter = 4
	l.selected = false
	l.caret = min(l.first, len(shown))
	for l.caret < min(len(shown), l.first+maxInSight) && ruler.Measure(string(shown[l.first:l.caret]), widgets.LeadText)+halfALetter < x {
		l.caret++
	}
}
