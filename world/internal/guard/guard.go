// Package guard refuses SQL that could give different results on two peers, or
// that reaches outside the world. It allows by list, and runs no SQL itself.
//
// A game's statement is judged up to three times:
//
//  1. by [JudgeText], before SQLite prepares it;
//  2. by [Guard.Judge], with what SQLite's authorizer said while preparing it;
//  3. by [Guard.JudgeTables], after it has changed the schema.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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
	Alters     bool
	Explains   bool
	Reads      []string // folded names of stored and virtual tables
	ReadsInput bool
	Writes     []string // folded names too
	Prints     bool
	// CreatesTable is the folded name of the table that it makes.
	CreatesTable string
	// CreatesComponent is the name of the component that it makes, as it is written.
	CreatesComponent string
	// UpdatesComponent is true of an UPDATE of one. UpdatesComponentIn names a trigger that it fires, and that has such an UPDATE.
	UpdatesComponent   bool
	UpdatesComponentIn string
	// ReadsDefinitions is true if it reads the SQL in sqlite_schema.
	ReadsDefinitions bool
	// WritesReadOnly names a table that it writes and a system may not.
	WritesReadOnly string
	// UsesTick and UsesOrder name a function whose result depends on the
	// running system, or on what that system ran before.
	UsesTick, UsesOrder string
}

// ReadOnlyError is the refusal to write a table that Tickbase fills.
func ReadOnlyError(table string) error {
	return Refuse("writing "+table, "Tickbase fills that table; keep your own data in a table of your own")
}

// BuiltIn reports whether every world has a table of that folded name.
func BuiltIn(table string) bool { return builtInTables[table] }

// Object is a table, view, index or trigger, as sqlite_schema lists it.
type Object struct {
	Kind, Name, SQL string
	Virtual         bool
	// Local is true of one in the database local, and of a TEMP one.
	Local bool
	// Component is nil for anything else.
	Component *Component
}

// Guard judges SQL under one schema. Make a new one when the schema changes.
type Guard struct {
	tables  []Object
	kinds   map[string]string // "table" or "view", by folded name
	joiners []Object          // the views and triggers that use USING or NATURAL
	// components are by folded name.
	components map[string]*Component
	// local holds the folded names of the objects that are Local. It is nil unless the guard is from NewLocal.
	local map[string]bool
}

// New returns the guard for a schema.
func New(schema []Object) *Guard {
	g := &Guard{kinds: map[string]string{}, components: map[string]*Component{}}
	for _, o := range schema {
		if o.Kind == "table" || o.Kind == "view" {
			g.kinds[sqltext.Fold(o.Name)] = o.Kind
		}
		if o.Component != nil {
			g.components[sqltext.Fold(o.Name)] = o.Component
		}
		if o.Kind == "table" {
			g.tables = append(g.tables, o)
		} else if joinsByName(o.SQL) {
			g.joiners = append(g.joiners, o)
		}
	}
	return g
}

// Judge applies the rules that hold for all of a game's SQL, whoever runs it.
// The accesses are those that [sqlite.Conn.Prepare] listed. A refusal is a [*sqltext.LineError].
func (g *Guard) Judge(st sqltext.Statement, accesses []sqlite.Access) (Facts, error) {
	return g.judge(st, slices.Concat(accesses, g.joinedReads(st.Text, accesses)))
}

// JudgeOwn is Judge for Tickbase's own SQL, where only the triggers and views that it involves are the game's.
func (g *Guard) JudgeOwn(st sqltext.Statement, accesses []sqlite.Access) (Facts, error) {
	all := slices.Concat(accesses, g.joinedReads(st.Text, accesses))
	return g.judge(st, slices.DeleteFunc(all, func(a sqlite.Access) bool { return a.Within == "" }))
}

func (g *Guard) judge(st sqltext.Statement, accesses []sqlite.Access) (Facts, error) {
	verb := firstWord(st.Text)
	facts := Facts{
		DDL:      verb == "create" || verb == "alter" || verb == "drop",
		Alters:   verb == "alter",
		Explains: verb == "explain",
	}
	for _, a := range accesses {
		var err error
		if g.local != nil {
			err = g.judgeLocalAccess(a, &facts)
		} else {
			err = cmp.Or(g.judgeAccess(a, verb, &facts), g.judgeComponentAccess(st, a, &facts))
		}
		if err != nil {
			if a.Within != "" {
				err = fmt.Errorf("in %s: %w", a.Within, err)
			}
			return facts, &sqltext.LineError{Line: lineOf(st, a), Err: err}
		}
	}
	return facts, nil
}

func firstWord(sql string) string {
	for token := range sqltext.Tokens(sql) {
		return token.Bare()
	}
	return ""
}

// lineOf finds where a refused function is named, else the statement's first line.
func lineOf(st sqltext.Statement, a sqlite.Access) int {
	for _, token := range sqltext.Code(st.Text) {
		if a.Action == sqlite.ActionFunction && token.Is(a.Second) && st.Line > 0 {
			return st.LineAt(token.Offset)
		}
	}
	return st.Line
}
