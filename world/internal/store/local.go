package store

import "errors"

// WithLocal runs work, between transactions, beside a database named local that a script has filled.
// That is gone afterwards, so no name in a system can ever mean one of its tables.
func (s *Store) WithLocal(script string, work func() error) error {
	s.Conn.AllowAttached(1)
	defer s.Conn.AllowAttached(0)
	if _, err := s.Trusted("ATTACH ':memory:' AS local"); err != nil {
		return err
	}
	_, err := s.Trusted(script)
	if err == nil {
		err = work()
	}
	s.forgetStatements()
	_, detachErr := s.Trusted("DETACH local")
	return errors.Join(err, detachErr)
}
