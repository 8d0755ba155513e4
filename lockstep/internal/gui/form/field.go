package form

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// Field is a place to type a line.
type Field struct {
	ID   ID
	Line *Line
	// Hint shows while it is empty.
	Hint string
	// Secret shows dots for letters.
	Secret bool
}

func (field *Field) shown() []rune {
	if field.Secret {
		return slices.Repeat([]rune{'•'}, len(field.Line.letters))
	}
	return field.Line.letters
}

func (field *Field) take(keys Keys, now time.Time) {
	if keys.SelectAll {
		field.Line.selected = len(field.Line.letters) > 0
	}
	field.Line.Paste(keys.Pasted, now)
	field.Line.Insert(keys.Typed, now)
}

// Field paints one that fills a box.
func (f *Form) Field(box canvas.Box, field Field) {
	ui, line := f.ui, field.Line
	ui.Fill(box, radius, widgets.WellFill)
	ui.Border(box, radius, 1, widgets.Edge)
	row := box.Inset(10, 0)
	if len(line.letters) == 0 {
		hint := row.Inset(2, 0)
		ui.Write(&hint, field.Hint, widgets.BodyText, widgets.Faint)
	}
	if field.ID == f.focus {
		if f.focusMoved {
			line.Wake(f.now)
		}
		line.paint(ui, row, field.shown(), f.now)
	} else {
		line.first, line.selected = 0, false
		text := row
		ui.Write(&text, string(field.shown()), widgets.LeadText, widgets.Bright)
	}
	ui.AddHotspot(widgets.Hotspot{Box: box, Slide: func(at canvas.Point) {
		f.Focus(field.ID)
		line.pointAt(ui.Ruler, field.shown(), at.X-row.X)
	}})
	f.add(control{id: field.ID, box: box, field: &field})
}
