package present_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

func withAssets(g *world.Game) {
	g.Assets = []asset.Asset{asset.Image("ant", "ant.png"), asset.Sound("step", "step.wav"), asset.Sound("wind", "wind.wav")}
	g.Audio = []world.Audio{world.AudioSQL(`
		SELECT 'step' AS sound, tick AS x, 2 AS y, 0.5 AS volume FROM time;
		SELECT 'step' AS sound, 0 AS volume;
		SELECT 'wind' AS sound, 1 AS loop, 4 AS id FROM time WHERE tick < 3`)}
	g.UI = []world.UI{world.UISQL("INSERT INTO local.play VALUES ('wind', NULL)", "click")}
}

func (e *easel) tickAloud() {
	e.tick(1)
	e.painter.Listen(e.Context(), e.w, e.viewer, time.Now())
}

func (e *easel) hears(want string) {
	e.Helper()
	f := e.frame()
	testkit.Equal(e, "sounds and loops", fmt.Sprint(f.Sounds, f.Loops), want)
}

func TestASoundComesOnceAndALoopWhileItsRowDoes(t *testing.T) {
	withEasel(t, drawView, func(e *easel) {
		e.change(withAssets)
		e.tickAloud()
		e.hears("[] []") // nobody was listening
		e.tickAloud()
		e.hears("[{step 0.5 true 2 2 false 0}] [{wind 0 false 0 0 true 4}]")
		e.hears("[] [{wind 0 false 0 0 true 4}]")
		e.tickAloud()
		e.hears("[{step 0.5 true 3 2 false 0}] []")

		_, err := e.painter.Give(e.Context(), e.w, e.viewer, e.painter.Aim(world.Input{Action: "click"}), time.Now())
		testkit.Must(e, err)
		e.hears("[{wind 0 false 0 0 false 0}] []")
		e.tickAloud()
		time.Sleep(time.Second)
		e.hears("[] []") // it has gone stale
	})
}

func TestFastForwardGivesNoMoreSoundsASecond(t *testing.T) {
	withEasel(t, drawView, func(e *easel) {
		e.change(withAssets)
		e.viewer = present.Viewer{Speed: 16}
		heard := len(e.frame().Sounds)
		for range 160 {
			e.tickAloud()
			time.Sleep(period / 16)
			heard += len(e.frame().Sounds)
		}
		testkit.Equal(e, "sounds in a second", heard, 10)
	})
}
