package world

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Code that is not a system runs under these names. Errors show them, and they
// seed its randomness, so recordings depend on them.
const (
	setupName   = "@setup"
	inputName   = "@input"
	drawName    = "@draw"
	botName     = "@bot"
	queryName   = "@query"
	execName    = "@exec"
	dataName    = "@data"
	migrateName = "@migrate"
	assertName  = "@assert"
	testName    = "@test"
	localName   = "@local"
	uiName      = "@ui"
	frameName   = "@frame"
	audioName   = "@audio"
)

// checkSQL prepares all of the game's statements, so that a fault shows at load
// and not on the tick that first needs it. Systems' changes to the schema are
// made and rolled back, since later statements may rest on them.
func (w *World) checkSQL(ctx context.Context) error {
	if err := w.checkMigrations(); err != nil {
		return err
	}
	schema, needsLocal := w.store.SchemaSerial(), w.game.hasLocalSections()
	err := w.store.Try(func() error {
		return w.store.Transact(ctx, w.limits.tick(), func() error {
			if err := w.checkSystems(); err != nil {
				return err
			}
			view := scope{w: w, readOnly: true, named: new(View).param}
			needsLocal = needsLocal || w.checkDrawing(w.store, &view) != nil
			for _, script := range w.bots {
				if err := view.check(script, "action"); err != nil {
					return w.blame(botName, err)
				}
			}
			return w.checkAssertions()
		})
	})
	if err != nil || !needsLocal {
		return err
	}
	return w.checkLocalSQL(ctx, w.store.SchemaSerial() != schema)
}

func (w *World) checkSystems() error {
	keeper := "" // the system that stored a random column name, which no later one has dropped
	for _, s := range w.systems {
		sc := scope{w: w, every: s.every}
		if s.action != "" {
			sc.named = new(Input).param
		}
		if err := sc.check(s.script, ""); err != nil {
			return w.blame(s.name, err)
		}
		if s.run != nil || s.action != "" {
			w.store.ExcuseNames() // Go may drop a table, and @on runs out of turn: only a tick can tell
		}
		if w.store.JudgeNames() == nil {
			keeper = ""
		} else {
			keeper = cmp.Or(keeper, s.name)
		}
	}
	return w.blame(keeper, w.store.JudgeNames())
}

func (sc *scope) check(script *store.Script, needsColumn string) error {
	return sc.checkOn(sc.w.store, script, needsColumn)
}

func (sc *scope) checkOn(db *store.Store, script *store.Script, needsColumn string) error {
	for _, st := range script.Statements {
		if err := sc.ready(db, st, nil); err != nil {
			return err
		}
		if needsColumn != "" && columnIndex(st.Columns, needsColumn) < 0 {
			return &sqltext.LineError{Line: st.Line, Err: fmt.Errorf("the query has no column named %s: add … AS %[1]s", needsColumn)}
		}
		if st.DDL {
			if err := db.Run(st, &sc.w.args, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
