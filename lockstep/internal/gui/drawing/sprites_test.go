package drawing

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var testArt = sync.OnceValue(func() Art {
	return must(NewArt([]asset.Asset{
		withBlankImage(asset.Sheet("tiles", "tiles.png", 16, 16), 48, 16),
		withBlankImage(asset.Image("dot", "dot.png"), 5, 3),
		withBlankImage(asset.Image("wall", "wall.png"), 300, 200),
		asset.Image("late", "late.png"),
	}))
})

func sprite(name string, x, y, w, h float64) world.Shape {
	return world.Shape{Kind: world.Sprite, Image: name, X: x, Y: y, W: w, H: h, Color: widgets.Bright}
}

func TestSpritesOfAnyImagesAmongFiguresShareABatch(t *testing.T) {
	shapes := crowd(20_000)
	for i := 1; i < len(shapes); i += 2 {
		shapes[i] = sprite([]string{"tiles", "dot", "wall"}[i%3], shapes[i].X, shapes[i].Y, 8, 8)
	}
	c := newCanvas(1)
	paintAlone(c, shapes[:16_000], 1)
	testkit.Equal(t, "quads", len(c.Vertices)/4, 16_000)
	testkit.Equal(t, "batches, of which the first is the figure before any sprite", len(c.Batches), 2)
}

func TestASpriteWithoutItsImageOrFrameIsLeftOut(t *testing.T) {
	beyond := sprite("tiles", 50, 50, 16, 16)
	beyond.Frame = 3
	c := newCanvas(1)
	paintAlone(c, []world.Shape{sprite("late", 50, 50, 16, 16), sprite("unknown", 50, 50, 16, 16), beyond}, 1)
	testkit.Equal(t, "quads", len(c.Vertices), 0)
}

func TestTileSpritesMeetExactlyAtAnyZoom(t *testing.T) {
	var row []world.Shape
	for i := range 8 {
		tile := sprite("tiles", 620+5.3*float64(i), 360, 5.3, 5.3)
		tile.Angle = 1.5708 * float64(i)
		row = append(row, tile)
	}
	c := newCanvas(1.25)
	for zoom := world.MinZoom; zoom < 16; zoom *= 1.07 {
		paintAlone(c, row, zoom)
		for i := 1; i < len(row); i++ {
			testkit.Equal(t, fmt.Sprint("the edge at zoom ", zoom), c.Vertices[4*i].DstX, c.Vertices[4*i-1].DstX)
		}
	}
}

func TestATurnedSpriteIsPickedByItsOwnEdges(t *testing.T) {
	plank := sprite("dot", 100, 100, -100, 10)
	plank.Angle, plank.Action = math.Pi/4, "take"
	pk := Picker{Shapes: []world.Shape{plank}, View: testView(newCanvas(1), 1)}
	hits := func(x, y float64) bool { return pk.ActionAt(canvas.Pt(x, y), func(string) bool { return true }) != nil }
	testkit.Equal(t, "along it, clockwise", hits(130, 130), true)
	testkit.Equal(t, "the other diagonal", hits(130, 70), false)
	testkit.Equal(t, "beyond its end", hits(137, 137), false)
}

// This is the window's own work. BenchmarkTenThousandSpritesOnScreen, in tests/window, adds the GPU's.
func BenchmarkTenThousandSprites(b *testing.B) {
	circles, sprites := crowd(10_000), crowd(10_000)
	for i, s := range circles {
		circles[i].Kind, circles[i].R = world.Circle, 8
		sprites[i] = sprite([]string{"tiles", "dot", "wall"}[i%3], s.X, s.Y, 16, 16)
		sprites[i].Angle = float64(i % 2 * i)
	}
	c := newCanvas(1)
	painting := func(shapes []world.Shape) func() time.Duration {
		return testkit.Timed(func() { paintAlone(c, shapes, 1) })
	}
	testkit.Compare(b, len(sprites), "shape", painting(sprites), painting(circles))
	paintAlone(c, sprites, 1)
	b.ReportMetric(float64(len(c.Batches)), "draw-calls")
}

// The GPU has a page for as long as anything refers to its pixels.
func TestAListKeepsNoPageOfAnEarlierFrame(t *testing.T) {
	c, shown := newCanvas(1), &canvas.List{}
	v := testView(c, 1)
	v.Art = must(NewArt([]asset.Asset{withBlankImage(asset.Image("old", "old.png"), 8, 8)}))
	c.Reset(testArea)
	Paint(c, []world.Shape{sprite("old", 50, 50, 8, 8)}, v, testArea, nil)
	shown.CopyFrom(&c.List)
	page := weak.Make(c.Batches[0].Page)
	c.Reset(testArea)
	shown.CopyFrom(&c.List)
	runtime.GC()
	testkit.Equal(t, "the page is gone", page.Value() == nil, true)
	runtime.KeepAlive(c)
	runtime.KeepAlive(shown)
}

func withBlankImage(a asset.Asset, width, height int) asset.Asset {
	return must(a.WithContent(testkit.PNG(width, height)))
}
