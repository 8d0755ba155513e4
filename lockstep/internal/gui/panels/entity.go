package panels

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
)

const (
	maxRowsPerTable = 8
	maxEntityLines  = 400
	maxValueBytes   = 80
)

// entityLine is a column with its value or, as a heading, a table's name.
type entityLine struct {
	name, value string
	heading     bool
}

// readEntity lists an entity's rows in the entity table and in every table with an entity_id column.
func readEntity(v *world.View, entity int64) ([]entityLine, error) {
	tables, err := world.Select[string](v, `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND (name = 'entity' OR sql LIKE '%entity_id%' OR sql LIKE '%USING%component%')
		ORDER BY name <> 'entity', name`)
	if err != nil {
		return nil, err
	}
	var lines []entityLine
	for _, table := range tables {
		lines, err = appendRows(lines, v, table, entity)
		if err != nil {
			break
		}
	}
	return lines, err
}

// appendRows adds an entity's rows in one table, unless the table turns out to have no column for its id.
func appendRows(lines []entityLine, v *world.View, table string, entity int64) ([]entityLine, error) {
	key := "entity_id"
	if table == "entity" {
		key = "id"
	}
	isKey := func(column string) bool { return strings.EqualFold(column, key) }
	selectAll := `SELECT * FROM "` + strings.ReplaceAll(table, `"`, `""`) + `"`
	rows, err := v.Query(selectAll + " LIMIT 0")
	if err != nil || !slices.ContainsFunc(rows.Columns, isKey) {
		return lines, err
	}
	rows, err = v.Query(fmt.Sprintf("%s WHERE %s = ? LIMIT %d", selectAll, key, maxRowsPerTable+1), entity)
	if err != nil {
		return lines, err
	}
	for i, row := range rows.Values {
		if len(lines) >= maxEntityLines || i == maxRowsPerTable {
			return append(lines, entityLine{name: table, value: "and more", heading: true}), nil
		}
		lines = append(lines, entityLine{name: table, heading: true})
		for j, column := range rows.Columns {
			if !isKey(column) {
				lines = append(lines, entityLine{name: column, value: valueText(row[j])})
			}
		}
	}
	return lines, nil
}

// valueText is a value as an SQL literal, but short.
func valueText(value any) string {
	switch value := value.(type) {
	case float64:
		text := strconv.FormatFloat(value, 'g', 7, 64)
		if _, err := strconv.Atoi(text); err == nil { // it would pass for an integer
			text += ".0"
		}
		return text
	case []byte:
		return "blob of " + format.Count(int64(len(value)), "byte")
	case string:
		return diff.Literal(safetext.Cut(value, maxValueBytes))
	}
	return diff.Literal(value)
}
