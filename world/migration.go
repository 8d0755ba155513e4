package world

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Migration takes a world of one version to the next, as the first part of [World.Upgrade]. It is needed only to rename,
// drop or recompute. No foreign key acts meanwhile, and ALTER TABLE works on components. Make one with [MigrateSQL] or [MigrateGo].
type Migration struct {
	from int
	sql  string
	run  func(*Ctx) error
}

// MigrateSQL is a migration from that version, of one or more statements.
func MigrateSQL(from int, sql string) Migration { return Migration{from: from, sql: sql} }

// MigrateGo is a migration from that version, in Go.
func MigrateGo(from int, run func(*Ctx) error) Migration { return Migration{from: from, run: run} }

func (m Migration) section() string { return fmt.Sprint(migrateName, " ", m.from) }

// checkMigrations finds what shows without a world of their version.
func (w *World) checkMigrations() error {
	version, ordered := w.game.VersionNumber()
	for _, m := range w.game.Migrations {
		line := 0
		for i, st := range store.Parse(m.sql).Statements {
			if i == 0 {
				line = st.Line
			}
			if err := w.store.CheckSyntax(st); err != nil {
				return w.blame(m.section(), err)
			}
		}
		if !ordered || m.from >= version {
			const text = "it leads from version %d to %d, so it would never run: raise @version to %[2]d or more"
			return w.blame(m.section(), &sqltext.LineError{Line: line, Err: fmt.Errorf(text, m.from, m.from+1)})
		}
	}
	return nil
}

// migrate returns the folded names of the tables that the step's SQL has written.
func (w *World) migrate(m Migration) (written []string, err error) {
	c := w.enterSystem(m.section(), w.tick, 1, nil)
	c.migrating = true
	if m.run != nil {
		err = c.call(m.section(), m.run)
	} else {
		err = w.blame(m.section(), c.run(store.Parse(m.sql), nil, nil, nil))
	}
	if err != nil && !errors.Is(err, ErrLimit) && !errors.Is(err, ErrNotAllowed) {
		fault := w.placed(err, m.section())
		fault.Err = fmt.Errorf("%w (a step finds the tables as the save and the earlier steps have left them)", fault.Err)
	}
	return c.written, err
}

// passedMigrations warns if the step to a world's own version was edited after the world had got there.
func passedMigrations(old, game Game) []string {
	version, _ := game.VersionNumber()
	lastStep := func(g Game) (sql string) {
		for _, m := range g.Migrations {
			if m.from == version-1 {
				sql += m.sql + "\n;"
			}
		}
		return digest(sql, false)
	}
	if old.Version != game.Version || lastStep(old) == lastStep(game) {
		return nil
	}
	const text = "@migrate %d does not run, since this world is at version %d already: for it, write @migrate %[2]d and @version %d"
	return []string{fmt.Sprintf(text, version-1, version, version+1)}
}
