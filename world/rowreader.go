package world

import (
	"errors"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// rowReader reads optional columns, by name, from a drawing's or a bot's rows.
type rowReader struct {
	line    int
	columns []string
	rows    *sqlite.Rows
	bytes   string
	rest    []sqlite.Cell
	row     []sqlite.Cell
	err     error
}

func newRowReader(st *store.Statement, rows *sqlite.Rows) *rowReader {
	return &rowReader{line: st.Line, columns: st.Columns, rows: rows, bytes: rows.Bytes(), rest: rows.Cells()}
}

func (r *rowReader) column(name string) int { return columnIndex(r.columns, name) }

func (r *rowReader) next() bool {
	if len(r.rest) == 0 || r.err != nil {
		return false
	}
	r.row, r.rest = r.rest[:r.rows.Width], r.rest[r.rows.Width:]
	return true
}

func (r *rowReader) cell(column int) sqlite.Cell {
	if column < 0 {
		return sqlite.Cell{Kind: sqlite.Null}
	}
	return r.row[column]
}

func (r *rowReader) isNull(column int) bool { return r.cell(column).Kind == sqlite.Null }

func (r *rowReader) number(column int) float64 {
	cell := r.cell(column)
	if cell.Kind == sqlite.Text || cell.Kind == sqlite.Blob {
		r.err = errors.New("column " + r.columns[column] + " holds " + cell.Kind.String() + ": use a number")
		return 0
	}
	return cell.Float()
}

func (r *rowReader) text(column int) string {
	cell := r.cell(column)
	if cell.Kind == sqlite.Integer || cell.Kind == sqlite.Float {
		return cell.Describe()
	}
	return cell.In(r.bytes)
}

// id turns any value but NULL into an id that is not 0.
func (r *rowReader) id(column int) int64 {
	cell := r.cell(column)
	switch {
	case cell.Kind == sqlite.Null:
		return 0
	case cell.Kind != sqlite.Integer:
		return int64(xxh3.HashString(r.text(column)) | 1<<63)
	case cell.Int() == 0:
		return math.MinInt64
	}
	return cell.Int()
}

func columnIndex(columns []string, name string) int {
	for i, column := range columns {
		if strings.EqualFold(column, name) {
			return i
		}
	}
	return -1
}
