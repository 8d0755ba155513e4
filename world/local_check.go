package world

// Finding, at load, the faults in the SQL that runs on one peer alone.

import (
	"context"
	"slices"

	"github.com/tickbase/tickbase/world/internal/store"
)

func (g *Game) hasLocalSections() bool {
	return g.Local != "" || len(g.UI) > 0 || len(g.Frame) > 0 || len(g.Audio) > 0
}

// checkLocalSQL works on a copy if systems change the schema, since only what is committed shows beside local.
func (w *World) checkLocalSQL(ctx context.Context, systemsChangeSchema bool) error {
	if !systemsChangeSchema {
		return w.checkBesideLocal(ctx)
	}
	later, err := w.Freeze().Restore(ctx, w.game, Options{Limits: w.limits})
	if err != nil {
		return err
	}
	defer later.Close()
	if err := later.store.Transact(ctx, w.limits.tick(), later.checkSystems); err != nil {
		return err
	}
	err = later.checkBesideLocal(ctx)
	w.drawn = later.drawn
	return err
}

func (w *World) checkBesideLocal(ctx context.Context) error {
	var l Local
	defer l.detach()
	if err := l.prepare(ctx, w); err != nil {
		return err
	}
	if err := l.db.Audit(); err != nil {
		return w.blameDefinition(localName, w.game.Local, err)
	}
	view := l.newView(w)
	if err := w.checkDrawing(l.db, &view.scope); err != nil {
		return err
	}
	for _, a := range w.game.Audio {
		if err := view.checkOn(l.db, l.db.Cached(a.sql), "sound"); err != nil {
			return w.blame(audioName, err)
		}
	}
	var sections []localSection
	for _, ui := range w.game.UI {
		sections = append(sections, localSection{name: uiName + " " + ui.actions[0], sql: ui.sql, input: &Input{}})
	}
	for _, f := range w.game.Frame {
		sections = append(sections, localSection{name: frameName, sql: f.sql})
	}
	for _, section := range sections {
		if err := newLocalCtx(l.newView(w), section).checkOn(l.db, l.db.Cached(section.sql), ""); err != nil {
			return w.blame(section.name, err)
		}
	}
	return nil
}

// drawnQuery is what [World.Lint] needs to know of one query of the drawing.
type drawnQuery struct {
	line    int
	columns []string
}

func (w *World) checkDrawing(db *store.Store, view *scope) error {
	w.drawn = nil
	for _, d := range w.game.Draw {
		script := db.Cached(d.sql)
		if err := view.checkOn(db, script, "shape"); err != nil {
			return w.blame(drawName, err)
		}
		for _, st := range script.Statements {
			w.drawn = append(w.drawn, drawnQuery{line: st.Line, columns: slices.Clone(st.Columns)})
		}
	}
	return nil
}
