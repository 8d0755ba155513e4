package guard

import (
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// The rules for each thing that SQLite's authorizer reports.

func (g *Guard) judgeAccess(a sqlite.Access, verb string, facts *Facts) error {
	first, second := sqltext.Fold(a.First), sqltext.Fold(a.Second)
	// What a DROP or an ALTER reads, writes and calls is SQLite's upkeep of the schema,
	// not the game's SQL. The exception is a trigger that a DROP fires.
	upkeep := verb == "drop" && a.Within == "" || verb == "alter"
	if a.Database == "temp" && !upkeep {
		return Refuse("TEMP", noTemp)
	}
	switch a.Action {
	case sqlite.ActionSelect, sqlite.ActionReindex, sqlite.ActionRecursive:
	case sqlite.ActionFunction:
		if !upkeep {
			return judgeFunction(second, facts)
		}
	case sqlite.ActionRead:
		if !upkeep {
			return g.judgeRead(first, second, facts)
		}
	case sqlite.ActionInsert, sqlite.ActionUpdate, sqlite.ActionDelete:
		if !facts.DDL && !slices.Contains(facts.Writes, first) {
			facts.Writes = append(facts.Writes, first)
		}
		if readOnlyTables[first] && a.Within != "" {
			return ReadOnlyError(first)
		}
		if readOnlyTables[first] && !upkeep {
			facts.WritesReadOnly = first
		}
	case sqlite.ActionPragma:
		return Refuse("PRAGMA "+first, noPragmas)
	default:
		return judgeSchemaChange(a.Action, first, second, facts)
	}
	return nil
}

func judgeFunction(name string, facts *Facts) error {
	facts.Prints = facts.Prints || name == "print"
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

func (g *Guard) judgeRead(table, column string, facts *Facts) error {
	kind, exists := g.kinds[table]
	switch {
	case kind == "table" && !slices.Contains(facts.Reads, table):
		facts.Reads = append(facts.Reads, table)
		facts.ReadsInput = facts.ReadsInput || table == "input"
	case exists, allowedTableFunctions[table]:
	case strings.HasPrefix(table, "pragma_"):
		return Refuse(table, noPragmas)
	case table == "sqlite_master" || table == "sqlite_schema":
		if column == "rootpage" {
			return Refuse("rootpage", "page numbers differ between peers; name the other columns")
		}
		facts.ReadsDefinitions = facts.ReadsDefinitions || column == "sql"
	case column != "" && !facts.DDL: // a WITH table, or one being created, is not in the schema either
		return Refuse(table, "it is not a table of the world")
	}
	return nil
}

func judgeModule(name string) error {
	if allowedModules[name] {
		return nil
	}
	return Refuse("a virtual table of kind "+name, "the hash cannot cover it; use a plain table, a component or an rtree")
}

func judgeSchemaChange(action sqlite.Action, name, detail string, facts *Facts) error {
	builtIn := func(what string) error {
		return Refuse("changing "+what, "it is built in; put your own columns in a table that refers to it")
	}
	switch action {
	case sqlite.ActionCreateView, sqlite.ActionDropView, sqlite.ActionDropVirtualTable:
	case sqlite.ActionCreateTable:
		facts.CreatesTable = name
	case sqlite.ActionCreateVirtualTable:
		return judgeModule(detail)
	case sqlite.ActionCreateTrigger:
		if builtInTables[detail] && detail != "entity" && detail != "player" {
			return Refuse("a trigger on "+detail, "of the built-in tables only entity and player take triggers; use a system")
		}
	case sqlite.ActionCreateIndex:
		if builtInTables[detail] && detail != "entity" {
			return builtIn(detail)
		}
	case sqlite.ActionDropIndex, sqlite.ActionDropTrigger:
		if strings.HasPrefix(name, "tickbase_") {
			return builtIn(name)
		}
	case sqlite.ActionDropTable:
		if builtInTables[name] {
			return builtIn(name)
		}
	case sqlite.ActionAlterTable:
		if builtInTables[detail] {
			return builtIn(detail)
		}
	default:
		return Refuse("this statement", "use SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER or DROP on the world's own tables")
	}
	return nil
}
