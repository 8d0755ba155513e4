package store

// SQLite cannot alter a virtual table. So for the one statement a component is the ordinary table that it stands for,
// and SQLite's own checks hold, as does its renaming within views and triggers.

import (
	"fmt"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// AlterComponent runs an ALTER TABLE of a component, while foreign keys rest. For any other statement it does nothing.
// After an error the store is of no more use.
func (s *Store) AlterComponent(st *Statement) (ran bool, err error) {
	rest, alters := sqltext.Skip(sqltext.Code(st.Text), "alter", "table")
	name, rest := sqltext.NameAtStart(rest)
	component := s.Component(name)
	if !alters || component == nil {
		return false, nil
	}
	r := &reshaper{Store: s, added: map[TableColumn]bool{}}
	err = r.rebuild(s.schema.byName[name], component.TableSQL())
	if err == nil {
		err = s.Exec(&Script{Statements: []*Statement{st}}, nil)
	}
	if newName, renames := sqltext.Skip(rest, "rename", "to"); renames {
		name, _ = sqltext.NameAtStart(newName)
	}
	if err == nil {
		err = r.makeComponent(s.schema.byName[name])
	}
	if err != nil {
		return true, &sqltext.LineError{Line: st.Line, Err: err}
	}
	return true, nil
}

// makeComponent undoes [columns.Definition.TableSQL].
func (s *reshaper) makeComponent(table object) error {
	code := sqltext.Code(table.sql)
	const before, after = 4, 2 // CREATE TABLE name ( … ) STRICT
	definitions := code[before : len(code)-after]
	if definitions[0].Bare() != columns.Key {
		return fmt.Errorf("a component's %s cannot be renamed", columns.Key)
	}
	definitions = definitions[min(sqltext.Find(definitions, ",")+1, len(definitions)):]
	const definition = "CREATE VIRTUAL TABLE %s USING component(%s)"
	return s.rebuild(table, fmt.Sprintf(definition, sqltext.Quote(table.name), sqltext.Span(table.sql, definitions)))
}
