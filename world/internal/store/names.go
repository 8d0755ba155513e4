package store

// Where a result becomes a table, SQLite renames columns that share a name: id, id:1, … id:4, and from the sixth
// on a random number. A query cannot mention such a name, so a view or a subquery does no harm. CREATE TABLE AS
// puts it in the schema, which is hashed; that too does no harm if the table is gone when the tick ends.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// numberedName matches the ending of a renamed column, but for the four that SQLite tries first.
var numberedName = regexp.MustCompile(`:([05-9]|\d\d+)$`)

// randomName is the ending that SQLite drew for a column, and the line of the statement that stored it.
type randomName struct {
	ending string
	line   int
}

// RandomNameAdvice says why a column has a random name, and what to do.
const RandomNameAdvice = "SQLite names the sixth at random; list the columns, and tell them apart with AS"

// drawnEnding is the ending of a column's name, if neither the statement nor the schema spells it out.
func (sc *schema) drawnEnding(st *Statement, column string) string {
	ending := numberedName.FindString(column)
	if ending == "" || strings.Contains(st.Text, ending) || sc.mentioning(ending) != "" {
		return ""
	}
	return ending
}

// mentioning names an object whose definition has the text, if there is one.
func (sc *schema) mentioning(text string) string {
	for _, o := range sc.objects {
		if strings.Contains(o.sql, text) {
			return o.name
		}
	}
	return ""
}

// noteRandomNames looks at the table that a statement has just made, if it made one.
func (s *Store) noteRandomNames(st *Statement, before *schema) error {
	if st.CreatesTable == "" {
		return nil
	}
	columns, err := s.Columns(st.CreatesTable)
	for _, c := range columns {
		if ending := before.drawnEnding(st, c.Name); ending != "" {
			s.schema.randomNames = append(s.schema.randomNames, randomName{ending: ending, line: st.Line})
		}
	}
	return err
}

// inheritRandomNames keeps those that are still in the schema, perhaps in a copy of their table.
func (sc *schema) inheritRandomNames(before *schema) {
	if before != nil {
		sc.randomNames = slices.DeleteFunc(before.randomNames, func(n randomName) bool { return sc.mentioning(n.ending) == "" })
	}
}

// JudgeNames refuses a schema in which SQLite has named a column at random. Call it when a transaction's work is done.
func (s *Store) JudgeNames() error {
	if len(s.schema.randomNames) == 0 {
		return nil
	}
	first := s.schema.randomNames[0]
	what := fmt.Sprintf("table %s, with six columns of one name,", s.schema.mentioning(first.ending))
	return &sqltext.LineError{Line: first.line, Err: guard.Refuse(what, RandomNameAdvice)}
}

// ExcuseNames makes JudgeNames overlook the names that have been drawn so far.
func (s *Store) ExcuseNames() { s.schema.randomNames = nil }

// HasRandomName reports whether SQLite drew the name of a column of a prepared statement's result.
func (s *Store) HasRandomName(st *Statement) bool {
	return slices.ContainsFunc(st.Columns, func(column string) bool {
		stored := slices.ContainsFunc(s.schema.randomNames, func(n randomName) bool { return strings.HasSuffix(column, n.ending) })
		return stored || s.schema.drawnEnding(st, column) != ""
	})
}
