// Package canvastest is for tests of what paints on a canvas.
package canvastest

import (
	"math"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// T is what a check needs of a test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// CheckBounded fails on numbers that a GPU could not work with.
func CheckBounded(t T, c *canvas.List) {
	t.Helper()
	const (
		maxVertexNumber  = 1 << 19
		maxGlyphPixels   = 256
		maxLabelDistance = 1 << 24
		maxLabelBytes    = 3 * 512 // a byte that cannot be shown is replaced by three
	)
	for _, v := range c.Vertices {
		for _, number := range []float32{v.DstX, v.DstY, v.SrcX, v.SrcY, v.Custom0, v.Custom1, v.Custom2, v.Custom3} {
			if !(math.Abs(float64(number)) <= maxVertexNumber) {
				t.Fatalf("a vertex is out of bounds: %+v", v)
			}
		}
	}
	for _, l := range c.Labels {
		if !(l.Font.Height <= maxGlyphPixels && l.At.Length() <= maxLabelDistance && len(l.Text) <= maxLabelBytes) {
			t.Fatalf("a label is out of bounds: %+v", l)
		}
	}
}
