package gui

import (
	"fmt"
	"image/color"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/camera"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

func TestAReloadChangesAnImage(t *testing.T) {
	withImage := func(width int) world.Game {
		const source = "-- @image dot dot.png\n-- @draw\nSELECT 'sprite' AS shape, 'dot' AS image, 90 AS x, 90 AS y, 64 AS w, 64 AS h"
		game := parse(t, source)
		game.Assets[0] = must(game.Assets[0].WithContent(testkit.PNG(width, 4)))
		return game
	}
	r := hostRig(t, withImage(7), lockstep.Options{})
	showsWidth := func(width float32) func() bool {
		return func() bool {
			return slices.ContainsFunc(r.ui.Vertices, func(v ebiten.Vertex) bool { return v.Custom2 == -width })
		}
	}
	r.until("the first image", showsWidth(7))
	testkit.Must(t, r.scene.Live.Session.Reload(t.Context(), withImage(9)))
	r.until("the second", showsWidth(9))
}

func TestAGamesTextIsInItsFontAndTheWindowsIsNot(t *testing.T) {
	r := hostRig(t, world.Game{
		Name: "g", Assets: []asset.Asset{must(asset.Font("mono.ttf").WithContent(gomono.TTF))},
		Draw: []world.Drawing{world.DrawSQL("SELECT 'text' AS shape, 'iiii' AS text, 20 AS h")},
	}, lockstep.Options{})
	r.until("the font", func() bool { return r.ui.Labels[0].Font.Own != nil })
	font := r.ui.Labels[0].Font
	testkit.Equal(t, "i is as wide as m", r.ui.Measure("iiii", font), r.ui.Measure("mmmm", font))
	testkit.Equal(t, "the bar's text has it", r.ui.Labels[len(r.ui.Labels)-1].Font.Own != nil, false)
}

func TestAGameThatPaintsItselfHasChosenShapesPaintedUnderAndOver(t *testing.T) {
	onLayer := func(layer int) func(world.Shape) bool { return func(s world.Shape) bool { return s.Layer == layer } }
	area := canvas.Box{W: 1280, H: 720}
	st := stage{camera: camera.Camera{Shown: area}, opts: Options{Draw: drawNothing, Under: onLayer(2), Over: onLayer(0)}}
	var shapes []world.Shape
	for layer, text := range []string{"over", "its own", "under"} {
		shapes = append(shapes, world.Shape{Kind: world.Text, Text: text, Layer: layer, Color: color.NRGBA{A: 0xff}})
	}
	st.camera.Fit(area, area.BottomRight())
	c := &canvas.Canvas{Ruler: canvas.Ruler{Scale: 1}}
	c.Reset(area)
	st.paintGame(c, shapes, st.view(c.Ruler, &scene.Scene{}))
	testkit.Equal(t, "texts", fmt.Sprint(len(c.Labels), c.Labels[0].Text, " ", c.Labels[1].Text), "2under over")
	testkit.Equal(t, "batches, with Draw's between them", len(c.Batches), 3)
}

func drawNothing(*ebiten.Image, *lockstep.Frame, ebiten.GeoM) {}
