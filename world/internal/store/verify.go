package store

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

func (s *Store) verify() (err error) {
	if err := s.loadSchema(); err != nil {
		return err
	}
	if err := s.judgeTables(); err != nil {
		return err
	}
	// A CHECK may call rand() and so fail now although it held then.
	rows, err := s.Trusted("PRAGMA ignore_check_constraints = ON; PRAGMA integrity_check(1)")
	if err != nil {
		return err
	}
	if verdict := rows.Bytes(); verdict != "ok" {
		return errors.New(verdict)
	}
	for _, st := range sqltext.Split(builtInSchema) {
		code := sqltext.Code(st.Text)
		if code[1].Is("table") && s.schema.byName[code[2].Text].sql != st.Text {
			return fmt.Errorf("the built-in table %s is missing or changed", code[2].Text)
		}
	}
	if _, err := s.Trusted("PRAGMA ignore_check_constraints = OFF"); err != nil {
		return err
	}
	defer func() { // a forged schema can name a page that the integrity check never visited
		if recover() != nil {
			err = errors.New("a table's pages cannot be read")
		}
	}()
	return s.Rehash()
}
