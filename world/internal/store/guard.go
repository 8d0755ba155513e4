package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	driver "github.com/mattn/go-sqlite3"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// ErrRefused is wrapped by every refusal of the guard.
var ErrRefused = errors.New("not allowed")

// Refuse words a refusal: what it is, and why.
func Refuse(what, why string) error { return fmt.Errorf("%s is %w: %s", what, ErrRefused, why) }

// Facts is what the guard learnt of a statement, for rules that depend on who runs it.
type Facts struct {
	DDL        bool
	Explains   bool
	Creates    string   // the folded name of the view or trigger that it makes
	Reads      []string // folded names of stored and virtual tables
	ReadsInput bool
	// WritesReadOnly names a table that it writes and a system may not.
	WritesReadOnly string
	// UsesTick and UsesOrder name a function whose result depends on the
	// running system, or on what that system ran before.
	UsesTick, UsesOrder string

	alters bool
}

// ReadOnlyError is the refusal to write a table that Tickbase fills.
func ReadOnlyError(table string) error {
	return Refuse("writing "+table, "Tickbase fills that table; keep your own data in a table of your own")
}

// judge applies the rules that hold for all SQL in a world.
func (sc *schema) judge(st *Statement, accesses []sqlite.Access) (Facts, error) {
	var facts Facts
	verb := ""
	for token := range sqltext.Tokens(st.Text) {
		verb = token.Bare()
		break
	}
	facts.alters, facts.Explains = verb == "alter", verb == "explain"
	facts.DDL = facts.alters || verb == "create" || verb == "drop"
	for _, a := range append(accesses, sc.joinedReads(st.Text, accesses)...) {
		if st.own && a.Within == "" {
			continue
		}
		if err := sc.judgeAccess(a, verb, &facts); err != nil {
			if a.Within != "" {
				err = fmt.Errorf("in %s: %w", a.Within, err)
			}
			return facts, &LineError{lineOf(st.Statement, a), err}
		}
	}
	return facts, nil
}

// lineOf finds where a refused function is named, else the statement's first line.
func lineOf(st sqltext.Statement, a sqlite.Access) int {
	for _, token := range sqltext.Code(st.Text) {
		if a.Action == driver.SQLITE_FUNCTION && token.Is(a.Second) && st.Line > 0 {
			return st.LineAt(token.Offset)
		}
	}
	return st.Line
}

const actionRecursive = 33 // the driver has no name for it

func (sc *schema) judgeAccess(a sqlite.Access, verb string, facts *Facts) error {
	first, second := sqltext.Fold(a.First), sqltext.Fold(a.Second)
	// DROP and ALTER hold no query of the game's: but for the triggers that a DROP fires, all is SQLite's own upkeep.
	upkeep := verb == "drop" && a.Within == "" || verb == "alter"
	if a.Database == "temp" && !upkeep {
		return Refuse("TEMP", noTemp)
	}
	switch a.Action {
	case driver.SQLITE_SELECT, driver.SQLITE_REINDEX, actionRecursive:
	case driver.SQLITE_FUNCTION:
		if !upkeep {
			return judgeFunction(second, facts)
		}
	case driver.SQLITE_READ:
		if !upkeep {
			return sc.judgeRead(first, second, facts)
		}
	case driver.SQLITE_INSERT, driver.SQLITE_UPDATE, driver.SQLITE_DELETE:
		if readOnlyTables[first] && a.Within != "" {
			return ReadOnlyError(first)
		}
		if readOnlyTables[first] && !upkeep {
			facts.WritesReadOnly = first
		}
	case driver.SQLITE_PRAGMA:
		return Refuse("PRAGMA "+first, noPragmas)
	default:
		return judgeSchemaChange(a.Action, first, second, facts)
	}
	return nil
}

func judgeFunction(name string, facts *Facts) error {
	if tickFunctions[name] {
		facts.UsesTick = name
	}
	if orderedFunctions[name] {
		facts.UsesOrder = name
	}
	if allowedFunctions[name] {
		return nil
	}
	if why, known := advice[name]; known {
		return Refuse(name+"()", why)
	}
	return Refuse(name+"()", "it is not known to give the same result on every peer; use SQLite's core, JSON or window functions")
}

func (sc *schema) judgeRead(table, column string, facts *Facts) error {
	o, exists := sc.byName[table]
	switch {
	case exists && o.kind == "table" && !slices.Contains(facts.Reads, table):
		facts.Reads = append(facts.Reads, table)
		facts.ReadsInput = facts.ReadsInput || table == "input"
	case exists, allowedTableFunctions[table]:
	case strings.HasPrefix(table, "pragma_"):
		return Refuse(table, noPragmas)
	case table == "sqlite_master" || table == "sqlite_schema":
		if column == "rootpage" {
			return Refuse("rootpage", "page numbers differ between peers; name the other columns")
		}
	case column != "" && !facts.DDL: // a WITH table, or one being created, is not in the schema either
		return Refuse(table, "it is not a table of the world")
	}
	return nil
}

func judgeModule(name string) error {
	if allowedModules[name] {
		return nil
	}
	return Refuse("a virtual table of kind "+name, "the hash cannot cover it; use a plain table or an rtree")
}

func judgeSchemaChange(action int, name, detail string, facts *Facts) error {
	builtIn := func(what string) error {
		return Refuse("changing "+what, "it is built in; put your own columns in a table that refers to it")
	}
	switch action {
	case driver.SQLITE_CREATE_TABLE, driver.SQLITE_DROP_VIEW, driver.SQLITE_DROP_VTABLE:
	case driver.SQLITE_CREATE_VIEW:
		facts.Creates = name
	case driver.SQLITE_CREATE_VTABLE:
		return judgeModule(detail)
	case driver.SQLITE_CREATE_TRIGGER:
		facts.Creates = name
		if builtInTables[detail] && detail != "entity" && detail != "player" {
			return Refuse("a trigger on "+detail, "of the built-in tables only entity and player take triggers; use a system")
		}
	case driver.SQLITE_CREATE_INDEX:
		if builtInTables[detail] && detail != "entity" {
			return builtIn(detail)
		}
	case driver.SQLITE_DROP_INDEX, driver.SQLITE_DROP_TRIGGER:
		if strings.HasPrefix(name, "tickbase_") {
			return builtIn(name)
		}
	case driver.SQLITE_DROP_TABLE:
		if builtInTables[name] {
			return builtIn(name)
		}
	case driver.SQLITE_ALTER_TABLE:
		if builtInTables[detail] {
			return builtIn(detail)
		}
	default:
		return Refuse("this statement", "use SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER or DROP on the world's own tables")
	}
	return nil
}
