package world_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

// withSheet loads a game that has the image "tiles": four frames of 16 by 8.
func withSheet(t testing.TB, game world.Game) *world.World {
	var file bytes.Buffer
	must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 32, 16))))
	sheet, err := asset.Sheet("tiles", "tiles.png", 16, 8).WithContent(file.Bytes())
	must(t, err)
	game.Name, game.Assets = "g", []asset.Asset{sheet}
	w, err := world.New(background, game, world.Options{})
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func drawn(w *world.World) (shapes []world.Shape, err error) {
	err = w.View(background, func(v *world.View) (err error) {
		shapes, err = v.Shapes(nil)
		return err
	})
	return shapes, err
}

func drawing(t *testing.T, sql string) *world.World {
	return withSheet(t, world.Game{Draw: []world.Drawing{world.DrawSQL(sql)}})
}

func TestASpriteHasItsFramesSizeUnlessItStatesOne(t *testing.T) {
	shapes, err := drawn(drawing(t, `SELECT 'sprite' AS shape, 'tiles' AS image, column1 AS frame, column2 AS w, 0.5 AS angle
		FROM (VALUES (NULL, NULL), (3.9, -4), (1, 0))`))
	must(t, err)
	var got []string
	for _, s := range shapes {
		got = append(got, fmt.Sprint(s.Image, " ", s.Frame, s.W, s.H, s.Angle))
	}
	testkit.Equal(t, "sprites", strings.Join(got, ", "), "tiles 0 16 8 0.5, tiles 3 -4 8 0.5")

	for columns, want := range map[string]string{
		"'tile' AS image":              `line 1: unknown image "tile": add it to Game.Assets`,
		"NULL AS image":                "a sprite names no image",
		"'tiles' AS image, 4 AS frame": `the image "tiles" has no frame 4: use 0 to 3`,
	} {
		shapes, err := drawn(drawing(t, "SELECT 'sprite' AS shape, "+columns+"; SELECT 'text' AS shape"))
		errorHas(t, err, want)
		testkit.Equal(t, "the last shape", shapes[len(shapes)-1].Kind, world.Text)
	}
}

func TestAStrayColumnOfANewNameIsIgnoredWithAWarning(t *testing.T) {
	w := drawing(t, `SELECT 'text' AS shape, '#01020304' AS background, 2 AS stroke, 'CENTER' AS align, 7 AS entity, 1 AS id;
		SELECT 'rect' AS shape, 'red' AS stroke, 3 AS align, 'ant' AS entity, 'north' AS angle, 'x' AS frame, 9 AS image, 1 AS background;
		SELECT 'rect' AS shape, NULL AS entity, 1 AS id`)
	shapes, err := drawn(w)
	must(t, err)
	var got []string
	for _, s := range shapes {
		got = append(got, fmt.Sprint(s.Stroke, s.Align, s.Entity, s.NoEntity, s.Background.A))
	}
	testkit.Equal(t, "shapes", strings.Join(got, ", "), "2 2 7 false 4, 0 0 0 false 0, 0 0 0 true 0")
	testkit.Equal(t, "warnings", len(w.Lint()), 7)
	testkit.Has(t, strings.Join(w.Lint(), "\n"), `the drawing on line 2 ignores its column "stroke" where that is not a width`)
}

// tileMap times one picture of a map of that many tiles a side, after a tick and a move of the camera.
func tileMap(b *testing.B, side int) func() time.Duration {
	w := withSheet(b, world.Game{
		MapWidth: 32 * side, MapHeight: 32 * side,
		Setup: fmt.Sprintf(`CREATE TABLE tile(row INTEGER, col INTEGER, kind INTEGER, PRIMARY KEY (row, col)) WITHOUT ROWID;
			INSERT INTO tile SELECT value / %d, value %% %[1]d, value %% 4 FROM generate_series(0, %[1]d * %[1]d - 1)`, side),
		Draw: []world.Drawing{world.DrawSQL(`SELECT 'sprite' AS shape, 'tiles' AS image, kind AS frame, col * 32 + 16 AS x, row * 32 + 16 AS y
			FROM generate_series(:view_y / 32, (:view_y + :view_h) / 32) CROSS JOIN tile ON row = value
			WHERE col BETWEEN :view_x / 32 - 1 AND (:view_x + :view_w) / 32`)},
	})
	var l world.Local
	var shapes []world.Shape
	return func() time.Duration {
		steps(b, w, 1)
		corner := float64(w.Tick() * 37 % int64(32*side-1280))
		l.LookAt(world.Area{X: corner, Y: corner, W: 1280, H: 720})
		took := testkit.Timed(func() {
			must(b, l.View(background, w, func(v *world.View) (err error) {
				shapes, err = v.Shapes(shapes[:0])
				return err
			}))
		})()
		if len(shapes) < 40*23 {
			b.Fatalf("%d tiles do not fill the view", len(shapes))
		}
		return took
	}
}

func BenchmarkAViewOfAMillionTilesAgainstOneOfTenThousand(b *testing.B) {
	testkit.Compare(b, 1, "picture", tileMap(b, 1000), tileMap(b, 100))
}
