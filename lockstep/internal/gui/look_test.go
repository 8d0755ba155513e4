package gui

import (
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

func TestWithoutBarsTheGameFillsTheWindowAndAllElseIsInReach(t *testing.T) {
	game := diaryGame
	game.Hide.Bars = true
	r := hostRig(t, game, lockstep.Options{Listen: "127.0.0.1:0"})
	r.window = canvas.Box{W: display.FirstAreaWidth, H: display.FirstAreaHeight}
	r.untilShown("F1 shows the help")
	testkit.Equal(t, "the game's area", r.stage.camera.Area, r.window)
	testkit.Equal(t, "a bar shows", strings.Contains(r.shownText(), "Stats"), false)
	r.tap(ebiten.KeyPeriod)
	r.untilShown("Paused")
	r.tap(ebiten.KeyF1)
	r.untilShown("Invite: ")
	r.tap(ebiten.KeyF1, ebiten.KeyF2)
	r.untilShown("Stats", "64x")

	hostRig(t, game, lockstep.Options{Listen: "127.0.0.1:0", Wait: 2}).untilShown("Waiting for players", "tickbase://")
}

func TestAReplayKeepsItsTimelineAndKeysWhateverTheGameHides(t *testing.T) {
	game := countingGame(func(*world.Ctx) error { return nil })
	game.Hide = world.Hidden{Bars: true, ClockKeys: true}
	r := replayRig(t, game, func(err error) { testkit.Must(t, err) })
	r.tap(ebiten.KeyDigit4)
	r.untilShown("End of the recording")
	testkit.Equal(t, "the top bar", r.layOut().top.H, 0)
}

func TestAGameCanHideTheInspectorAndTheClocksKeys(t *testing.T) {
	game := diaryGame
	game.Hide = world.Hidden{Inspector: true, ClockKeys: true}
	r := hostRig(t, game, lockstep.Options{})
	r.clickAt(input.MouseRight, 300, 300)
	r.tap(ebiten.KeyPeriod, ebiten.KeyDigit4, ebiten.KeyMinus, ebiten.KeyF1)
	testkit.Equal(t, "the panel", r.panel.IsOpen(), false)
	testkit.Equal(t, "the clock", r.clock.Asked, bars.ClockSetting{Speed: 1})
	for text, want := range map[string]bool{"Inspect": false, "Step one": false, "Full screen": true} {
		testkit.Equal(t, text+" is in the help", strings.Contains(r.shownText(), text), want)
	}
}

func TestTheInspectorGoesByAShapesEntity(t *testing.T) {
	game := diaryGame
	game.Draw = []world.Drawing{world.DrawSQL(`
		SELECT 'circle' AS shape, 7 AS id, NULL AS entity, 100 AS x, 100 AS y, 10 AS r;
		SELECT 'circle' AS shape, 99 AS id, 7 AS entity, 200 AS x, 100 AS y, 10 AS r`)}
	r := hostRig(t, game, lockstep.Options{})
	r.clickAt(input.MouseRight, 100, 100)
	testkit.Equal(t, "a shape without an entity is inspected", r.panel.IsOpen(), false)
	r.clickAt(input.MouseRight, 200, 100)
	r.untilShown("Entity 7", "'ball'")
}

func TestASoloGameClaimsNoVerifiedHash(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.untilShown("|hash")
}

func TestALongToastShowsWholeAndLongEnoughToBeRead(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.window = canvas.Box{W: display.MinWidth, H: display.MinHeight}
	r.news.Post(strings.Repeat("many words ", 70)+"the end", widgets.Danger)
	r.news.Post("brief", widgets.Good)
	r.update(r.ctx, &r.in, time.Now().Add(10*time.Second))
	testkit.Has(t, r.shownText(), "end")
	testkit.Equal(t, "a brief one still shows", strings.Contains(r.shownText(), "brief"), false)
}
