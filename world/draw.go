package world

// Turning a game's drawing into shapes.

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

var white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}

// Shapes runs the game's drawing and appends the picture to shapes. It goes on past a part
// that fails, so that one bad sprite takes no HUD with it, and returns the first error.
func (v *View) Shapes(shapes []Shape) (_ []Shape, failure error) {
	if v.fatal != nil {
		return shapes, v.fatal
	}
	w := v.w
	layer := 0
	v.stream = w.enter(drawName, w.tick, 1)
	finishLayer := func(from int) error {
		for i := from; i < len(shapes); i++ {
			shapes[i].Layer = layer
			if shapes[i].Color == (color.NRGBA{}) {
				shapes[i].Color = white
			}
		}
		layer++
		return w.game.sizeSprites(shapes[from:])
	}
	readLayer := func(r *rowReader) (err error) {
		from := len(shapes)
		shapes, err = w.appendShapes(shapes, r)
		err = cmp.Or(err, finishLayer(from))
		if err != nil && !errors.Is(err, ErrLimit) {
			failure = cmp.Or(failure, w.blame(drawName, &sqltext.LineError{Line: r.line, Err: err}))
			return nil
		}
		return err
	}
	for _, d := range w.game.Draw {
		var err error
		if d.run != nil {
			err = callGo(drawName, func() error {
				drawn, err := d.run(v)
				shapes = append(shapes, drawn...)
				return cmp.Or(err, finishLayer(len(shapes)-len(drawn)))
			})
		} else {
			err = w.blame(drawName, v.query(d.sql, nil, &w.rows, v.reading(readLayer)))
		}
		if errors.Is(err, ErrLimit) {
			return shapes, err
		}
		failure = cmp.Or(failure, err)
	}
	return shapes, failure
}

// sizeSprites checks their images and frames, and fills in the sizes that are left out.
func (g *Game) sizeSprites(shapes []Shape) (failure error) {
	var image asset.Asset
	for i := range shapes {
		s := &shapes[i]
		if s.Kind != Sprite {
			continue
		}
		if s.Image != image.Name || s.Image == "" {
			var err error
			image, err = g.findAsset(asset.KindImage, s.Image)
			failure = cmp.Or(failure, err)
		}
		size, count := image.Frames()
		if image.Content != nil && (s.Frame < 0 || s.Frame >= count) && failure == nil {
			failure = fmt.Errorf("the image %q has no frame %d: use 0 to %d", s.Image, s.Frame, count-1)
		}
		s.W, s.H = cmp.Or(s.W, float64(size.X)), cmp.Or(s.H, float64(size.Y))
	}
	return failure
}

func (g *Game) findAsset(kind asset.Kind, name string) (asset.Asset, error) {
	i := slices.IndexFunc(g.Assets, func(a asset.Asset) bool { return a.Kind == kind && a.Name == name })
	switch {
	case i >= 0:
		return g.Assets[i], nil
	case name == "" && kind == asset.KindImage:
		return asset.Asset{}, errors.New("a sprite names no image")
	case g.Source == "":
		return asset.Asset{}, fmt.Errorf("unknown %v %.40q: add it to Game.Assets", kind, name)
	}
	return asset.Asset{}, fmt.Errorf("unknown %v %.40q: declare it, with @%[1]v", kind, name)
}

var alignments = map[string]Align{"left": AlignLeft, "center": AlignCenter, "right": AlignRight}

func (w *World) appendShapes(shapes []Shape, r *rowReader) ([]Shape, error) {
	if len(shapes)+r.rows.Len() > MaxShapes {
		return shapes, fmt.Errorf("%w: more than %d shapes", ErrLimit, MaxShapes)
	}
	kind, id, paint, screen := r.column("shape"), r.column("id"), r.column("color"), r.column("screen")
	x, y, width, height, radius := r.column("x"), r.column("y"), r.column("w"), r.column("h"), r.column("r")
	text, action, data := r.column("text"), r.column("action"), r.column("data")
	image, frame, angle := r.column("image"), r.column("frame"), r.column("angle")
	loose := looseColumns{stroke: r.column("stroke"), align: r.column("align"), entity: r.column("entity"), background: r.column("background")}
	for r.next() {
		s := Shape{
			X: r.number(x), Y: r.number(y), W: r.number(width), H: r.number(height), R: r.number(radius),
			Text: r.text(text), Action: r.text(action), Data: r.text(data), Screen: r.number(screen) != 0, ID: r.id(id),
		}
		var known bool
		s.Kind, known = shapeKinds[strings.ToLower(r.text(kind))]
		if !known {
			return shapes, fmt.Errorf("unknown shape %.40q: use circle, rect, line, text or sprite", r.text(kind))
		}
		s.Color, known = parseColor(r.text(paint))
		if !known {
			return shapes, fmt.Errorf("unknown color %.40q: use #rrggbb or #rrggbbaa", r.text(paint))
		}
		if s.Kind == Sprite {
			s.Image, s.Angle = r.text(image), r.number(angle)
			s.Frame = int(min(max(r.number(frame), math.MinInt32), math.MaxInt32))
			if s.W == 0 && !r.isNull(width) || s.H == 0 && !r.isNull(height) { // it has shrunk to nothing, and wants no default
				continue
			}
		} else {
			for _, column := range [...]int{image, frame, angle} {
				w.fits(r, column, false, "for a sprite")
			}
		}
		w.readLooseColumns(&s, r, loose)
		shapes = append(shapes, s)
	}
	return shapes, r.err
}

// ignoredValue is a column with a value that was ignored.
type ignoredValue struct {
	line         int
	column, want string
}

// looseColumns fail on no value, since a game from before them may have strays of their names.
type looseColumns struct{ stroke, align, entity, background int }

func (w *World) readLooseColumns(s *Shape, r *rowReader, c looseColumns) {
	if !r.isNull(c.background) {
		paint, isColor := parseColor(r.text(c.background))
		if w.fits(r, c.background, isColor && r.text(c.background) != "" && s.Kind == Text, "a color for a text") {
			s.Background = paint
		}
	}
	width := r.cell(c.stroke)
	if w.fits(r, c.stroke, width.Kind != sqlite.Text && width.Kind != sqlite.Blob && width.Float() >= 0, "a width") {
		s.Stroke = width.Float()
	}
	if !r.isNull(c.align) {
		s.Align = alignments[strings.ToLower(r.text(c.align))]
		w.fits(r, c.align, s.Align != 0, "left, center or right")
	}
	s.NoEntity = c.entity >= 0 && r.isNull(c.entity)
	if w.fits(r, c.entity, r.cell(c.entity).Kind == sqlite.Integer, "an entity's id") {
		s.Entity = r.id(c.entity)
	}
}

// fits is false for NULL too. It notes any other value that is not ok, for [World.Lint].
func (w *World) fits(r *rowReader, column int, ok bool, want string) bool {
	if r.isNull(column) {
		return false
	}
	value := ignoredValue{line: r.line, column: r.columns[column], want: want}
	if !ok && !slices.Contains(w.ignored, value) {
		w.ignored = append(w.ignored, value)
	}
	return ok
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
