package world

import (
	"fmt"

	"github.com/tickbase/tickbase/world/internal/guard"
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
		for i, st := range sqltext.Split(m.sql) {
			if i == 0 {
				line = st.Line
			}
			if err := guard.JudgeText(st); err != nil {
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

func (w *World) migrate(m Migration) error {
	c := w.enterSystem(m.section(), w.tick, 1, nil)
	c.migrating = true
	if m.run != nil {
		return c.call(m.section(), m.run)
	}
	return w.blame(m.section(), c.run(store.Parse(m.sql), nil, nil, nil))
}
