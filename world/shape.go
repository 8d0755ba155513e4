package world

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"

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
	// Text has its top left at X, Y, unless Align says otherwise. Each of its lines is H high.
	Text
	// Sprite is a Frame of an Image, centred on X, Y. W and H default to the frame's size, and a negative one flips it.
	Sprite
)

// Align says which part of a text is at its X. With one, a text wraps at its W, if that is set.
type Align uint8

// The alignments. The zero Align is to the left too, and never wraps.
const (
	AlignLeft Align = iota + 1
	AlignCenter
	AlignRight
)

var shapeKinds = map[string]ShapeKind{"circle": Circle, "rect": Rect, "line": Line, "text": Text, "sprite": Sprite}

// Shape is one thing to paint.
type Shape struct {
	Kind ShapeKind
	// Screen makes the shape ignore pan and zoom.
	Screen bool
	Align  Align
	// NoEntity keeps the inspector from the shape.
	NoEntity bool
	// Color is white if zero. It tints a sprite.
	Color color.NRGBA
	// ID, if not 0, has position and size interpolated while it stays from tick to tick.
	ID int64
	// Layer is filled in with the number of the query or function that drew the shape.
	Layer         int
	X, Y, W, H, R float64
	Text          string
	// Action, if set, is sent with Data when the shape is clicked.
	Action, Data string
	// Image names one of the game's images, and Frame counts its frames from 0.
	Image string
	Frame int
	// Angle turns a sprite about its centre, in radians clockwise. It is interpolated the short way.
	Angle float64
	// Stroke, if set, makes a circle or a rect an outline of that width, inside its edge.
	Stroke float64
	// Entity, if not 0, is what the inspector shows instead of ID.
	Entity int64
}

var white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}

// Shapes runs the game's drawing and appends the picture to shapes.
func (v *View) Shapes(shapes []Shape) ([]Shape, error) {
	if v.fatal != nil {
		return shapes, v.fatal
	}
	w := v.w
	layer := 0
	v.stream = w.enter(drawName, w.tick, 1)
	finishLayer := func(from int) {
		for i := from; i < len(shapes); i++ {
			shapes[i].Layer = layer
			if shapes[i].Color == (color.NRGBA{}) {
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
			finishLayer(from)
		} else {
			err = w.blame(drawName, v.run(w.draw[i], nil, &w.rows, func(st *store.Statement) (err error) {
				from := len(shapes)
				shapes, err = appendShapes(shapes, newRowReader(st, &w.rows))
				finishLayer(from)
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
		s.Kind, known = shapeKinds[strings.ToLower(r.text(kind))]
		if !known {
			return shapes, fmt.Errorf("unknown shape %.40q: use circle, rect, line or text", r.text(kind))
		}
		s.Color, known = parseColor(r.text(paint))
		if !known {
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
		n = 0xffffff00 // a zero Color means white, so transparent black becomes transparent white
	}
	valid := err == nil && text[0] == '#' && (len(text) == len("#rrggbb") || len(text) == len("#rrggbbaa"))
	return color.NRGBA{R: uint8(n >> 24), G: uint8(n >> 16), B: uint8(n >> 8), A: uint8(n)}, valid
}
