package gui

import (
	"fmt"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/camera"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

// mapGame has a camera key, a minimap and a text that tells where the pointer is.
const mapGame = `-- @map 4000 2000
	-- @bind D jump
	-- @bind Space act
	-- @bind MouseRight act let_go
	-- @local
	CREATE TABLE local.note(text); INSERT INTO local.note VALUES ('');
	-- @ui jump
	UPDATE local.camera SET x = x + 500;
	-- @ui minimap let_go
	UPDATE local.note SET text = printf('%s %.0f %.0f', :action, :screen_x, :screen_y);
	-- @draw
	SELECT 'text' AS shape, 1 AS screen, 200 AS y, printf('at %.0f %.0f, %.0f %.0f', :pointer_x, :pointer_y, :screen_x, :screen_y) AS text;
	SELECT 'text' AS shape, 1 AS screen, 300 AS y, text FROM local.note;
	SELECT 'rect' AS shape, 1 AS screen, 0 AS x, 0 AS y, 100 AS w, 100 AS h, 'minimap' AS action;
	SELECT 'rect' AS shape, 1 AS screen, 0 AS x, 0 AS y, 100 AS w, 10 AS h, 'act' AS action`

func (r *rig) untilView(want string) {
	r.t.Helper()
	r.until("the view "+want, func() bool {
		shown := r.stage.camera.Shown
		return fmt.Sprintf("%.0f %.0f %.0f", shown.X, shown.Y, shown.W) == want && world.Area(shown) == r.scene.Frame.View
	})
}

func TestTheGameMovesTheCameraAndThePointerFollows(t *testing.T) {
	r := hostRig(t, parse(t, mapGame), lockstep.Options{Paused: true})
	r.in.Pointer = canvas.Pt(200, 100+bars.TopHeight)
	r.untilView("1360 640 1280")
	r.untilShown("at 1560 740, 200 100")
	r.tap(ebiten.KeyD)
	r.untilView("1860 640 1280")
	r.untilShown("at 2060 740, 200 100")
	testkit.Equal(t, "there is a view to reset", r.stage.camera.Moved(), false)
}

// A camera that eases toward its target ends in steps too small to tell from rounding.
func TestThereIsNothingToResetHoweverSlowlyTheGameMovesTheCamera(t *testing.T) {
	game := parse(t, mapGame)
	for name, step := range map[string]world.Area{"a pan": {X: 0.001}, "a zoom": {W: -0.0016, H: -0.0009}} {
		var c camera.Camera
		c.Begin(game)
		view := game.FirstView()
		for range 1000 {
			view.X, view.W, view.H = view.X+step.X, view.W+step.W, view.H+step.H
			c.Follow(view, game)
		}
		testkit.Equal(t, "there is a view to reset after "+name, c.Moved(), false)
	}
}

func TestAResetReturnsToWhereTheGameLastLooked(t *testing.T) {
	r := hostRig(t, parse(t, mapGame), lockstep.Options{})
	r.stage.camera.ZoomAt(r.stage.camera.Area.Centre(), 2, r.scene.Game)
	r.untilView("1680 820 640")
	r.tap(ebiten.KeyD)
	r.untilView("2180 820 640")
	r.stage.camera.Pan(canvas.Pt(1e6, 1e6))
	r.untilView("0 0 640") // and no further than the map
	r.untilShown("Reset view")
	r.tap(ebiten.KeyDigit0)
	r.untilView("1860 640 1280")
}

func TestAMinimapKnowsWhereItWasClickedAfterAZoom(t *testing.T) {
	r := hostRig(t, parse(t, mapGame), lockstep.Options{})
	r.in.Wheel = 3
	r.clickAt(input.MouseLeft, 30, 70)
	r.untilShown("minimap 30 70")
	testkit.Equal(t, "rings for a click that stays here", len(r.stage.ripples), 0)
}

func TestASpectatorAndAReplayHaveTheGamesUIAndNoOtherBinding(t *testing.T) {
	check := func(t *testing.T, r *rig) {
		r.until("the first picture", func() bool { return len(r.scene.Frame.Shapes) > 0 })
		r.window.H = bars.TopHeight + display.FirstAreaHeight + bars.BottomHeight(&r.scene)
		r.tap(ebiten.KeyD)
		r.untilView("1860 640 1280")
		r.clickAt(input.MouseLeft, 30, 5) // through a button that needs a seat
		r.untilShown("minimap 30 5", "at 1890 645, 30 5")
		r.clickAt(input.MouseRight, 400, 50)
		r.untilShown("let_go 400 50")
		testkit.Equal(t, "Space is the game's", r.bindings.Has(ebiten.KeySpace), false)
		testkit.Equal(t, "complaints", len(r.news.Read().Toasts), 0)
	}
	t.Run("a spectator", func(t *testing.T) { check(t, hostRig(t, parse(t, mapGame), lockstep.Options{Spectate: true})) })
	t.Run("a replay", func(t *testing.T) {
		path := t.TempDir() + "/map.tick"
		session := must(lockstep.Host(t.Context(), parse(t, mapGame), lockstep.Options{Record: path, Speed: 64, Ticks: 2}))
		testkit.Must(t, session.Wait(t.Context()))
		recording := must(replay.Open(t.Context(), path, nil, world.Limits{}))
		t.Cleanup(func() { testkit.Must(t, recording.Close()) })
		r := newRig(t, recording)
		r.startReplay(r.ctx)
		check(t, r)
	})
}

func TestTheWheelMovesNothingOnceTheWholeMapShows(t *testing.T) {
	r := hostRig(t, parse(t, mapGame), lockstep.Options{})
	for _, x := range []float64{640, 640, 1000} {
		r.in.Pointer, r.in.Wheel = canvas.Pt(x, 360+bars.TopHeight), -maxNotchesPerFrame
		r.tap()
	}
	r.untilView("222 0 3556")
}

func TestAResetFollowsAReloadOfTheGamesSize(t *testing.T) {
	r := hostRig(t, parse(t, mapGame), lockstep.Options{})
	testkit.Must(t, r.scene.Live.Session.Reload(r.ctx, parse(t, "-- @size 1280 1000\n"+mapGame)))
	r.untilView("1360 500 1280")
	testkit.Equal(t, "there is a view to reset", r.stage.camera.Moved(), false)
	shown := r.stage.camera.Shown
	r.stage.camera.Reset()
	testkit.Equal(t, "what a reset shows", r.stage.camera.Shown, shown)
}
