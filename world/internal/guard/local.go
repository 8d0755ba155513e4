package guard

// The rules for SQL that one peer runs by itself: it reads the world, and writes only the database local.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

const (
	onlyLocalObjects = "@local makes tables, indexes and triggers whose names start with \"local.\", and TEMP views and triggers"
)

// filledLocalTables are those that Tickbase alone writes.
var filledLocalTables = setOf("peer down pending rejected")

// NewLocal is [New] for a schema that has the world's objects, local's and the TEMP ones.
func NewLocal(schema []Object) *Guard {
	g := New(schema)
	g.local = map[string]bool{}
	for _, o := range schema {
		if o.Local {
			g.local[sqltext.Fold(o.Name)] = true
		}
	}
	return g
}

// JudgeText is the function [JudgeText], but knows whether TEMP is allowed.
func (g *Guard) JudgeText(st sqltext.Statement) error {
	if g.local != nil {
		return judgeText(st, judgeLocalVerb)
	}
	return JudgeText(st)
}

func judgeLocalVerb(code []sqltext.Token) error {
	if code[0].Is("drop") || code[0].Is("alter") {
		return Refuse("dropping or altering", "local is made anew whenever @local changes, so write each table as it should be")
	}
	if sqltext.CreatesTemp(code) {
		return nil
	}
	return judgeVerb(code)
}

func (g *Guard) judgeLocalAccess(a sqlite.Access, facts *Facts) error {
	first, second := sqltext.Fold(a.First), sqltext.Fold(a.Second)
	switch a.Action {
	case sqlite.ActionSelect, sqlite.ActionReindex, sqlite.ActionRecursive, sqlite.ActionCreateTempView:
	case sqlite.ActionCreateTempTrigger:
		if !g.local[second] {
			return Refuse("a trigger on the world's "+a.Second, "no tick would fire it; look at that table in @frame")
		}
	case sqlite.ActionFunction:
		return judgeFunction(second, facts)
	case sqlite.ActionRead:
		return g.judgeRead(first, second, facts)
	case sqlite.ActionPragma:
		return Refuse("PRAGMA "+first, noPragmas)
	case sqlite.ActionInsert, sqlite.ActionUpdate, sqlite.ActionDelete:
		if a.Database == "local" && filledLocalTables[first] {
			return ReadOnlyError("local." + first)
		}
		if a.Database == "main" && first != "sqlite_master" { // the CREATE that writes that is refused in better words
			return refuseWriting(a.First)
		}
	default:
		return judgeLocalCreate(a)
	}
	return nil
}

// explainLocal adds advice to SQLite's errors about local.
func (g *Guard) explainLocal(err error) error {
	_, missing, lacksLocal := strings.Cut(err.Error(), "no such table: local.")
	table, unwritable := strings.CutSuffix(err.Error(), " may not be modified")
	switch {
	case g.local == nil && lacksLocal:
		return fmt.Errorf("%w; rules, bots and a test's scene cannot see local", err)
	case g.local == nil:
	case lacksLocal && g.kinds[sqltext.Fold(missing)] != "":
		return fmt.Errorf("%w; only a TEMP view or trigger can name the world's tables, and no foreign key of local can", err)
	case strings.Contains(err.Error(), "no such table: main."):
		return fmt.Errorf("%w; %s", err, onlyLocalObjects)
	case unwritable:
		return refuseWriting(strings.TrimPrefix(table, "table "))
	}
	return err
}

func refuseWriting(table string) error {
	return Refuse("writing the world's "+table, "this SQL can only read it; change it in a system, which local.send can ask for")
}

func judgeLocalCreate(a sqlite.Access) error {
	creates := []sqlite.Action{
		sqlite.ActionCreateTable, sqlite.ActionCreateIndex, sqlite.ActionCreateTrigger, sqlite.ActionCreateView, sqlite.ActionCreateVirtualTable,
	}
	switch {
	case a.Database != "local" || !slices.Contains(creates, a.Action):
		return Refuse(a.First+", outside local,", "write local."+a.First+"; "+onlyLocalObjects)
	case a.Action == sqlite.ActionCreateVirtualTable && sqltext.Fold(a.Second) == "component":
		return Refuse("a component in local", "use an ordinary table, with the entity's id as its key")
	case a.Action == sqlite.ActionCreateVirtualTable:
		return judgeModule(sqltext.Fold(a.Second))
	}
	return nil
}
