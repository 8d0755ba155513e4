package gui

import (
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

const fieldWidth, fieldHeight = 560, 38

// textField is the line that a text binding opens. The zero value is closed.
type textField struct {
	binding  world.Binding
	line     form.Line
	repeater input.Repeater
	echo     echo
	// lift is how far it stands above the game's lower edge. It is found once, so that the field stays put.
	lift float64
}

// echo keeps the key that opened a field from being typed in it, also by repeating.
type echo struct {
	key ebiten.Key
	// active lasts until that key is up, and letter is what it types, once that is known.
	active bool
	letter rune
}

// filter returns the letters of a frame that were meant for the field.
func (e *echo) filter(typed []rune, in *input.State) []rune {
	if e.active && e.letter == 0 && len(typed) > 0 {
		e.letter, typed = typed[0], typed[1:]
	} else if e.active && !slices.Contains(in.Pressed, e.key) {
		typed = slices.DeleteFunc(slices.Clone(typed), func(r rune) bool { return r == e.letter })
	}
	e.active = e.active && in.IsDown(e.key)
	return typed
}

func (f *textField) isOpen() bool { return f.binding.Text }

func (f *textField) close() { *f = textField{} }

// open takes the input of the frame in which a chord was pressed.
func (f *textField) open(binding world.Binding, by input.Chord, in *input.State, now time.Time) {
	// With Ctrl and the like, it depends on the system whether a key types.
	types := typesALetter(by.Key) && (by.With&^input.WithShift == 0 || len(in.Typed) > 0)
	*f = textField{binding: binding, echo: echo{key: by.Key, active: types}}
	f.line.Wake(now)
	if slices.ContainsFunc(in.Pressed, func(key ebiten.Key) bool { return key != by.Key && typesALetter(key) }) {
		f.line.Insert(f.echo.filter(in.Typed, in), now)
		return
	}
	// No letter is for the field. The last may be the echo, and any before it come from a held key that was repeating.
	f.echo.filter(in.Typed[max(len(in.Typed)-1, 0):], in)
}

func typesALetter(key ebiten.Key) bool {
	isNumpad := key >= ebiten.KeyNumpad0 && key <= ebiten.KeyNumpadSubtract && key != ebiten.KeyNumpadEnter
	return input.InMainBlock(key) || isNumpad || key == ebiten.KeySpace
}

// handle takes a frame's keys. If they finish a line that is not blank, it returns the input for that.
func (f *textField) handle(in *input.State, now time.Time) (entered world.Input, ok bool) {
	f.line.Insert(f.echo.filter(in.Typed, in), now)
	for _, key := range in.Pressed {
		if f.line.Edit(key, now) {
			f.repeater = input.RepeatFrom(key, now)
		}
	}
	if f.repeater.Due(in, now) {
		f.line.Edit(f.repeater.Key, now)
	}
	switch {
	case in.AsksToGoBack():
		f.close()
	case in.WasPressed(ebiten.KeyEnter, ebiten.KeyNumpadEnter):
		entered = world.Input{Action: f.binding.Action, Data: f.line.String()}
		f.close()
	}
	return entered, strings.TrimSpace(entered.Data) != ""
}

// paint puts the field low in the game's area, above whatever the game keeps there.
func (f *textField) paint(ui *widgets.UI, area canvas.Box, hud func() drawing.HUD, now time.Time) {
	const radius = 8
	b := area.Centred(min(fieldWidth, area.W-2*widgets.Margin), fieldHeight)
	if f.lift == 0 {
		b.Y = area.Bottom() - widgets.Margin - b.H
		f.lift = area.Bottom() - hud().Above(b, area.Centre().Y).Y
	}
	b.Y = max(area.Bottom()-f.lift, area.Y)
	ui.Fill(b, radius, canvas.Faded(widgets.WellFill, 0.94))
	ui.Border(b, radius, 1, widgets.Accent)
	ui.AddHotspot(widgets.Hotspot{Box: b})
	row := b.Inset(widgets.Margin, 0)
	ui.Write(&row, ui.Shorten(input.BindingLabel(f.binding), widgets.StrongText, row.W/3), widgets.StrongText, widgets.Accent)
	row.CutLeft(widgets.Margin)
	if f.line.String() == "" {
		ui.WriteRight(&row, "Enter sends, Esc closes", widgets.SmallText, widgets.Faint)
	}
	f.line.Paint(ui, row, now)
}
