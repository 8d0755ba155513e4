package world

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// TableHashes maps each table's name to the hash of its rows. The schema is listed as sqlite_schema.
type TableHashes map[string]uint64

// TableHashes returns the parts of [World.Hash].
func (w *World) TableHashes() TableHashes { return w.store.Tables() }

// Differing lists, in order of name, the tables that differ or that one side lacks.
func (h TableHashes) Differing(other TableHashes) []string {
	var names []string
	for name, ours := range h {
		if theirs, found := other[name]; !found || theirs != ours {
			names = append(names, name)
		}
	}
	for name := range other {
		if _, found := h[name]; !found {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Difference is one changed cell, or one row that only one of two worlds has.
type Difference struct {
	RowID int64
	// Key stands for RowID in a table without rowids.
	Key []any
	// Column is empty for a whole row.
	Column string
	// Ours and Theirs hold the one cell, or the whole row, as [Rows] would. A side that lacks the row has nil.
	Ours, Theirs []any
}

// Compare calls found for each difference in one table, which either world may lack.
// Rows come in order of key, with those that only the other world has at the end.
// It holds only a few rows at a time, so found must not change either world.
func (w *World) Compare(ctx context.Context, other *World, table string, found func(Difference)) error {
	hasExtra := false
	err := w.pairRows(ctx, other, table, func(ours, theirs *keyedRows) {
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
	return w.pairRows(ctx, other, table, func(ours, theirs *keyedRows) {
		if ours == nil {
			extra := theirs.place()
			extra.Theirs = theirs.Values(theirs.keyWidth, theirs.Width())
			found(extra)
		}
	})
}

// pairRows visits the rows of a table in both worlds. A side that has no row of that key and width is nil.
func (w *World) pairRows(ctx context.Context, other *World, table string, visit func(ours, theirs *keyedRows)) error {
	return w.readKeyed(ctx, table, func(ours *keyedRows) error {
		return other.readKeyed(ctx, table, func(theirs *keyedRows) error {
			for ours.HasRow() || theirs.HasRow() {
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
				if err := cmp.Or(ours.Err(), theirs.Err()); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// keyedRows goes through a table in order of key. Each row starts with keyWidth columns that name it.
type keyedRows struct {
	store.Cursor
	keyWidth int
	byRowID  bool
}

// readKeyed has the budget of a restore, which also reads every row.
func (w *World) readKeyed(ctx context.Context, table string, read func(*keyedRows) error) error {
	rows := &keyedRows{keyWidth: 1}
	query := "SELECT name, type, sql FROM sqlite_schema ORDER BY name"
	if table != store.SchemaTable {
		if !slices.Contains(w.store.TableNames(), table) {
			return read(rows)
		}
		keys, byRowID, err := w.keyColumns(table)
		if err != nil {
			return err
		}
		rows.keyWidth, rows.byRowID = len(keys), byRowID
		order := strings.Join(keys, " COLLATE BINARY, ") + " COLLATE BINARY" // which is the order that orderRows knows
		query = fmt.Sprintf("SELECT %s, * FROM %s ORDER BY %s", strings.Join(keys, ", "), sqltext.Quote(table), order)
	}
	return w.store.Bounded(ctx, w.limits.restore(), func() error {
		rows.Cursor = w.store.Cursor(query)
		defer rows.Close()
		if err := rows.Err(); err != nil {
			return err
		}
		return read(rows)
	})
}

// keyColumns is a name for the rowid that no column hides, or else the primary key.
func (w *World) keyColumns(table string) (keys []string, byRowID bool, err error) {
	columns, err := w.store.Columns(table)
	if err != nil {
		return nil, false, err
	}
	for _, alias := range []string{"rowid", "_rowid_", "oid"} {
		hidden := slices.ContainsFunc(columns, func(c store.Column) bool { return strings.EqualFold(c.Name, alias) })
		_, err := w.store.Trusted("SELECT " + alias + " FROM " + sqltext.Quote(table) + " LIMIT 0")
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
