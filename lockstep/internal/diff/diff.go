// Package diff reports, as events and as text, the cells in which two worlds differ.
package diff

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/world"
)

// maxDiffs bounds the list; the rest are counted.
const maxDiffs = 50

var errEmpty = fmt.Errorf("%w: it is empty", world.ErrDamaged)

// Open restores a snapshot for reading alone, which needs none of its game.
func Open(ctx context.Context, s *snapshot.Snapshot, limits world.Limits) (*world.World, error) {
	if s == nil {
		return nil, errEmpty
	}
	return s.Restore(ctx, world.Game{Name: "snapshot"}, limits)
}

// Snapshots compares every table of two snapshots, starting with those named first. It copies neither.
func Snapshots(ctx context.Context, host, peer *snapshot.Snapshot, limits world.Limits, first ...string) (event.Difference, error) {
	if host == nil || peer == nil {
		return event.Difference{}, errEmpty
	}
	found := event.Difference{Diffs: []event.Diff{}}
	tables, err := host.Compare(ctx, peer, limits, first, func(table string, d world.Difference) { add(&found, table, d) })
	found.Tables = tables
	return found, err
}

func add(found *event.Difference, table string, d world.Difference) {
	if len(found.Diffs) == maxDiffs {
		found.More++
	} else {
		found.Diffs = append(found.Diffs, asEvent(table, d))
	}
}

func asEvent(table string, d world.Difference) event.Diff {
	e := event.Diff{Table: table, RowID: d.RowID, Key: literals(d.Key), Column: d.Column}
	switch {
	case d.Theirs == nil:
		e.Change, e.Host = event.Missing, literals(d.Ours)
	case d.Ours == nil:
		e.Change, e.Peer = event.Extra, literals(d.Theirs)
	default:
		e.Change, e.Host, e.Peer = event.Changed, d.Ours[0], d.Theirs[0]
	}
	return e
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
	has := func(side string, value any) string { return fmt.Sprintf("%s has %.*s", side, maxValue, Literal(value)) }
	return fmt.Sprintf("%s, column %s: %s, %s", row, d.Column, has(host, d.Host), has(peer, d.Peer))
}
