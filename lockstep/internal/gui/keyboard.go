package gui

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
)

// keyboard decides what keys act on: the text field first, then the game's bindings, then the window's shortcuts.
type keyboard struct {
	bindings  *bindings
	news      *news
	clipboard clipboard.Board
	field     textField
	shortcuts shortcuts
}

// handle takes the pointer's place in the world, and returns what is asked of the window.
func (k *keyboard) handle(in *input, at canvas.Point, s *scene) (commands []command) {
	if !slices.Contains(k.bindings.list, k.field.binding) { // the game was reloaded, or has ended
		k.field.close()
	}
	if k.field.isOpen() && in.asksToPaste() {
		text, err := k.clipboard.Paste()
		k.news.report(err)
		k.field.line.Paste(text, s.now)
		return nil
	}
	if k.field.isOpen() {
		if entered, ok := k.field.handle(in, s.now); ok {
			entered.X, entered.Y = at.X, at.Y
			k.bindings.send(entered)
		}
		return nil
	}
	// The order of one frame's keys is unknown, so a field that opens takes them all.
	if slices.ContainsFunc(in.pressed, func(key ebiten.Key) bool { return !isMouse(key) && k.openField(key, in, at, s) }) {
		return nil
	}
	for _, key := range in.pressed {
		switch c := in.chord(key); {
		case isMouse(key):
		case k.bindings.takes(c):
			k.bindings.press(c, at)
		default:
			commands = append(commands, k.shortcuts.press(key, in.typedBy(key), s))
		}
	}
	return append(commands, k.shortcuts.repeat(in, s.now))
}

// openField does so if the key has a text binding. All that is held is then let go.
func (k *keyboard) openField(key ebiten.Key, in *input, at canvas.Point, s *scene) (opened bool) {
	for _, bound := range k.bindings.match(in.chord(key)) {
		if bound.Text && !k.field.isOpen() {
			k.letGo(at)
			k.field.open(bound.Binding, in.chord(key), in, s.now)
			return true
		}
	}
	return false
}

// letGo ends all that is held, when something else takes the keys.
func (k *keyboard) letGo(at canvas.Point) {
	k.bindings.release(at, func(ebiten.Key) bool { return true })
	k.shortcuts = shortcuts{}
}
