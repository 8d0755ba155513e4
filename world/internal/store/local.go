package store

import (
	"errors"
	"slices"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// WithLocal runs work, between transactions, beside a database named local that a script has filled.
// That is gone afterwards, so no name in a system can ever mean one of its tables.
func (s *Store) WithLocal(script string, work func() error) error {
	s.Conn.AllowAttached(1)
	defer s.Conn.AllowAttached(0)
	if _, err := s.Trusted("ATTACH ':memory:' AS local"); err != nil {
		return err
	}
	s.hasLocal = true
	defer func() { s.hasLocal = false }()
	_, err := s.Trusted(script)
	if err == nil {
		err = work()
	}
	s.forgetStatements()
	_, detachErr := s.Trusted("DETACH local")
	return errors.Join(err, detachErr)
}

// withoutLocal hides the reads of that database from the guard, which knows only the world's tables.
func (s *Store) withoutLocal(accesses []sqlite.Access) []sqlite.Access {
	return slices.DeleteFunc(accesses, func(a sqlite.Access) bool {
		return s.hasLocal && a.Action == sqlite.ActionRead && a.Database == "local"
	})
}
