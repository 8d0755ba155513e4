package world

import (
	"context"
	"slices"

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

// Compare calls found for each difference between two snapshots, starting with the tables named first, and returns the
// tables that differ, as far as it got. Rows come in order of key, with those that only the other has at the end.
// It restores neither, and holds only a few rows at a time.
func (f *Frozen) Compare(
	ctx context.Context, other *Frozen, limits Limits, first []string, found func(table string, d Difference),
) (differing []string, err error) {
	limits = limits.WithDefaults()
	budget := limits.check(int64(f.Size() + other.Size()))
	ours, err := store.Inspect(ctx, f.stored(), limits.WorldBytes, budget)
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	theirs, err := store.Inspect(ctx, other.stored(), limits.WorldBytes, budget)
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	compareAll := func() error {
		for _, table := range tablesOfBoth(ours, theirs, first) {
			differs := slices.Contains(ours.TableNames(), table) != slices.Contains(theirs.TableNames(), table)
			err := compareTable(ours, theirs, table, func(d Difference) {
				differs = true
				found(table, d)
			})
			if differs {
				differing = append(differing, table)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	err = ours.Bounded(ctx, budget, func() error { return theirs.Bounded(ctx, budget, compareAll) })
	return differing, err
}

// tablesOfBoth is in order of name, but for those named first.
func tablesOfBoth(a, b *store.Store, first []string) []string {
	names := slices.Concat(a.TableNames(), b.TableNames(), []string{store.SchemaTable})
	slices.Sort(names)
	var early, late []string
	for _, name := range slices.Compact(names) {
		if slices.Contains(first, name) {
			early = append(early, name)
		} else {
			late = append(late, name)
		}
	}
	return append(early, late...)
}
