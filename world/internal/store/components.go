package store

// Components in the schema. Package columns holds their rows.

import (
	"errors"
	"slices"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Component finds one by its folded name. It returns nil for anything else.
func (s *Store) Component(name string) *columns.Table {
	for _, t := range s.schema.components {
		if sqltext.Fold(t.Name) == name {
			return t
		}
	}
	return nil
}

func (s *Store) hasComponents() bool { return s.schema != nil && len(s.schema.components) > 0 }

// SetChanges sets SQL's changes(), after a write to a component that SQLite did not see.
func (s *Store) SetChanges(changes int) error { return s.Located(s.columns.SetChanges(changes)) }

// Located names the limit that a direct write to a component has broken, if it has.
func (s *Store) Located(err error) error { return s.locate(&Statement{}, err) }

func (s *Store) evaluate(sql string) (sqlite.Cell, error) {
	rows, err := s.Trusted("SELECT " + sql)
	if err != nil {
		return sqlite.Cell{}, err
	}
	if rows.Width != 1 {
		return sqlite.Cell{}, errors.New("not one value")
	}
	return rows.Row(0)[0], nil
}

// bindComponents finds the tables for a schema that is being loaded, and tells the guard of them.
func (s *Store) bindComponents(sc *schema, guarded []guard.Object) (err error) {
	var definitions []columns.Definition
	for i, o := range sc.objects {
		if !o.component() {
			continue
		}
		d, err := columns.Define(o.name, o.sql, s.evaluate)
		if err != nil {
			return err
		}
		definitions = append(definitions, d)
		guarded[i].Component = &guard.Component{}
		for _, c := range d.Columns {
			if c.DefaultSQL != "" {
				guarded[i].Component.Defaults = append(guarded[i].Component.Defaults, sqltext.Fold(c.Name))
			}
		}
	}
	sc.components, err = s.columns.Bind(definitions)
	return err
}

// readyToCreate binds the table of a CREATE VIRTUAL TABLE that is about to run.
func (s *Store) readyToCreate(st *Statement) error {
	created, err := columns.Define(st.CreatesComponent, st.Text, s.evaluate)
	if err != nil {
		return err
	}
	definitions := []columns.Definition{created}
	for _, t := range s.schema.components {
		definitions = append(definitions, t.Definition)
	}
	if _, err := s.columns.Bind(definitions); err != nil {
		return err
	}
	return s.columns.Enlist()
}

// finished completes a statement that may have removed entities, and adds any failure of that to its own.
func (s *Store) finished(st *Statement, err error) error {
	if st.ReadOnly || !s.hasComponents() {
		return s.locate(st, err)
	}
	if unfinished := s.columns.FinishStatement(); unfinished != nil {
		err = unfinished
	}
	return s.locate(st, err)
}

func (sc *schema) componentHashes(sums []uint64) []uint64 {
	sums = slices.Grow(sums, len(sc.components))
	for _, t := range sc.components {
		sums = append(sums, t.Hash())
	}
	return sums
}
