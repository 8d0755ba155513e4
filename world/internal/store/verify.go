package store

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

func (s *Store) verify(from parts) (err error) {
	defer func() { // a forged schema can name a page that the integrity check never visited
		if recover() != nil {
			err = errors.New("a table's pages cannot be read")
		}
	}()
	if err := s.loadSchema(); err != nil {
		return err
	}
	if err := s.judgeTables(); err != nil {
		return err
	}
	plan, err := s.planStandIns()
	if err != nil {
		return err
	}
	if err := s.withStandIns(plan.standIns, s.checkIntegrity); err != nil {
		return err
	}
	for _, ix := range plan.unmatched {
		if err := s.checkEntries(ix); err != nil {
			return err
		}
	}
	for _, st := range sqltext.Split(builtInSchema) {
		code := sqltext.Code(st.Text)
		if code[1].Is("table") && s.schema.byName[code[2].Text].sql != st.Text {
			return fmt.Errorf("the built-in table %s is missing or changed", code[2].Text)
		}
	}
	if err := s.readComponents(from, s.maxBytes); err != nil {
		return err
	}
	return s.Rehash()
}

func (s *Store) checkIntegrity() error {
	// A CHECK may call rand() and so fail now although it held then.
	rows, err := s.Trusted("PRAGMA ignore_check_constraints = ON; PRAGMA integrity_check(1)")
	if err != nil {
		return err
	}
	if verdict := rows.Bytes(); verdict != "ok" {
		return errors.New(verdict)
	}
	_, err = s.Trusted("PRAGMA ignore_check_constraints = OFF")
	return err
}

// checkEntries checks what can be known of an index without computing its keys.
func (s *Store) checkEntries(ix index) error {
	image := s.Conn.Image()
	entries, sound := btree.CheckIndex(image, ix.root, len(ix.fields))
	if !sound {
		return fmt.Errorf("a malformed entry in index %s", ix.name)
	}
	if !ix.partial && entries != btree.CountRows(image, s.schema.byName[sqltext.Fold(ix.table)].root) {
		return fmt.Errorf("the wrong number of entries in index %s", ix.name)
	}
	return nil
}
