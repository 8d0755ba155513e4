package drawing

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/gui/camera"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas/canvastest"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var testArea = canvas.Box{W: 1280, H: 720}

func newCanvas(scale float64) *canvas.Canvas {
	return &canvas.Canvas{Ruler: canvas.Ruler{Scale: scale}}
}

func paintAlone(c *canvas.Canvas, shapes []world.Shape, zoom float64) {
	c.Reset(testArea)
	Paint(c, shapes, testView(c, zoom), testArea, nil)
}

func testView(c *canvas.Canvas, zoom float64) View {
	cam := camera.Camera{Shown: testArea.Centred(testArea.W/zoom, testArea.H/zoom)}
	cam.Fit(testArea, testArea.BottomRight())
	return View{World: cam.World(), Screen: cam.Screen(), Art: testArt(), Ruler: c.Ruler}
}

func crowd(n int) []world.Shape {
	shapes := make([]world.Shape, n)
	for i := range shapes {
		kind := []world.ShapeKind{world.Circle, world.Rect, world.Line}[i%3]
		x, y := float64(i*7%1280), float64(i*11%720)
		shapes[i] = world.Shape{Kind: kind, X: x, Y: y, W: 6, H: 4, R: 2, Color: widgets.PlayerColor(i)}
	}
	return shapes
}

// The renderer makes one draw call for each batch of quads.
func TestTenThousandShapesAreOneBatch(t *testing.T) {
	c := newCanvas(1)
	paintAlone(c, crowd(10_000), 1)
	testkit.Equal(t, "quads", len(c.Vertices)/4, 10_000)
	testkit.Equal(t, "batches", len(c.Batches), 1)
	paintAlone(c, crowd(3*16_384), 1)
	testkit.Equal(t, "batches of a larger crowd", len(c.Batches), 3)
}

func TestTextKeepsItsPlaceInTheOrder(t *testing.T) {
	c := newCanvas(2)
	text := []world.Shape{{Kind: world.Text, Text: "a\tb", H: 20, Color: widgets.Bright}}
	paintAlone(c, slices.Concat(crowd(5), text, crowd(5)), 1)
	testkit.Equal(t, "batches", len(c.Batches), 3)
	font := canvas.Font{Typeface: canvas.Regular, Height: 40}
	testkit.Equal(t, "the label", c.Labels[0], canvas.Label{Text: "a b", At: canvas.Pt(0, 32), Font: font, Stretch: 1, Paint: widgets.Bright})
}

func TestShapesOutOfSightAreLeftOut(t *testing.T) {
	c := newCanvas(1)
	for kind := range world.Sprite + 1 {
		paintAlone(c, []world.Shape{{Kind: kind, X: 100, Y: -50, W: 20, H: 20, R: 5, Text: "hi", Image: "dot", Color: widgets.Bright}}, 1)
		testkit.Equal(t, "batches", len(c.Batches), 0)
	}
}

func TestEnormousShapesStillCoverTheView(t *testing.T) {
	c := newCanvas(1)
	for _, s := range []world.Shape{{Kind: world.Circle, R: 1e300}, {Kind: world.Rect, X: -1e300, Y: -1e300, W: 2e300, H: 2e300}} {
		s.Color = widgets.Bright
		paintAlone(c, []world.Shape{s}, 1)
		first, last := c.Vertices[0], c.Vertices[3]
		testkit.Equal(t, "the quad", canvas.XYWH(float64(first.DstX), float64(first.DstY), float64(last.DstX), float64(last.DstY)), testArea)
	}
}

func TestRectsSideBySideLeaveNoSeam(t *testing.T) {
	c := newCanvas(1.25)
	var row []world.Shape
	for i := range 40 {
		x := 500 + 7.1*float64(i)
		row = append(row, world.Shape{Kind: world.Rect, ID: int64(i % 3), X: x, Y: 300.3, W: 7.1, H: 7.1, Color: widgets.Bright})
	}
	paintAlone(c, row, 1.37)
	var lastEdge float64
	for i := range row {
		v := c.Vertices[4*i]
		centre, half := float64(v.DstX-v.SrcX), float64(v.Custom0)
		testkit.Equal(t, "the edge is on a pixel", centre-half, math.Round(centre-half))
		testkit.Equal(t, "it meets the last rect", i == 0 || centre-half == lastEdge, true)
		lastEdge = centre + half
	}
}

func TestATurnedSpriteThatIsEnormousAndThinCoversOnlyItsOwnStrip(t *testing.T) {
	c := newCanvas(1)
	beam := world.Shape{Kind: world.Sprite, Image: "tiles", Color: widgets.Bright, X: 640, Y: 360, W: 1e300, H: 1.0 / 32, Angle: 2}
	paintAlone(c, []world.Shape{beam}, 1)
	canvastest.CheckBounded(t, &c.List)
	testkit.Equal(t, "vertices", len(c.Vertices), 4)
	topLeft, bottomLeft := c.Vertices[0], c.Vertices[2]
	width := math.Hypot(float64(topLeft.DstX-bottomLeft.DstX), float64(topLeft.DstY-bottomLeft.DstY))
	testkit.Equal(t, "the strip is a few pixels wide", width < 4, true)
}

func TestAnyNumbersGiveABoundedFrame(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2000, 2000),
		rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 1e-320}))
	shape := rapid.Custom(func(t *rapid.T) world.Shape {
		return world.Shape{
			Kind: world.ShapeKind(rapid.IntRange(0, 5).Draw(t, "kind")), ID: rapid.Int64Range(0, 1).Draw(t, "id"), Color: widgets.Bright,
			X: number.Draw(t, "x"), Y: number.Draw(t, "y"), W: number.Draw(t, "w"), H: number.Draw(t, "h"), R: number.Draw(t, "r"),
			Text: strings.Repeat("é", rapid.IntRange(0, 5000).Draw(t, "length")), Align: world.Align(rapid.IntRange(0, 3).Draw(t, "align")),
			Image: "tiles", Frame: rapid.IntRange(-1, 3).Draw(t, "frame"), Angle: number.Draw(t, "angle"), Stroke: number.Draw(t, "stroke"),
			Background: rapid.SampledFrom([]color.NRGBA{{}, widgets.Edge}).Draw(t, "background"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		c := newCanvas(rapid.Float64Range(1, 3).Draw(t, "scale"))
		paintAlone(c, rapid.SliceOfN(shape, 50, 50).Draw(t, "shapes"), rapid.Float64Range(world.MinZoom, world.MaxZoom).Draw(t, "zoom"))
		canvastest.CheckBounded(t, &c.List)
	})
}

func BenchmarkTenThousandShapes(b *testing.B) {
	c := newCanvas(1)
	shapes := crowd(10_000)
	for b.Loop() {
		paintAlone(c, shapes, 1)
	}
}
