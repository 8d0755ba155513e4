package present_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
)

func (e *easel) frame() (f present.Frame) {
	e.painter.Frame(&f)
	return f
}

func (e *easel) change(edit func(*world.Game)) {
	game := e.w.Game()
	edit(&game)
	_, err := e.w.SetGame(game)
	testkit.Must(e, err)
}

func drawView(v *world.View) ([]world.Shape, error) {
	return []world.Shape{{X: v.ViewX}, {X: v.PointerX}, {X: v.ScreenX}}, nil
}

func TestAGamesMoveOfTheCameraComesWithItsPictureAndAWindowsAtOnce(t *testing.T) {
	withEasel(t, drawView, func(e *easel) {
		e.change(func(g *world.Game) { g.Frame = []world.FrameSystem{world.FrameSQL("UPDATE camera SET x = x + 10")} })
		e.painter.Point(present.Point{X: 100})
		e.show()
		e.show()
		testkit.Equal(e, "the view", e.frame().View.X, 20)
		testkit.Equal(e, "what was drawn for it", e.xs(), "[20 120 100]")

		e.painter.LookAt(world.Area{X: 500, W: 640, H: 360})
		e.painter.Point(present.Point{X: 600})
		testkit.Equal(e, "the view before a picture is made of it", e.frame().View.X, 500)
		e.show()
		testkit.Equal(e, "the view that the game has moved on", e.frame().View, world.Area{X: 510, W: 640, H: 360})
		testkit.Equal(e, "what was drawn for it", e.xs(), "[510 610 200]")
	})
}

func TestAFrameSystemRunsOnceAFrameAndDrawsOnlyIfItChangesSomething(t *testing.T) {
	withEasel(t, drawView, func(e *easel) {
		var dts []float64
		e.change(func(g *world.Game) {
			g.Frame = []world.FrameSystem{world.FrameGo(func(c *world.LocalCtx) error {
				dts = append(dts, c.Dt)
				return c.Exec("UPDATE camera SET x = x")
			})}
		})
		for _, gap := range []time.Duration{0, 20 * time.Millisecond, time.Minute} {
			time.Sleep(gap)
			e.show()
			_, _ = e.paint()
		}
		testkit.Equal(e, "dt", fmt.Sprint(dts), "[0 0.02 0.25]")
		testkit.Equal(e, "drawings", e.drawn, 1)
	})
}

func TestASpriteTurnsTheShortWayAndFlipsAtOnce(t *testing.T) {
	draw := func(v *world.View) ([]world.Shape, error) {
		side := float64(1 - 2*v.Tick)
		return []world.Shape{{Kind: world.Sprite, Image: "ant", ID: 1, Angle: 3 * side, W: 8 * side}}, nil
	}
	withEasel(t, draw, func(e *easel) {
		e.change(withAssets)
		e.show()
		e.tick(1)
		e.show()
		time.Sleep(period / 2)
		s := e.frame().Shapes[0]
		testkit.Equal(e, "halfway", fmt.Sprintf("%.3f %v", math.Cos(s.Angle), s.W), "-1.000 -8")
	})
}
