package world

import "image/color"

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
	// Background, if set, fills a box behind a text, which is a little larger than that.
	Background color.NRGBA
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
