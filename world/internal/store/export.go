package store

import (
	"bytes"
	"io"
	"math"
	"strings"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Export writes a SQLite file in which each component is the ordinary table that it stands for.
func (s *Store) Export(to io.Writer) error {
	image := s.Conn.Image()
	if !s.hasComponents() {
		_, err := to.Write(image)
		return err
	}
	const noLimit = math.MaxInt32 * sqlite.PageSize
	plain, err := open(io.NewSectionReader(bytes.NewReader(image), 0, int64(len(image))), noLimit, (*Store).loadSchema)
	if err != nil {
		return err
	}
	defer plain.Close()
	for _, t := range s.schema.components {
		if err := s.copyOut(t, plain); err != nil {
			return err
		}
	}
	_, err = to.Write(plain.Conn.Image())
	return err
}

func (s *Store) copyOut(t *columns.Table, plain *Store) error {
	name := sqltext.Quote(t.Name)
	if _, err := plain.Trusted("BEGIN; DROP TABLE " + name + ";" + t.TableSQL()); err != nil {
		return err
	}
	insert, _, err := plain.Conn.Prepare("INSERT INTO " + name + " VALUES (?" + strings.Repeat(", ?", len(t.Columns)) + ")")
	if err != nil {
		return err
	}
	defer insert.Close()
	rows := s.Cursor("SELECT * FROM " + name)
	defer rows.Close()
	var row sqlite.Values
	for ; rows.HasRow(); rows.Next() {
		row.Reset()
		for i := range rows.Width() {
			row.Add(rows.Value(i).Cell)
		}
		if err := insert.Run(&row, nil, 0); err != nil {
			return err
		}
	}
	if rows.Err() != nil {
		return rows.Err()
	}
	_, err = plain.Trusted("COMMIT")
	return err
}
