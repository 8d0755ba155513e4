package world

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// What a failure shows of a result, so that it fits in one line of a log.
const (
	maxShownRows    = 5
	maxShownColumns = 12
	maxShownRunes   = 60
)

// showRows words some of a result, from one row on: "(id: 3, hp: -2), (id: 7, hp: -1)".
func showRows(columns []string, rows *sqlite.Rows, from int) string {
	var shown []string
	for row := from; row < min(rows.Len(), from+maxShownRows); row++ {
		var cells []string
		for i, name := range columns[:min(len(columns), maxShownColumns)] {
			cells = append(cells, shorten(name)+": "+showValue(rows.Value(row, i)))
		}
		shown = append(shown, "("+strings.Join(cells, ", ")+")")
	}
	text := strings.Join(shown, ", ")
	if more := rows.Len() - from - len(shown); more > 0 {
		text += fmt.Sprintf(", and %d more", more)
	}
	return text
}

func showValue(value sqlite.Value) string {
	switch v := value.Copy().(type) {
	case nil:
		return "NULL"
	case string:
		return sqltext.Literal(shorten(v))
	case []byte:
		return "x'" + shorten(fmt.Sprintf("%x", v[:min(len(v), maxShownRunes)])) + "'"
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatInt(value.Int(), 10)
}

// shorten also puts text on one line.
func shorten(text string) string {
	start := fmt.Sprintf("%.*s", maxShownRunes, text)
	if len(start) < len(text) {
		start += "…"
	}
	return strings.ReplaceAll(start, "\n", " ")
}
