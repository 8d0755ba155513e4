package store

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// ErrStaleIndex is a statement that SQLite gave up, perhaps halfway, because an index disagrees with a row.
var ErrStaleIndex = errors.New("an index does not match its table, since its expression gives another result " +
	"than when the row was written: in generated columns and indexes, write json(column) for a column that holds JSON")

// What an index's field holds, where that is not a column.
const (
	fieldRowID      = -1
	fieldExpression = -2
)

// index is an index as SQLite stores it. That of a WITHOUT ROWID table's key is the table itself, and has no object.
type index struct {
	object
	partial, primary bool
	fields           []indexField
}

type indexField struct {
	column     int // its place in the table, or fieldRowID, or fieldExpression
	collation  string
	descending bool
	key        bool // else it only leads to the row
}

// indexes lists a table's indexes, given the schema's by name.
func (s *Store) indexes(table string, objects map[string]object) ([]index, error) {
	rows, err := s.Trusted("PRAGMA index_list(" + sqltext.Quote(table) + ")")
	if err != nil {
		return nil, err
	}
	list, bytes := make([]index, rows.Len()), rows.Bytes()
	names := make([]string, len(list))
	for i := range list {
		row := rows.Row(i)
		names[i] = row[1].In(bytes)
		list[i] = index{object: objects[names[i]], primary: row[3].In(bytes) == "pk", partial: row[4].Int() != 0}
	}
	for i, name := range names {
		list[i].fields, err = s.indexFields(name)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (s *Store) indexFields(name string) ([]indexField, error) {
	rows, err := s.Trusted("PRAGMA index_xinfo(" + sqltext.Quote(name) + ")")
	if err != nil {
		return nil, err
	}
	fields, bytes := make([]indexField, rows.Len()), rows.Bytes()
	for i := range fields {
		row := rows.Row(i)
		fields[i] = indexField{column: int(row[1].Int()), descending: row[3].Int() != 0, collation: row[4].In(bytes), key: row[5].Int() != 0}
	}
	return fields, nil
}

// computes reports whether the index needs more than the values that were given to a row. A STORED column counts,
// since any UPDATE computes it again, and leaves its indexes alone unless it set one of the column's sources.
func (ix index) computes(columns []Column) bool {
	return ix.partial || slices.ContainsFunc(ix.fields, func(f indexField) bool {
		return f.column == fieldExpression || f.column >= 0 && columns[f.column].Generated
	})
}

// subtypeReaders are the functions that tell JSON which another function has just made from the same text in a table.
var subtypeReaders = sync.OnceValues(func() (map[string]bool, error) {
	const subtypeFlag = 0x100000 // SQLITE_SUBTYPE
	return listFunctions(fmt.Sprint("flags & ", subtypeFlag))
})

// yieldingWords mean something else until a column takes their name. So does any name in double quotes, which is a string till then.
var yieldingWords = []string{"true", "false"}

// steady reports whether the expressions in a table or an index always give for a row what they gave when it was written.
func (o object) steady(columns []Column, readsSubtype map[string]bool) bool {
	code := sqltext.Code(o.sql)
	start := slices.IndexFunc(code, func(token sqltext.Token) bool { return token.Is("(") })
	return !slices.ContainsFunc(code[start+1:], func(token sqltext.Token) bool {
		name := token.Bare()
		yields := token.Text[0] == '"' || slices.Contains(yieldingWords, name)
		return readsSubtype[name] || yields && slices.ContainsFunc(columns, func(c Column) bool { return sqltext.Fold(c.Name) == name })
	})
}
