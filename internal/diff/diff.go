// Package diff finds the cells in which two worlds differ.
package diff

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/internal/sqltext"
	"github.com/tickbase/tickbase/internal/store"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// maxDiffs bounds the list; the rest are counted.
const maxDiffs = 50

// Open restores a snapshot for reading alone, which needs none of its game.
func Open(ctx context.Context, snapshot []byte, limits world.Limits) (*world.World, error) {
	return world.Restore(ctx, world.Game{Name: "snapshot"}, snapshot, world.Options{Limits: limits})
}

// Snapshots is [Worlds] for two snapshots.
func Snapshots(ctx context.Context, host, peer []byte, limits world.Limits, first ...string) (event.Difference, error) {
	hostWorld, err := Open(ctx, host, limits)
	if err != nil {
		return event.Difference{}, err
	}
	defer hostWorld.Close()
	peerWorld, err := Open(ctx, peer, limits)
	if err != nil {
		return event.Difference{}, err
	}
	defer peerWorld.Close()
	return Worlds(ctx, hostWorld, peerWorld, first...)
}

// Worlds compares the tables whose hashes differ, starting with those named first.
// After an error the result still names the tables.
func Worlds(ctx context.Context, host, peer *world.World, first ...string) (event.Difference, error) {
	r := report{event.Difference{Tables: store.Of(host).Tables().Differing(store.Of(peer).Tables()), Diffs: []event.Diff{}}}
	slices.SortStableFunc(r.Tables, func(a, b string) int { return rank(first, a) - rank(first, b) })
	for _, name := range r.Tables {
		hostTable, err := read(ctx, host, name)
		if err != nil {
			return r.Difference, err
		}
		peerTable, err := read(ctx, peer, name)
		if err != nil {
			return r.Difference, err
		}
		r.compare(name, hostTable, peerTable)
	}
	return r.Difference, nil
}

func rank(first []string, name string) int {
	if slices.Contains(first, name) {
		return 0
	}
	return 1
}

// table is rows that start with keyWidth key columns.
type table struct {
	world.Rows
	keyWidth int
	byRowID  bool
}

func read(ctx context.Context, w *world.World, name string) (table, error) {
	t, db := table{keyWidth: 1}, store.Of(w)
	query := "SELECT name, type, sql FROM sqlite_schema ORDER BY name"
	if name != store.SchemaTable {
		if !slices.Contains(db.TableNames(), name) {
			return t, nil
		}
		keys, byRowID, err := keyColumns(db, name)
		if err != nil {
			return t, err
		}
		t.keyWidth, t.byRowID = len(keys), byRowID
		query = fmt.Sprintf("SELECT %[1]s, * FROM %s ORDER BY %[1]s", strings.Join(keys, ", "), sqltext.Quote(name))
	}
	err := w.View(ctx, func(v *world.View) (err error) {
		t.Rows, err = v.Query(query)
		return err
	})
	return t, err
}

func keyColumns(db *store.Store, name string) (keys []string, byRowID bool, err error) {
	columns, err := db.Columns(name)
	if err != nil {
		return nil, false, err
	}
	hasRowID := func(alias string) bool {
		_, err := db.Trusted("SELECT " + alias + " FROM " + sqltext.Quote(name) + " LIMIT 0")
		return err == nil && !slices.ContainsFunc(columns, func(c store.Column) bool { return strings.EqualFold(c.Name, alias) })
	}
	for _, alias := range []string{"rowid", "_rowid_", "oid"} {
		if hasRowID(alias) {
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

type report struct{ event.Difference }

func (r *report) add(name string, t table, row []any, d event.Diff) {
	if len(r.Diffs) == maxDiffs {
		r.More++
		return
	}
	if d.Table = name; t.byRowID {
		d.RowID, _ = row[0].(int64)
	} else {
		d.Key = literals(row[:t.keyWidth])
	}
	r.Diffs = append(r.Diffs, d)
}

func (r *report) compare(name string, host, peer table) {
	unmatched := make(map[string][]any, len(peer.Values))
	for _, row := range peer.Values {
		unmatched[literals(row[:peer.keyWidth])] = row
	}
	for _, row := range host.Values {
		key := literals(row[:host.keyWidth])
		other, found := unmatched[key]
		if !found || len(other) != len(row) {
			r.add(name, host, row, event.Diff{Change: event.Missing, Host: literals(row[host.keyWidth:])})
			continue
		}
		delete(unmatched, key)
		for i := host.keyWidth; i < len(row); i++ {
			if !same(row[i], other[i]) {
				r.add(name, host, row, event.Diff{Change: event.Changed, Column: host.Columns[i], Host: row[i], Peer: other[i]})
			}
		}
	}
	for _, row := range peer.Values {
		if _, extra := unmatched[literals(row[:peer.keyWidth])]; extra {
			r.add(name, peer, row, event.Diff{Change: event.Extra, Peer: literals(row[peer.keyWidth:])})
		}
	}
}

func same(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && math.Float64bits(a) == math.Float64bits(b)
	case []byte:
		b, ok := b.([]byte)
		return ok && string(a) == string(b)
	}
	return a == b
}

func literals(values []any) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = Literal(value)
	}
	return strings.Join(parts, ", ")
}

// Literal writes a value as SQL would, so that 1, 1.0 and '1' look different.
func Literal(value any) string {
	switch v := value.(type) {
	case nil:
		return "NULL"
	case string:
		return "'" + strings.ReplaceAll(v, "'", "''") + "'"
	case []byte:
		return fmt.Sprintf("x'%x'", v)
	case float64:
		if math.IsInf(v, 0) {
			return strings.Replace(fmt.Sprint(math.Copysign(9, v)), "9", "9e999", 1)
		}
		format := byte('g')
		if size := math.Abs(v); size >= 1e-5 && size < 1e15 {
			format = 'f'
		}
		text := strconv.FormatFloat(v, format, -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	}
	return fmt.Sprint(value)
}

// Describe words one difference, calling the two sides by the given names.
func Describe(d event.Diff, host, peer string) string {
	const maxValue = 120
	row := fmt.Sprintf("%s row %d", d.Table, d.RowID)
	if d.Key != "" {
		row = fmt.Sprintf("%s row (%.*s)", d.Table, maxValue, d.Key)
	}
	switch d.Change {
	case event.Missing:
		return fmt.Sprintf("%s: only %s has it: (%.*s)", row, host, maxValue, d.Host)
	case event.Extra:
		return fmt.Sprintf("%s: only %s has it: (%.*s)", row, peer, maxValue, d.Peer)
	}
	return fmt.Sprintf("%s, column %s: %s has %.*s, %s has %.*s", row, d.Column, host, maxValue, Literal(d.Host), peer, maxValue, Literal(d.Peer))
}
