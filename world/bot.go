package world

import (
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// maxInputsAtOnce bounds what one query of a bot sends after one tick, and what a UI or a frame system does.
const maxInputsAtOnce = 4096

// BotInputs runs the game's bots that are due after this tick, for v.Player.
func (v *View) BotInputs() ([]Input, error) {
	if v.fatal != nil {
		return nil, v.fatal
	}
	w := v.w
	defer func(l *Local) { v.local = l }(v.local)
	v.local = nil // a bot plays alike on any peer
	var inputs []Input
	add := func(in Input) {
		in.Player = v.Player
		inputs = append(inputs, in)
		if then, bound := w.game.AfterRelease(in); bound {
			inputs = append(inputs, then)
		}
	}
	for i, b := range w.game.Bots {
		if w.tick%int64(b.every) != 0 {
			continue
		}
		v.stream = w.enter(botName, w.tick, b.every)
		var err error
		if b.run != nil {
			err = callGo(botName, func() error {
				played, err := b.run(v)
				for _, in := range played {
					add(in)
				}
				return err
			})
		} else {
			err = w.blame(botName, v.run(w.bots[i], nil, &w.rows, v.reading(func(r *rowReader) error { return readInputs(r, add) })))
		}
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// AfterRelease returns the input that a key would send after the given
// [Release], if its action is bound with one.
func (g Game) AfterRelease(in Input) (Input, bool) {
	for _, b := range g.Bindings {
		if in.Kind == Release && b.Action == in.Action && b.Release != "" {
			in.Kind, in.Action = Tap, b.Release
			return in, true
		}
	}
	return Input{}, false
}

func readInputs(r *rowReader, add func(Input)) error {
	if r.rows.Len() > maxInputsAtOnce {
		return fmt.Errorf("%w: more than %d inputs at once", ErrLimit, maxInputsAtOnce)
	}
	action, x, y, data, hold := r.column("action"), r.column("x"), r.column("y"), r.column("data"), r.column("hold")
	for r.next() {
		in := Input{
			Action: r.text(action), X: r.number(x), Y: r.number(y), NoX: r.isNull(x), NoY: r.isNull(y),
			Data: r.text(data), Blob: r.cell(data).Kind == sqlite.Blob,
		}
		if r.number(hold) != 0 {
			in.Kind = Press
		} else if !r.isNull(hold) {
			in.Kind = Release
		}
		if !r.isNull(action) {
			add(in)
		}
	}
	return r.err
}
