package window

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
)

const (
	inspectEvery = 200 * time.Millisecond
	// restFactor keeps a slow look-up from taking more than a tenth of the simulation's time.
	restFactor        = 9
	maxRowsPerTable   = 8
	maxInspectedLines = 400
	maxValueBytes     = 80
)

// inspector reads one entity's rows on a goroutine of its own, since a query waits for the tick.
type inspector struct {
	// picked belongs to the window's goroutine.
	picked *world.Shape

	entity atomic.Int64 // 0 for none
	found  atomic.Pointer[inspection]
	wake   chan struct{}
}

type inspection struct {
	entity int64
	lines  []inspectedLine
	err    error
}

// inspectedLine is a column with its value or, as a heading, a table's name.
type inspectedLine struct {
	name, value string
	heading     bool
}

func (in *inspector) pick(s *world.Shape) {
	var entity int64
	if in.picked = s; s != nil {
		entity = s.ID
	}
	in.entity.Store(entity)
	nudge(in.wake)
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// latest is nil until the picked entity has been read.
func (in *inspector) latest() *inspection {
	if found := in.found.Load(); found != nil && found.entity == in.entity.Load() {
		return found
	}
	return nil
}

func (in *inspector) run(ctx context.Context, s source) {
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-in.wake:
		case <-again:
		}
		found, took := &inspection{entity: in.entity.Load()}, time.Duration(0)
		if found.entity == 0 {
			continue
		}
		found.err = s.View(ctx, func(v *world.View) (err error) {
			start := time.Now()
			found.lines, err = inspect(v, found.entity)
			took = time.Since(start)
			return err
		})
		if !errors.Is(found.err, lockstep.ErrEnded) || in.latest() == nil { // the last rows outlive the session
			in.found.Store(found)
		}
		again = time.After(max(inspectEvery, restFactor*took))
	}
}

// inspect lists an entity's rows in the entity table and in every table with an entity_id column.
func inspect(v *world.View, entity int64) ([]inspectedLine, error) {
	tables, err := world.Select[string](v, `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND (name = 'entity' OR sql LIKE '%entity_id%') ORDER BY name <> 'entity', name`)
	if err != nil {
		return nil, err
	}
	var lines []inspectedLine
	for _, table := range tables {
		from, key := `SELECT * FROM "`+strings.ReplaceAll(table, `"`, `""`)+`"`, "entity_id"
		if table == "entity" {
			key = "id"
		}
		isKey := func(column string) bool { return strings.EqualFold(column, key) }
		rows, err := v.Query(from + " LIMIT 0")
		if err == nil && slices.ContainsFunc(rows.Columns, isKey) {
			rows, err = v.Query(fmt.Sprintf("%s WHERE %s = ? LIMIT %d", from, key, maxRowsPerTable+1), entity)
		}
		if err != nil {
			return lines, err
		}
		for i, row := range rows.Values {
			if len(lines) >= maxInspectedLines || i == maxRowsPerTable {
				lines = append(lines, inspectedLine{name: table, value: "and more", heading: true})
				break
			}
			lines = append(lines, inspectedLine{name: table, heading: true})
			for j, column := range rows.Columns {
				if !isKey(column) {
					lines = append(lines, inspectedLine{name: column, value: valueText(row[j])})
				}
			}
		}
	}
	return lines, nil
}

func valueText(value any) string {
	switch value := value.(type) {
	case float64:
		text := strconv.FormatFloat(value, 'g', 7, 64)
		if !strings.ContainsAny(text, ".eIN") {
			text += ".0"
		}
		return text
	case []byte:
		return "blob of " + counted(int64(len(value)), "byte")
	case string:
		return diff.Literal(safetext.Cut(value, maxValueBytes))
	}
	return diff.Literal(value)
}
