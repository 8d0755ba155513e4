package window

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

var testArea = box{w: 1280, h: 720}

func (c *canvas) paintAlone(shapes []world.Shape, zoom float64) {
	cam := camera{zoom: zoom}
	cam.fit(testArea, testArea.end())
	c.reset(testArea)
	c.shapes(shapes, &cam)
}

func crowd(n int) []world.Shape {
	shapes := make([]world.Shape, n)
	for i := range shapes {
		kind := []world.ShapeKind{world.Circle, world.Rect, world.Line}[i%3]
		shapes[i] = world.Shape{Kind: kind, X: float64(i * 7 % 1280), Y: float64(i * 11 % 720), W: 6, H: 4, R: 2, Color: playerColor(i)}
	}
	return shapes
}

// checkBounded fails on numbers that a GPU could not work with.
func checkBounded(t testkit.T, c *canvas) {
	t.Helper()
	for _, v := range c.vertices {
		for _, number := range []float32{v.DstX, v.DstY, v.SrcX, v.SrcY, v.Custom0, v.Custom1, v.Custom2} {
			if !(math.Abs(float64(number)) <= 8*maxRadiusPixels) {
				t.Fatalf("a vertex is out of bounds: %+v", v)
			}
		}
	}
	for _, l := range c.labels {
		if !(l.font.height <= maxGlyphPixels && l.at.length() <= 2*maxLabelBytes*maxTextPixels && len(l.text) <= 3*maxLabelBytes) {
			t.Fatalf("a label is out of bounds: %+v", l)
		}
	}
}

// The renderer makes one draw call for each batch of quads.
func TestTenThousandShapesAreOneBatch(t *testing.T) {
	c := canvas{scale: 1}
	c.paintAlone(crowd(10_000), 1)
	testkit.Equal(t, "quads", len(c.vertices)/4, 10_000)
	testkit.Equal(t, "batches", len(c.batches), 1)
	c.paintAlone(crowd(3*maxQuadsPerBatch), 1)
	testkit.Equal(t, "batches of a larger crowd", len(c.batches), 3)
}

func TestTextKeepsItsPlaceInTheOrder(t *testing.T) {
	c := canvas{scale: 2}
	c.paintAlone(append(append(crowd(5), world.Shape{Kind: world.Text, Text: "a\nb", H: 20, Color: bright}), crowd(5)...), 1)
	testkit.Equal(t, "batches", len(c.batches), 3)
	testkit.Equal(t, "the label", c.labels[0], label{"a b", point{0, 32}, font{regular, 40}, 1, bright})
}

func TestShapesOutOfSightAreLeftOut(t *testing.T) {
	c := canvas{scale: 1}
	for kind := range world.Text + 1 {
		c.paintAlone([]world.Shape{{Kind: kind, X: 100, Y: -50, W: 20, H: 20, R: 5, Text: "hi", Color: bright}}, 1)
		testkit.Equal(t, "batches", len(c.batches), 0)
	}
}

func TestEnormousShapesStillCoverTheView(t *testing.T) {
	c := canvas{scale: 1}
	for _, s := range []world.Shape{{Kind: world.Circle, R: 1e300}, {Kind: world.Rect, X: -1e300, Y: -1e300, W: 2e300, H: 2e300}} {
		s.Color = bright
		c.paintAlone([]world.Shape{s}, 1)
		first, last := c.vertices[0], c.vertices[3]
		testkit.Equal(t, "the quad", box{float64(first.DstX), float64(first.DstY), float64(last.DstX), float64(last.DstY)}, testArea)
	}
}

func TestAnyNumbersGiveABoundedFrame(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2000, 2000),
		rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 1e-320}))
	shape := rapid.Custom(func(t *rapid.T) world.Shape {
		return world.Shape{
			Kind: world.ShapeKind(rapid.IntRange(0, 4).Draw(t, "kind")), ID: rapid.Int64Range(0, 1).Draw(t, "id"), Color: bright,
			X: number.Draw(t, "x"), Y: number.Draw(t, "y"), W: number.Draw(t, "w"), H: number.Draw(t, "h"), R: number.Draw(t, "r"),
			Text: strings.Repeat("é", rapid.IntRange(0, 5000).Draw(t, "length")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		c := canvas{scale: rapid.Float64Range(1, 3).Draw(t, "scale")}
		c.paintAlone(rapid.SliceOfN(shape, 50, 50).Draw(t, "shapes"), rapid.Float64Range(minZoom, maxZoom).Draw(t, "zoom"))
		checkBounded(t, &c)
	})
}

func TestWrapKeepsTheWordsWithinTheWidth(t *testing.T) {
	c := canvas{scale: 1}
	text := "a few short words " + strings.Repeat("é", 60) + " and the end"
	lines := c.wrap(text, bodyText, 100, 20)
	for _, line := range lines {
		testkit.Equal(t, line+" fits", c.measure(line, bodyText) <= 100, true)
	}
	testkit.Equal(t, "the letters", strings.ReplaceAll(strings.Join(lines, ""), " ", ""), strings.ReplaceAll(text, " ", ""))
	testkit.Has(t, c.wrap(text, bodyText, 100, 2)[1], "…")
}

func BenchmarkTenThousandShapes(b *testing.B) {
	c, shapes := canvas{scale: 1}, crowd(10_000)
	for b.Loop() {
		c.paintAlone(shapes, 1)
	}
}
