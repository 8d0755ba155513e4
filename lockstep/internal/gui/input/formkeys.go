package input

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// padKeysInForms are the keys that a gamepad's buttons stand for.
var padKeysInForms = map[string]ebiten.Key{
	"Up": ebiten.KeyArrowUp, "Down": ebiten.KeyArrowDown, "Left": ebiten.KeyArrowLeft, "Right": ebiten.KeyArrowRight,
	"A": ebiten.KeyEnter, "B": ebiten.KeyEscape,
}

var repeatingInForms = []ebiten.Key{
	ebiten.KeyArrowUp, ebiten.KeyArrowDown, ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyBackspace, ebiten.KeyDelete, ebiten.KeyTab,
}

// FormKeyboard turns input into the keys of a form.
type FormKeyboard struct {
	Clipboard clipboard.Board
	repeater  Repeater
}

// Read returns the keys also with the error of a paste.
func (k *FormKeyboard) Read(in *State, now time.Time) (keys form.Keys, err error) {
	keys.Shift = in.Chord(ebiten.KeyTab).With&WithShift != 0
	keys.Pressed = slices.DeleteFunc(slices.Clone(in.Pressed), IsMouse)
	for name, key := range padKeysInForms {
		if button, _ := padKeyNamed(name); in.WasPressed(button) {
			keys.Pressed = append(keys.Pressed, key)
		}
	}
	for _, key := range in.Pressed {
		if slices.Contains(repeatingInForms, key) {
			k.repeater = RepeatFrom(key, now)
		}
	}
	if k.repeater.Due(in, now) {
		keys.Pressed = append(keys.Pressed, k.repeater.Key)
	}
	switch {
	case in.AsksToPaste():
		keys.Pasted, err = k.Clipboard.Paste()
	case in.hasEditingChord(ebiten.KeyA):
		keys.SelectAll = true
	default:
		keys.Typed = in.Typed
	}
	return keys, err
}

// AsksToPaste is true of Ctrl+V, a Mac's Command+V and Shift+Insert.
func (in *State) AsksToPaste() bool {
	return in.hasEditingChord(ebiten.KeyV) || in.WasPressed(ebiten.KeyInsert) && in.Chord(ebiten.KeyInsert).With == WithShift
}

// hasEditingChord reports whether a letter was pressed with Ctrl, or with a Mac's Command.
// The letter is wherever the layout has it, or at its place on a US keyboard if the layout has no such letter.
func (in *State) hasEditingChord(usKey ebiten.Key) bool {
	key := usKey
	for candidate, typed := range in.Layout {
		if typed == USLayout[usKey] {
			key = candidate
		}
	}
	with := in.Chord(key).With &^ WithShift
	return in.WasPressed(key) && (with == withCtrl || with == withMeta)
}

// AsksToGoBack is true of Esc, and of a gamepad's B.
func (in *State) AsksToGoBack() bool {
	padB, _ := padKeyNamed("B")
	return in.WasPressed(ebiten.KeyEscape, padB)
}

// AsksToCancel is for a window with nothing but a card, whose one button cancels.
func (in *State) AsksToCancel(ui *widgets.UI) bool {
	h := ui.HotspotAt(in.Pointer)
	return in.AsksToGoBack() || in.WasPressed(MouseLeft) && h != nil && h.Click != nil
}
