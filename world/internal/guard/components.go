package guard

// What a component cannot do that an ordinary table can, and what to do instead.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Component is what the guard needs to know of one.
type Component struct {
	// Defaults are the folded names of the columns that have one.
	Defaults []string
}

const (
	noAltering  = "change its definition, or alter it in @migrate; a system can create another component, and copy the rows"
	noIndex     = "a search by id, by value or by box needs none; for ORDER BY or UNIQUE, use an ordinary table"
	noReturning = "SELECT the rows before or after the statement"
)

// journal is the virtual table through which components follow a transaction. A table or a view of that name would hide it.
const journal = "tickbase journal"

var errJournal = Refuse(`the name "`+journal+`"`, "component tables need it; choose another")

// sqliteRefusals are the parts of SQLite's own messages, each with its advice.
var sqliteRefusals = []struct{ message, what, advice string }{
	{"triggers on virtual tables", "a trigger on a component", "do that work in a system, or put the trigger on entity"},
	{"virtual tables may not be indexed", "an index on a component", noIndex},
	{"UPSERT not implemented for virtual table", "ON CONFLICT on a component", "use INSERT OR REPLACE, or an UPDATE and an INSERT OR IGNORE"},
	{"virtual tables may not be altered", "altering a component", noAltering},
	{"rename columns of virtual table", "altering a component", noAltering},
	{"drop column from virtual table", "altering a component", noAltering},
	{"RETURNING is not available on virtual tables", "RETURNING from an UPDATE or DELETE of a component", noReturning},
}

// Explain rewords an error that SQLite gave while preparing a statement, if a component or a built-in table is its cause.
func (g *Guard) Explain(sql string, err error) error {
	namesOneOf := func(is func(name string) bool) bool {
		return slices.ContainsFunc(sqltext.Code(sql+" "+err.Error()), func(t sqltext.Token) bool { return is(t.Bare()) })
	}
	code := sqltext.Code(sql)
	if using := sqltext.Find(code, "using"); using+1 < len(code) && code[1].Is("table") && code[using+1].Is("component") {
		return fmt.Errorf("%w; write CREATE VIRTUAL TABLE", err)
	}
	made, _ := sqltext.Created(code)
	if made.Kind != "trigger" && builtInTables[made.Name] && strings.Contains(err.Error(), "already") {
		return fmt.Errorf("the table %s is built in, so the name is taken: choose another", made.Name)
	}
	for _, r := range sqliteRefusals {
		if strings.Contains(err.Error(), r.message) && namesOneOf(func(name string) bool { return g.components[name] != nil }) {
			return Refuse(r.what, r.advice)
		}
	}
	return g.explainLocal(err)
}

func (g *Guard) judgeComponentAccess(st sqltext.Statement, a sqlite.Access, facts *Facts) error {
	first, second := sqltext.Fold(a.First), sqltext.Fold(a.Second)
	switch {
	case a.Action == sqlite.ActionCreateVirtualTable && second == "component":
		facts.CreatesComponent = a.First
		if g.kinds[journal] != "" {
			return errJournal
		}
	case a.Action == sqlite.ActionAlterTable && g.components[second] != nil:
		return Refuse("altering a component", noAltering)
	case first == journal && g.kinds[journal] == "" && !facts.DDL:
		return errJournal
	case g.components[first] == nil:
	case a.Action == sqlite.ActionUpdate && (second == "entity_id" || a.Second == "ROWID"):
		return Refuse("updating the entity_id of a component", "insert a row for the other entity, and delete this one")
	case a.Action == sqlite.ActionUpdate && a.Within != "":
		facts.UpdatesComponentIn = a.Within
	case a.Action == sqlite.ActionUpdate:
		facts.UpdatesComponent = true
	case a.Action == sqlite.ActionInsert && a.Within == "":
		return g.components[first].judgeReturning(sqltext.Code(st.Text))
	}
	return nil
}

// judgeReturning knows that SQLite works out RETURNING from the values as they are given, before the component sees them.
func (c *Component) judgeReturning(code []sqltext.Token) error {
	ignores := sqltext.Find(code, "ignore") < sqltext.Find(code, "into")
	code = code[sqltext.Find(code, "returning"):]
	for i := 1; i < len(code); i++ {
		isAll := code[i].Is("*") && (i == 1 || code[i-1].Is(","))
		if ignores || slices.Contains([]string{"rowid", "oid", "_rowid_"}, code[i].Bare()) {
			return Refuse("RETURNING a component's rowid, or with OR IGNORE,", "it would not show what was stored; "+noReturning)
		}
		if isAll && len(c.Defaults) > 0 || slices.Contains(c.Defaults, code[i].Bare()) {
			return Refuse("RETURNING a component's column that has a DEFAULT", "it would show NULL for the default; "+noReturning)
		}
	}
	return nil
}

func (g *Guard) judgeReference(name string) error {
	if g.components[name] == nil {
		return nil
	}
	return Refuse(fmt.Sprintf("a foreign key to the component %s", name), "refer to entity(id)")
}
