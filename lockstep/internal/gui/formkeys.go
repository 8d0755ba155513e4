package gui

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
)

// padKeysInForms are the keys that a gamepad's buttons stand for.
var padKeysInForms = map[string]ebiten.Key{
	"Up": ebiten.KeyArrowUp, "Down": ebiten.KeyArrowDown, "Left": ebiten.KeyArrowLeft, "Right": ebiten.KeyArrowRight,
	"A": ebiten.KeyEnter, "B": ebiten.KeyEscape,
}

var repeatingInForms = []ebiten.Key{
	ebiten.KeyArrowUp, ebiten.KeyArrowDown, ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyBackspace, ebiten.KeyDelete, ebiten.KeyTab,
}

// formKeyboard turns input into the keys of a form.
type formKeyboard struct {
	clipboard clipboard.Board
	repeater  repeater
}

// read returns the keys also with the error of a paste.
func (k *formKeyboard) read(in *input, now time.Time) (keys form.Keys, err error) {
	keys.Shift = in.chord(ebiten.KeyTab).with&withShift != 0
	keys.Pressed = slices.DeleteFunc(slices.Clone(in.pressed), isMouse)
	for name, key := range padKeysInForms {
		if button, _ := padKeyNamed(name); in.wasPressed(button) {
			keys.Pressed = append(keys.Pressed, key)
		}
	}
	for _, key := range in.pressed {
		if slices.Contains(repeatingInForms, key) {
			k.repeater = repeatFrom(key, now)
		}
	}
	if k.repeater.due(in, now) {
		keys.Pressed = append(keys.Pressed, k.repeater.key)
	}
	switch {
	case in.asksToPaste():
		keys.Pasted, err = k.clipboard.Paste()
	case in.hasEditingChord(ebiten.KeyA):
		keys.SelectAll = true
	default:
		keys.Typed = in.typed
	}
	return keys, err
}

func (in *input) asksToPaste() bool {
	return in.hasEditingChord(ebiten.KeyV) || in.wasPressed(ebiten.KeyInsert) && in.chord(ebiten.KeyInsert).with == withShift
}

// hasEditingChord reports whether a letter was pressed with Ctrl, or with a Mac's Command.
// The letter is wherever the layout has it, or at its place on a US keyboard if the layout has no such letter.
func (in *input) hasEditingChord(usKey ebiten.Key) bool {
	key := usKey
	for candidate, typed := range in.layout {
		if typed == usLayout[usKey] {
			key = candidate
		}
	}
	with := in.chord(key).with &^ withShift
	return in.wasPressed(key) && (with == withCtrl || with == withMeta)
}
