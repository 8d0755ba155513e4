package gui

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
)

// keyboard decides what keys act on: the text field first, then the game's bindings, then the window's shortcuts.
type keyboard struct {
	bindings  *input.Bindings
	news      *news.Feed
	clipboard clipboard.Board
	field     textField
	shortcuts shortcuts.Keys
}

// handle takes the pointer's place in the world, and returns what is asked of the window.
func (k *keyboard) handle(in *input.State, at canvas.Point, s *scene.Scene) (commands []shortcuts.Command) {
	if !slices.Contains(k.bindings.List, k.field.binding) { // the game was reloaded, or has ended
		k.field.close()
	}
	if k.field.isOpen() && in.AsksToPaste() {
		text, err := k.clipboard.Paste()
		k.news.Report(err)
		k.field.line.Paste(text, s.Now)
		return nil
	}
	if k.field.isOpen() {
		if entered, ok := k.field.handle(in, s.Now); ok {
			entered.X, entered.Y = at.X, at.Y
			k.bindings.Send(entered)
		}
		return nil
	}
	// The order of one frame's keys is unknown, so a field that opens takes them all.
	if slices.ContainsFunc(in.Pressed, func(key ebiten.Key) bool { return !input.IsMouse(key) && k.openField(key, in, at, s) }) {
		return nil
	}
	for _, key := range in.Pressed {
		switch c := in.Chord(key); {
		case input.IsMouse(key):
		case k.bindings.Takes(c):
			k.bindings.Press(c, at)
		default:
			commands = append(commands, k.shortcuts.Press(key, in.TypedBy(key), s))
		}
	}
	return append(commands, k.shortcuts.Repeat(in, s.Now))
}

// openField does so if the key has a text binding. All that is held is then let go.
func (k *keyboard) openField(key ebiten.Key, in *input.State, at canvas.Point, s *scene.Scene) (opened bool) {
	for _, bound := range k.bindings.Match(in.Chord(key)) {
		if bound.Text && !k.field.isOpen() {
			k.letGo(at)
			k.field.open(bound.Binding, in.Chord(key), in, s.Now)
			return true
		}
	}
	return false
}

// letGo ends all that is held, when something else takes the keys.
func (k *keyboard) letGo(at canvas.Point) {
	k.bindings.Release(at, func(ebiten.Key) bool { return true })
	k.shortcuts = shortcuts.Keys{}
}
