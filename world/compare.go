package world

import (
	"bytes"
	"context"
	"fmt"
	"math"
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
func (w *World) Compare(ctx context.Context, other *World, table string, found func(Difference)) error {
	ours, err := w.readKeyed(ctx, table)
	if err != nil {
		return err
	}
	theirs, err := other.readKeyed(ctx, table)
	if err != nil {
		return err
	}
	unmatched := make(map[string][]any, len(theirs.Values))
	for _, row := range theirs.Values {
		unmatched[theirs.keyText(row)] = row
	}
	for _, row := range ours.Values {
		key := ours.keyText(row)
		if match := unmatched[key]; len(match) == len(row) {
			delete(unmatched, key)
			ours.compareCells(row, match, found)
			continue
		}
		missing := ours.place(row)
		missing.Ours = row[ours.keyWidth:]
		found(missing)
	}
	for _, row := range theirs.Values {
		if unmatched[theirs.keyText(row)] != nil {
			extra := theirs.place(row)
			extra.Theirs = row[theirs.keyWidth:]
			found(extra)
		}
	}
	return nil
}

// keyedRows is a whole table. Each row starts with keyWidth columns that name it.
type keyedRows struct {
	Rows
	keyWidth int
	byRowID  bool
}

func (w *World) readKeyed(ctx context.Context, table string) (keyedRows, error) {
	rows := keyedRows{keyWidth: 1}
	query := "SELECT name, type, sql FROM sqlite_schema ORDER BY name"
	if table != store.SchemaTable {
		if !slices.Contains(w.store.TableNames(), table) {
			return rows, nil
		}
		keys, byRowID, err := w.keyColumns(table)
		if err != nil {
			return rows, err
		}
		rows.keyWidth, rows.byRowID = len(keys), byRowID
		query = fmt.Sprintf("SELECT %[1]s, * FROM %s ORDER BY %[1]s", strings.Join(keys, ", "), sqltext.Quote(table))
	}
	err := w.View(ctx, func(v *View) (err error) {
		rows.Rows, err = v.Query(query)
		return err
	})
	return rows, err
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

// keyText tells keys apart by type too, so that 1 is not 1.0.
func (r keyedRows) keyText(row []any) string {
	var text []byte
	for _, value := range row[:r.keyWidth] {
		text = fmt.Appendf(text, "%T %#[1]v,", value)
	}
	return string(text)
}

// place is a Difference that so far only names its row.
func (r keyedRows) place(row []any) Difference {
	if r.byRowID {
		id, _ := row[0].(int64)
		return Difference{RowID: id}
	}
	return Difference{Key: row[:r.keyWidth]}
}

func (r keyedRows) compareCells(ours, theirs []any, found func(Difference)) {
	for i := r.keyWidth; i < len(ours); i++ {
		if !sameValue(ours[i], theirs[i]) {
			changed := r.place(ours)
			changed.Column = r.Columns[i]
			changed.Ours, changed.Theirs = ours[i:i+1], theirs[i:i+1]
			found(changed)
		}
	}
}

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && math.Float64bits(a) == math.Float64bits(b)
	case []byte:
		b, ok := b.([]byte)
		return ok && bytes.Equal(a, b)
	}
	return a == b
}
