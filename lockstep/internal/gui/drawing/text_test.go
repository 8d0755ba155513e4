package drawing

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

func TestTextHasLinesAndWrapsOnlyIfAligned(t *testing.T) {
	c := newCanvas(1)
	text := world.Shape{Kind: world.Text, Text: "one two three\r\n\nfour", X: 300, Y: 100, W: 90, H: 20, Color: widgets.Bright}
	for align, anchor := range map[world.Align]float64{0: 0, world.AlignLeft: 0, world.AlignCenter: 0.5, world.AlignRight: 1} {
		text.Align = align
		paintAlone(c, []world.Shape{text}, 1)
		rows := make([]string, 4)
		for _, l := range c.Labels {
			rows[int(l.At.Y-100)/20] = l.Text
			testkit.Equal(t, l.Text+" is anchored", math.Abs(l.At.X+anchor*c.Measure(l.Text, l.Font)-300) <= 0.5, true)
		}
		want := "one two|three||four"
		if align == 0 {
			want = "one two three||four|"
		}
		testkit.Equal(t, "the rows", strings.Join(rows, "|"), want)
	}
}

func TestTextIsPickedOnAnyOfItsLines(t *testing.T) {
	text := world.Shape{Kind: world.Text, Text: "one two three", X: 300, Y: 100, W: 90, H: 20, Align: world.AlignRight, Action: "a"}
	pk := Picker{Shapes: []world.Shape{text}, View: testView(newCanvas(1), 1)}
	hits := func(x, y float64) bool { return pk.ActionAt(canvas.Pt(x, y), func(string) bool { return true }) != nil }
	testkit.Equal(t, "the second line", hits(280, 135), true)
	testkit.Equal(t, "right of it", hits(305, 110), false)
	testkit.Equal(t, "below it", hits(280, 145), false)
}

func TestTheEndOfATextThatStartsAboveTheViewShows(t *testing.T) {
	c := newCanvas(1)
	paintAlone(c, []world.Shape{{Kind: world.Text, Text: "a\nb\nc", Y: -40, H: 20, Color: widgets.Bright}}, 1)
	testkit.Equal(t, "labels", len(c.Labels), 1)
	testkit.Equal(t, "the line", c.Labels[0].Text, "c")
}

func TestATextHasALimitOnItsLines(t *testing.T) {
	c := newCanvas(1)
	paintAlone(c, []world.Shape{{Kind: world.Text, Text: strings.Repeat("a\n", 300), H: 2, Color: widgets.Bright}}, 1)
	testkit.Equal(t, "labels", len(c.Labels), maxTextLines)
}

func TestABackgroundFitsItsText(t *testing.T) {
	c := newCanvas(1)
	paintAlone(c, []world.Shape{{Kind: world.Text, Text: "WWW\ni", X: 100, Y: 100, H: 20, Color: widgets.Bright, Background: widgets.Edge}}, 1)
	corner := c.Vertices[0] // which has half the box's size
	testkit.Equal(t, "its width", math.Abs(2*float64(corner.Custom0)-c.Measure("WWW", c.Labels[0].Font)-20) <= 1, true)
	testkit.Equal(t, "its height", 2*corner.Custom1, 50)
}

func TestABackgroundCountsAsPartOfItsText(t *testing.T) {
	c := newCanvas(1)
	button := world.Shape{Kind: world.Text, Text: "OK", X: 100, Y: 100, H: 40, Color: widgets.Bright, Background: widgets.Edge, Action: "a"}
	pk := Picker{Shapes: []world.Shape{button}, View: testView(c, 1)}
	for _, at := range []canvas.Point{canvas.Pt(82, 120), canvas.Pt(110, 92), canvas.Pt(110, 148)} {
		testkit.Equal(t, "a click on its margin hits", pk.ActionAt(at, func(string) bool { return true }) != nil, true)
	}
	button.X = testArea.W + 10
	paintAlone(c, []world.Shape{button}, 1)
	testkit.Equal(t, "quads of one whose margin alone shows", len(c.Vertices)/4, 1)
}

func TestTextThatIsNotDrawnDoesNotCrowdOutTheRest(t *testing.T) {
	c := newCanvas(1)
	last := world.Shape{Kind: world.Text, Text: "score", Color: widgets.Bright}
	for name, first := range map[string][]world.Shape{
		"too small to see": slices.Repeat([]world.Shape{{Kind: world.Text, Text: "a unit's name", H: 1, Color: widgets.Bright}}, 20_000),
		"transparent":      slices.Repeat([]world.Shape{{Kind: world.Text, Text: "a unit's name", Color: color.NRGBA{R: 1}}}, 20_000),
		"cut short":        slices.Repeat([]world.Shape{{Kind: world.Text, Text: strings.Repeat("a", maxTextBytes), Color: widgets.Bright}}, 20),
	} {
		paintAlone(c, append(first, last), 1)
		drawn := slices.ContainsFunc(c.Labels, func(l canvas.Label) bool { return l.Text == "score" })
		testkit.Equal(t, "drawn after text that is "+name, drawn, true)
	}
}

// Measuring allocates, and is what would take the time.
func TestTextOutOfSightIsNotMeasuredForTheHUD(t *testing.T) {
	v := testView(newCanvas(1), 1)
	list := slices.Repeat([]world.Shape{{Kind: world.Text, Screen: true, Text: "a row far down a list", Y: 2000, Color: widgets.Bright}}, 1000)
	allocations := testing.AllocsPerRun(1, func() { FindHUD(list, v, testArea) })
	testkit.Equal(t, "each row was measured", allocations >= float64(len(list)), false)
}
