package store

// Moving a table's rows under another definition. They wait in a TEMP table meanwhile,
// so the new table takes the pages of the old, and the world does not grow.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// stage has the columns c0, c1 and so on, which have no type and so change no value.
const stage = "temp.`tickbase stage`"

// staged describes the rows on the stage. After the columns comes the rowid, if there is one.
type staged struct {
	columns  []Column
	hasRowID bool
	// query reads them from their table.
	query string
	// sequence is the highest rowid that AUTOINCREMENT has given.
	sequence int64
}

func (st staged) width() int {
	if st.hasRowID {
		return len(st.columns) + 1
	}
	return len(st.columns)
}

func (st staged) createSQL() string {
	var names []string
	for i := range st.width() {
		names = append(names, fmt.Sprint("c", i))
	}
	return "CREATE TABLE " + stage + "(" + strings.Join(names, ", ") + ")"
}

// rowIDName is a name for a table's rowid that no column hides. It is empty if there is none.
func (o object) rowIDName(columns []Column) string {
	for _, name := range []string{"rowid", "oid", "_rowid_"} {
		if !o.hasOption("without") && columnNamed(columns, name) < 0 {
			return name
		}
	}
	return ""
}

func columnNamed(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return sqltext.Fold(c.Name) == sqltext.Fold(name) })
}

func (s *Store) describe(table object) (st staged, err error) {
	st.columns, err = s.Columns(table.name)
	if err != nil {
		return st, err
	}
	if component := s.Component(sqltext.Fold(table.name)); component != nil { // SQLite does not know its defaults
		for i, c := range component.Columns {
			st.columns[i+1].defaultText = c.DefaultSQL
		}
	}
	var sources []string
	for _, c := range st.columns {
		sources = append(sources, sqltext.Quote(c.Name))
	}
	if rowID := table.rowIDName(st.columns); rowID != "" {
		sources, st.hasRowID = append(sources, rowID), true
	}
	st.query = "SELECT " + strings.Join(sources, ", ") + " FROM main." + sqltext.Quote(table.name)
	rows, err := s.Trusted("SELECT CAST(max(seq) AS INTEGER) FROM sqlite_sequence WHERE name = " + sqltext.Literal(table.name))
	if err == nil {
		st.sequence = rows.Row(0)[0].Int()
	}
	return st, err
}

// rebuild makes a table anew by a definition of the same name, with the rows that it had.
func (s *reshaper) rebuild(old object, definition string) error {
	rows, err := s.describe(old)
	if err != nil {
		return err
	}
	if _, err := s.Trusted(rows.createSQL() + "; INSERT INTO " + stage + " " + rows.query); err != nil {
		return err
	}
	if err := s.Exec(Parse("DROP TABLE main."+sqltext.Quote(old.name)), nil); err != nil {
		return err
	}
	return s.unstage(rows, old.name, definition)
}

// adopt copies a table of another store, with its rows.
func (s *reshaper) adopt(from *Store, table object) error {
	rows, err := from.describe(table)
	if err != nil {
		return err
	}
	if _, err := s.Trusted(rows.createSQL()); err != nil {
		return err
	}
	insert := Own("INSERT INTO " + stage + " VALUES (?" + strings.Repeat(", ?", rows.width()-1) + ")")
	defer s.Release(insert.Statements[0])
	cursor := from.Cursor(rows.query)
	defer cursor.Close()
	var row sqlite.Values
	for ; cursor.HasRow(); cursor.Next() {
		row.Reset()
		for i := range cursor.Width() {
			row.AddValue(cursor.Value(i))
		}
		if err := s.Exec(insert, &row); err != nil {
			return err
		}
	}
	if cursor.Err() != nil {
		return cursor.Err()
	}
	return s.unstage(rows, table.name, table.sql)
}

// unstage creates a table, and fills it from the stage.
func (s *reshaper) unstage(rows staged, name, definition string) error {
	if err := s.Exec(Parse(definition), nil); err != nil {
		return err
	}
	table := s.schema.byName[sqltext.Fold(name)]
	columns, err := s.Columns(name)
	if err != nil {
		return err
	}
	var targets, sources []string
	for _, c := range columns {
		if columnNamed(rows.columns, c.Name) < 0 {
			s.added[columnOf(name, c)] = true
		}
	}
	for i, old := range rows.columns {
		source, at := fmt.Sprint("c", i), columnNamed(columns, old.Name)
		if at < 0 || columns[at].Generated {
			err = s.checkUnneeded(name, old, source)
		} else {
			err = s.checkConversion(old, columns[at], source)
			targets, sources = append(targets, sqltext.Quote(old.Name)), append(sources, source)
		}
		if err != nil {
			return err
		}
	}
	rowID, err := s.freeRowID(table, columns, rows)
	if err != nil {
		return err
	}
	if rowID != "" {
		targets, sources = append(targets, rowID), append(sources, fmt.Sprint("c", len(rows.columns)))
	}
	if len(targets) == 0 { // nothing but the number of rows is left
		targets, sources = []string{sqltext.Quote(columns[0].Name)}, []string{"NULL"}
	}
	// OR ABORT overrides any ON CONFLICT in the definition, which would drop rows without a word.
	const fill = "INSERT OR ABORT INTO main.%s(%s) SELECT %s FROM %s"
	_, err = s.Trusted(fmt.Sprintf(fill, sqltext.Quote(name), strings.Join(targets, ", "), strings.Join(sources, ", "), stage))
	if err != nil {
		const text = "its rows do not fit the new definition: %w; give the column a DEFAULT if it is new, or else mend the rows %w"
		return fmt.Errorf(text, err, ErrInMigration)
	}
	if err := s.checkArrival(table, columns, rows); err != nil {
		return err
	}
	if _, err := s.Trusted("DROP TABLE " + stage); err != nil {
		return err
	}
	return s.raiseSequence(table, rows.sequence)
}

// freeRowID names what takes the staged rowids. It is empty if a side has none, or a staged column is the new rowid.
func (s *reshaper) freeRowID(table object, columns []Column, rows staged) (string, error) {
	alias := 0 // of a component or an R*Tree
	if !table.virtual() {
		root, err := s.RowidRoot(table.name)
		if err != nil {
			return "", err
		}
		alias = slices.IndexFunc(columns, func(c Column) bool { return c.KeyPart > 0 && root != 0 })
	}
	switch {
	case !rows.hasRowID, alias >= 0 && columnNamed(rows.columns, columns[alias].Name) >= 0:
		return "", nil
	case alias >= 0:
		return sqltext.Quote(columns[alias].Name), s.checkNewKey(table, columns[alias])
	}
	return table.rowIDName(columns), nil
}

// raiseSequence keeps AUTOINCREMENT from giving an id again whose row has gone.
func (s *Store) raiseSequence(table object, least int64) error {
	if least == 0 || !slices.ContainsFunc(sqltext.Code(table.sql), func(t sqltext.Token) bool { return t.Is("autoincrement") }) {
		return nil
	}
	const script = `INSERT INTO sqlite_sequence SELECT %s, 0 WHERE %[1]s NOT IN (SELECT name FROM sqlite_sequence);
		UPDATE sqlite_sequence SET seq = max(seq, %d) WHERE name = %[1]s`
	_, err := s.Trusted(fmt.Sprintf(script, sqltext.Literal(table.name), least))
	return err
}
