package world

// Running a game's UI and its frame systems.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Give takes an input from a key, a shape or the console. If its action is one of the game's UI,
// that runs. Any other input is in the effects, to be sent. An error is an [*Error]; the effects count even then.
func (l *Local) Give(ctx context.Context, w *World, in Input) (Effects, error) {
	sent, err := l.followKey(in, !in.isKey() || !w.game.IsUI(in.Action))
	if sent {
		return Effects{Inputs: []Input{in}}, nil
	}
	var all Effects
	if err != nil || !in.isRow() {
		return all, w.blame(uiName, err)
	}
	for _, ui := range w.game.UI {
		if slices.Contains(ui.actions, in.Action) {
			err = graver(err, l.run(ctx, w, localSection{name: uiName + " " + in.Action, sql: ui.sql, run: ui.run, input: &in}, &all))
		}
	}
	return all, err
}

// followKey keeps the list of what is down, and reports whether the input is for the host. A release goes where its press went.
func (l *Local) followKey(in Input, forHost bool) (sent bool, err error) {
	i := slices.IndexFunc(l.down, func(h hold) bool { return h.action == in.Action })
	switch {
	case in.Kind == Press && i < 0 && len(l.down) == 2*MaxHeld:
		return forHost, fmt.Errorf("more than %d actions are down", 2*MaxHeld)
	case in.Kind == Press && i < 0:
		l.down = append(l.down, hold{action: in.Action, sent: forHost})
	case in.Kind == Press:
		l.down[i].sent = l.down[i].sent || forHost
	case in.Kind == Release && i >= 0:
		forHost = l.down[i].sent
		l.down = slices.Delete(l.down, i, i+1)
	}
	return forHost, nil
}

// Frame runs the game's frame systems, dt real seconds after it last did. One that fails changes nothing, and the others still run.
// The error is an [*Error]; the effects count even then.
func (l *Local) Frame(ctx context.Context, w *World, dt float64) (Effects, error) {
	var all Effects
	err := l.prepare(ctx, w)
	if err != nil {
		return all, err
	}
	for _, f := range w.game.Frame {
		err = graver(err, l.run(ctx, w, localSection{name: frameName, sql: f.sql, run: f.run, dt: dt}, &all))
	}
	return all, err
}

// graver is the first error, unless only the second is a runaway, of which the caller must learn.
func graver(first, second error) error {
	if errors.Is(second, ErrRunaway) && !errors.Is(first, ErrRunaway) {
		return second
	}
	return cmp.Or(first, second)
}

// prepare opens the database, and reports a @local that has failed.
func (l *Local) prepare(ctx context.Context, w *World) error {
	err := w.store.Bounded(ctx, w.limits.query(), func() error {
		w.enter(localName, w.tick, 1)
		_, err := l.open(w)
		return err
	})
	if err != nil {
		return w.blame(localName, err)
	}
	return l.setupErr
}

// localSection is a UI with its input, or a frame system with its dt.
type localSection struct {
	name, sql string
	run       func(*LocalCtx) error
	input     *Input
	dt        float64
}

// run adds a section's effects to all, if it succeeds.
func (l *Local) run(ctx context.Context, w *World, section localSection, all *Effects) error {
	if err := l.prepare(ctx, w); err != nil {
		return err
	}
	c := newLocalCtx(l.newView(w), section)
	defer c.expire()
	c.stream = w.enter(section.name, w.tick, 1)
	l.runs++
	w.store.Conn.SkipDraws(l.runs << 32) // so that random() goes on while the tick stands still
	w.store.Conn.AllowPrints(maxPrints)
	sight := l.sight
	err := l.db.TransactLocal(ctx, w.limits.local(), func() error {
		if err := c.perform(section); err != nil {
			return err
		}
		return w.blameSection(section, cmp.Or(l.takeRequests(&c.effects), c.effects.check(&w.game), l.readCamera()))
	})
	prints := printer{running: Printed{Tick: w.tick, System: section.name}}
	prints.turnTo(w.store.Conn, "", w.tick)
	w.store.Conn.AllowPrints(0)
	if err != nil {
		l.sight, l.shown.camera = sight, sight.camera(w.game)
		return w.placed(err, section.name)
	}
	c.effects.Prints = prints.lines
	all.add(c.effects)
	return nil
}

// blameSection places an error that belongs to no one statement on the section's first.
func (w *World) blameSection(section localSection, err error) error {
	if err == nil {
		return nil
	}
	if statements := sqltext.Split(section.sql); len(statements) > 0 {
		err = &sqltext.LineError{Line: statements[0].Line, Err: err}
	}
	return w.blame(section.name, err)
}
