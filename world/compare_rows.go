package world

// Comparing one table of two stores, a few rows at a time.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

func compareTable(a, b *store.Store, table string, found func(Difference)) error {
	hasExtra := false
	err := pairRows(a, b, table, func(ours, theirs *keyedRows) {
		switch {
		case ours == nil:
			hasExtra = true
		case theirs == nil:
			missing := ours.place()
			missing.Ours = ours.Values(ours.keyWidth, ours.Width())
			found(missing)
		default:
			compareCells(ours, theirs, found)
		}
	})
	if err != nil || !hasExtra {
		return err
	}
	return pairRows(a, b, table, func(ours, theirs *keyedRows) {
		if ours == nil {
			extra := theirs.place()
			extra.Theirs = theirs.Values(theirs.keyWidth, theirs.Width())
			found(extra)
		}
	})
}

// pairRows visits the rows of a table in both worlds. A side that has no row of that key and width is nil.
func pairRows(a, b *store.Store, table string, visit func(ours, theirs *keyedRows)) error {
	ours, err := readKeyed(a, table)
	if err != nil {
		return err
	}
	defer ours.Close()
	theirs, err := readKeyed(b, table)
	if err != nil {
		return err
	}
	defer theirs.Close()
	for (ours.HasRow() || theirs.HasRow()) && ours.Err() == nil && theirs.Err() == nil {
		switch order := orderRows(ours, theirs); {
		case order < 0:
			visit(ours, nil)
			ours.Next()
		case order > 0:
			visit(nil, theirs)
			theirs.Next()
		default:
			visit(ours, theirs)
			ours.Next()
			theirs.Next()
		}
	}
	return cmp.Or(ours.Err(), theirs.Err())
}

// keyedRows goes through a table in order of key. Each row starts with keyWidth columns that name it.
type keyedRows struct {
	store.Cursor
	keyWidth int
	byRowID  bool
}

func readKeyed(db *store.Store, table string) (*keyedRows, error) {
	if table == store.SchemaTable {
		return &keyedRows{Cursor: db.Cursor("SELECT name, type, sql FROM sqlite_schema ORDER BY name"), keyWidth: 1}, nil
	}
	if !slices.Contains(db.TableNames(), table) {
		return &keyedRows{}, nil
	}
	keys, byRowID, err := keyColumns(db, table)
	if err != nil {
		return nil, err
	}
	order := strings.Join(keys, " COLLATE BINARY, ") + " COLLATE BINARY" // which is the order that orderRows knows
	query := fmt.Sprintf("SELECT %s, * FROM %s ORDER BY %s", strings.Join(keys, ", "), sqltext.Quote(table), order)
	return &keyedRows{Cursor: db.Cursor(query), keyWidth: len(keys), byRowID: byRowID}, nil
}

// keyColumns is a name for the rowid that no column hides, or else the primary key.
func keyColumns(db *store.Store, table string) (keys []string, byRowID bool, err error) {
	columns, err := db.Columns(table)
	if err != nil {
		return nil, false, err
	}
	for _, alias := range []string{"rowid", "_rowid_", "oid"} {
		hidden := slices.ContainsFunc(columns, func(c store.Column) bool { return strings.EqualFold(c.Name, alias) })
		_, err := db.Trusted("SELECT " + alias + " FROM " + sqltext.Quote(table) + " LIMIT 0")
		if err == nil && !hidden {
			return []string{alias}, true, nil
		}
	}
	for _, c := range columns {
		if c.KeyPart > 0 {
			keys = append(keys, sqltext.Quote(c.Name))
		}
	}
	return keys, false, nil
}

// orderRows says which side's row comes first. It is 0 only for one row in two worlds: 1 and 1.0 are different keys.
func orderRows(ours, theirs *keyedRows) int {
	switch {
	case !theirs.HasRow():
		return -1
	case !ours.HasRow():
		return 1
	}
	isOneRow := ours.keyWidth == theirs.keyWidth && ours.Width() == theirs.Width()
	for i := range min(ours.keyWidth, theirs.keyWidth) {
		a, b := ours.Value(i), theirs.Value(i)
		if order := a.Compare(b); order != 0 {
			return order
		}
		isOneRow = isOneRow && a.Same(b)
	}
	if isOneRow {
		return 0
	}
	return -1
}

// place is a Difference that so far only names its row.
func (r *keyedRows) place() Difference {
	if r.byRowID {
		return Difference{RowID: r.Value(0).Int()}
	}
	return Difference{Key: r.Values(0, r.keyWidth)}
}

func compareCells(ours, theirs *keyedRows, found func(Difference)) {
	for i := ours.keyWidth; i < ours.Width(); i++ {
		if !ours.Value(i).Same(theirs.Value(i)) {
			changed := ours.place()
			changed.Column = ours.Column(i)
			changed.Ours, changed.Theirs = ours.Values(i, i+1), theirs.Values(i, i+1)
			found(changed)
		}
	}
}
