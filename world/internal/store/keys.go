package store

// Work during which foreign keys rest, and the check that follows it.

import (
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// EnforceKeys turns the actions and the checks of foreign keys on or off. They are on at first.
func (s *Store) EnforceKeys(on bool) error {
	s.forgetStatements() // what they would touch has changed
	return s.Conn.EnforceKeys(on)
}

// WithoutKeys runs work while no foreign key acts, and checks them all afterwards.
func (s *Store) WithoutKeys(work func() error) error {
	if err := s.EnforceKeys(false); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err // the store is then of no more use
	}
	return s.CheckKeys()
}

// CheckKeys turns foreign keys on, and finds a row that breaks one, as an [*ObjectError].
func (s *Store) CheckKeys() error {
	if err := s.EnforceKeys(true); err != nil {
		return err
	}
	for _, table := range s.schema.names {
		if err := s.checkKeysOf(table); err != nil {
			return &ObjectError{Kind: "table", Name: table, Err: err}
		}
	}
	return nil
}

func (s *Store) checkKeysOf(table string) error {
	name := "main." + sqltext.Quote(table)
	query := "SELECT rowid, parent FROM pragma_foreign_key_check(" + sqltext.Literal(table) + ", 'main') LIMIT 1"
	if s.Component(sqltext.Fold(table)) != nil {
		query = "SELECT entity_id, 'entity' FROM " + name + " WHERE entity_id NOT IN (SELECT id FROM main.entity) LIMIT 1"
	}
	// A key that is badly declared fails the check, and yet does no harm in an empty table.
	if filled, err := s.finds("SELECT 1 FROM " + name); !filled {
		return err
	}
	rows, err := s.Trusted(query)
	if err != nil || rows.Len() == 0 {
		return err
	}
	broken := rows.Values()[0]
	row := "a row"
	if broken[0] != nil {
		row = fmt.Sprint("row ", broken[0])
	}
	return fmt.Errorf("FOREIGN KEY constraint failed: %s refers to a row that %s lacks", row, broken[1])
}

// finds reports whether a query of Tickbase's own has any row.
func (s *Store) finds(query string) (bool, error) {
	rows, err := s.Trusted(query + " LIMIT 1")
	return err == nil && rows.Len() > 0, err
}

// ObjectError is a failure that belongs to one table, view, index or trigger.
type ObjectError struct {
	Kind, Name string
	Err        error
}

func (e *ObjectError) Error() string { return fmt.Sprintf("%s %s: %v", e.Kind, e.Name, e.Err) }
func (e *ObjectError) Unwrap() error { return e.Err }

// Object is the one at fault.
func (e *ObjectError) Object() sqltext.Object {
	return sqltext.Object{Kind: e.Kind, Name: sqltext.Fold(e.Name)}
}
