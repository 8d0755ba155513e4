package world

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// MaxShapes is the most shapes in one picture.
const MaxShapes = 500_000

// ShapeKind is what a shape looks like.
type ShapeKind uint8

// The kinds of shape.
const (
	// Circle has its centre at X, Y and the radius R.
	Circle ShapeKind = iota
	// Rect has its top left at X, Y and the size W, H.
	Rect
	// Line goes from X, Y to X+W, Y+H. R, if set, is half its thickness.
	Line
	// Text has its top left at X, Y and is H high.
	Text
)

var shapeKinds = map[string]ShapeKind{"circle": Circle, "rect": Rect, "line": Line, "text": Text}

// Shape is one thing to paint.
type Shape struct {
	Kind ShapeKind
	// Screen makes the shape ignore pan and zoom.
	Screen bool
	// Color is white if zero.
	Color color.NRGBA
	// ID, if not 0, has position and size interpolated while it stays from tick to tick.
	ID int64
	// Layer is filled in with the number of the query or function that drew the shape.
	Layer         int
	X, Y, W, H, R float64
	Text          string
	// Action, if set, is sent with Data when the shape is clicked.
	Action, Data string
}

var white = color.NRGBA{255, 255, 255, 255}

// Shapes runs the game's drawing and appends the picture to shapes.
func (v *View) Shapes(shapes []Shape) ([]Shape, error) {
	if v.fatal != nil {
		return shapes, v.fatal
	}
	w, layer := v.w, 0
	v.stream = w.enter(drawName, w.tick, 1)
	finish := func(from int) {
		for i := from; i < len(shapes); i++ {
			if shapes[i].Layer = layer; shapes[i].Color == (color.NRGBA{}) {
				shapes[i].Color = white
			}
		}
		layer++
	}
	for i, d := range w.game.Draw {
		from := len(shapes)
		var err error
		if d.run != nil {
			err = callGo(drawName, func() error {
				drawn, err := d.run(v)
				shapes = append(shapes, drawn...)
				return err
			})
			finish(from)
		} else {
			err = w.blame(drawName, v.run(w.draw[i], nil, &w.rows, func(st *store.Statement) (err error) {
				from := len(shapes)
				shapes, err = appendShapes(shapes, newRowReader(st, &w.rows))
				finish(from)
				return err
			}))
		}
		if err != nil {
			return shapes, err
		}
	}
	return shapes, nil
}

func appendShapes(shapes []Shape, r *rowReader) ([]Shape, error) {
	if len(shapes)+r.rows.Len() > MaxShapes {
		return shapes, fmt.Errorf("%w: more than %d shapes", ErrLimit, MaxShapes)
	}
	kind, id, paint, screen := r.column("shape"), r.column("id"), r.column("color"), r.column("screen")
	x, y, width, height, radius := r.column("x"), r.column("y"), r.column("w"), r.column("h"), r.column("r")
	text, action, data := r.column("text"), r.column("action"), r.column("data")
	for r.next() {
		s := Shape{
			X: r.number(x), Y: r.number(y), W: r.number(width), H: r.number(height), R: r.number(radius),
			Text: r.text(text), Action: r.text(action), Data: r.text(data), Screen: r.number(screen) != 0, ID: r.id(id),
		}
		var known bool
		if s.Kind, known = shapeKinds[strings.ToLower(r.text(kind))]; !known {
			return shapes, fmt.Errorf("unknown shape %.40q: use circle, rect, line or text", r.text(kind))
		}
		if s.Color, known = parseColor(r.text(paint)); !known {
			return shapes, fmt.Errorf("unknown color %.40q: use #rrggbb or #rrggbbaa", r.text(paint))
		}
		shapes = append(shapes, s)
	}
	return shapes, r.err
}

func parseColor(text string) (color.NRGBA, bool) {
	if text == "" {
		return white, true
	}
	n, err := strconv.ParseUint(text[1:], 16, 32)
	if len(text) == len("#rrggbb") {
		n = n<<8 | 0xff
	}
	if n == 0 {
		n = 0xffffff00 // as invisible as transparent black, which would mean white
	}
	valid := err == nil && text[0] == '#' && (len(text) == len("#rrggbb") || len(text) == len("#rrggbbaa"))
	return color.NRGBA{uint8(n >> 24), uint8(n >> 16), uint8(n >> 8), uint8(n)}, valid
}

// rowReader reads optional columns, by name, from a drawing's or a bot's rows.
type rowReader struct {
	columns []string
	rows    *sqlite.Rows
	bytes   string
	rest    []sqlite.Cell
	row     []sqlite.Cell
	err     error
}

func newRowReader(st *store.Statement, rows *sqlite.Rows) *rowReader {
	return &rowReader{columns: st.Columns, rows: rows, bytes: rows.Bytes(), rest: rows.Cells()}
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
		return describe(cell)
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
