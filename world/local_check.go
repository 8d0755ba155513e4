package world

// Finding, at load, the faults in the SQL that runs on one peer alone.

import (
	"context"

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
	w.drawn, w.heard = later.drawn, later.heard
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
		script := l.db.Cached(a.sql)
		if err := view.checkOn(l.db, script, "sound"); err != nil {
			return w.blame(audioName, err)
		}
		w.heard = append(w.heard, queriesOf(script)...)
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

// queryOutline is what [World.Lint] needs to know of one query of the drawing or the audio.
type queryOutline struct {
	line    int
	columns []string
}

func queriesOf(prepared *store.Script) (queries []queryOutline) {
	for _, st := range prepared.Statements {
		queries = append(queries, queryOutline{line: st.Line, columns: st.Columns})
	}
	return queries
}

func (w *World) checkDrawing(db *store.Store, view *scope) error {
	w.drawn = nil
	for _, d := range w.game.Draw {
		script := db.Cached(d.sql)
		if err := view.checkOn(db, script, "shape"); err != nil {
			return w.blame(drawName, err)
		}
		w.drawn = append(w.drawn, queriesOf(script)...)
	}
	return nil
}
