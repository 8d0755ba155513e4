package gui

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas/canvastest"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

func TestClicksGoWhereTheyAreAimed(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.clickAt(input.MouseLeft, 400, 200)
	testkit.Equal(t, "ripples in the frame of the click", len(r.stage.ripples), 1)
	r.clickAt(input.MouseLeft, 50, 25)
	r.clickAt(input.MouseLeft, 640, -bars.TopHeight/2)
	r.tap(ebiten.KeyH)
	r.clickAt(input.MouseLeft, 640, 360)
	r.clickAt(input.MouseLeft, 20, 600)
	testkit.Equal(t, "help after a click beside it", r.help.IsOpen, false)
	testkit.Equal(t, "inputs", r.diary(), "[[mark 400 200 <nil>] [buy 50 25 hat]]")
}

func TestPanAndZoomMoveTheWorldButNotScreenShapes(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.in.Pointer = canvas.Pt(400, 200+bars.TopHeight)
	r.in.Wheel = 3
	r.tap()
	r.in.Down = []ebiten.Key{input.MouseRight}
	r.tap(input.MouseRight)
	r.in.Pointer = r.in.Pointer.Plus(canvas.Pt(100, 50))
	r.in.Down = nil
	r.tap()
	r.clickAt(input.MouseLeft, 500, 250)
	r.clickAt(input.MouseLeft, 50, 25)
	r.tap(ebiten.KeyDigit0)
	r.clickAt(input.MouseLeft, 500, 250)
	testkit.Has(t, r.diary(), "[[mark 400 200 <nil>] [buy ", "hat] [mark 500 250 <nil>]]")
}

func TestABindingWinsOverAShortcut(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.tap(ebiten.KeySpace)
	testkit.Has(t, r.diary(), "jump")
	r.tap(ebiten.KeyH)
	testkit.Equal(t, "paused", r.scene.Status.Paused, false)
	testkit.Equal(t, "the help offers Space for pausing", strings.Contains(r.shownText(), "Pause or resume"), false)
}

func TestASpectatorSendsNothing(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Spectate: true})
	r.clickAt(input.MouseLeft, 400, 200)
	r.clickAt(input.MouseLeft, 50, 25)
	r.tap(ebiten.KeySpace)
	r.untilShown("WATCHING", "Paused by")
	testkit.Equal(t, "inputs", r.diary(), "[]")
	testkit.Equal(t, "complaints", len(r.news.Read().Toasts), 0)
}

func TestQuickPressesBuildOnEachOther(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.tap(ebiten.KeyEqual, ebiten.KeyNumpadAdd)
	r.until("4x", func() bool { return r.scene.Status.Speed == 4 })
}

func TestTheInspectorFollowsAnEntity(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Paused: true})
	r.in.Down = []ebiten.Key{ebiten.KeyControlLeft}
	r.clickAt(input.MouseLeft, 312, 300)
	r.untilShown("Entity 7", `entity|name|'ball'|parent_id|NULL|Odd "name|age|0|`)
	r.tap(ebiten.KeyPeriod)
	r.untilShown("age|1|")
	testkit.Equal(t, "an unrelated table is shown", strings.Contains(r.shownText(), "unrelated"), false)
	testkit.Equal(t, "inputs", r.diary(), "[]")
	r.tap(ebiten.KeyEscape)
	testkit.Equal(t, "the game's width with the panel closed", r.stage.camera.Area.W, display.FirstAreaWidth)
}

func TestJoiningShowsProgressAndThenWhyItFailed(t *testing.T) {
	proceed := make(chan struct{})
	r := sessionRig(t, func(_ context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		<-proceed
		onEvent(event.Loading{Bytes: 2e6, Total: 8e6})
		<-proceed
		return nil, fmt.Errorf("%w: no \x1b[2Jroom", lockstep.ErrRefused)
	})
	r.untilShown("Connecting")
	proceed <- struct{}{}
	r.untilShown("2.0 MB of 8.0 MB")
	proceed <- struct{}{}
	r.untilShown("Refused by the host", "no \uFFFD[2Jroom")
	r.tap(ebiten.KeySpace, input.MouseLeft, ebiten.KeyEscape)
	testkit.Equal(t, "refused", errors.Is(r.live.latest().Err, lockstep.ErrRefused), true)
}

func TestACancelledStartIsNoError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var live liveSession
	live.run(ctx, func(ctx context.Context, _ func(event.Event)) (*lockstep.Session, error) { return nil, ctx.Err() }, nil)
	testkit.Equal(t, "the outcome", live.latest(), scene.Live{Over: true})
}

func TestWaitingDesyncAndTheEndAreShown(t *testing.T) {
	host := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Wait: 2, DumpDir: t.TempDir()})
	invite := host.scene.Live.Session.Invite()
	host.untilShown("Waiting for players", "1 of 2", invite)
	guest := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return lockstep.Join(ctx, diaryGame, invite, lockstep.Options{Name: "bob", OnEvent: onEvent, DumpDir: t.TempDir()})
	})
	guest.untilShown("bob (you)", "verified hash")
	host.untilShown("bob joined")

	testkit.Must(t, guest.scene.Live.Session.Corrupt(t.Context(), "UPDATE entity SET name = 'cube'"))
	host.untilShown("Desync at tick", "'cube'")
	guest.untilShown("In step with the host again")

	testkit.Must(t, host.scene.Live.Session.Close())
	guest.untilShown("The session has ended")
}

func TestAFailedSystemIsShownUntilPutAway(t *testing.T) {
	game := diaryGame
	game.Systems = append(slices.Clone(game.Systems), world.Go("boom", func(*world.Ctx) error { return errors.New("out of luck") }))
	r := hostRig(t, game, lockstep.Options{})
	r.untilShown("The game has a fault", `system "boom"`, "out of luck")
	r.tap(ebiten.KeyEscape)
	r.tap()
	testkit.Equal(t, "the card is still there", strings.Contains(r.shownText(), "The game has a fault"), false)
}

func TestAWindowOfAnySizeGivesABoundedFrame(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Wait: 2})
	r.clickAt(input.MouseRight, 300, 300)
	r.tap(ebiten.KeyF2, ebiten.KeyF1)
	for _, size := range []canvas.Box{{W: 1, H: 1}, {W: 90, H: 4000}, {W: display.MinWidth, H: display.MinHeight}, {W: 5000, H: 90}} {
		r.window = size
		r.ui.Scale = 1.5
		r.tap()
		canvastest.CheckBounded(t, &r.ui.List)
	}
}

func TestThePointerReachesTheGame(t *testing.T) {
	game := diaryGame
	game.Pointer = true
	game.Draw = append(slices.Clone(game.Draw), world.DrawSQL(`
		SELECT 'text' AS shape, 0 AS x, 100 AS y, 20 AS h, printf('at %.0f %.0f', x, y) AS text FROM pointer`))
	r := hostRig(t, game, lockstep.Options{})
	r.in.Pointer = canvas.Pt(400, 200+bars.TopHeight)
	r.untilShown("at 400 200")
}

func TestAKickedPlayerSeesWhyAndKeepsTheInspectedRows(t *testing.T) {
	host := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Paused: true}).scene.Live.Session
	guest := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return lockstep.Join(ctx, diaryGame, host.Invite(), lockstep.Options{Name: "bob", OnEvent: onEvent})
	})
	guest.until("the first picture", func() bool { return len(guest.scene.Frame.Shapes) > 0 })
	guest.in.Down = []ebiten.Key{ebiten.KeyControlLeft}
	guest.clickAt(input.MouseLeft, 300, 300)
	guest.untilShown("'ball'")
	testkit.Must(t, host.Kick(t.Context(), "bob"))
	guest.untilShown("kicked by the host", "'ball'")
	testkit.Equal(t, "refused", errors.Is(guest.live.latest().Err, lockstep.ErrRefused), true)
}

func TestADismissedCardReturnsWhenItsCauseDoes(t *testing.T) {
	var shown cards.Deck
	ui := &newRig(t, nil).ui
	broken := &scene.Scene{Live: scene.Live{Session: &lockstep.Session{}}, Status: event.Status{Failure: "no luck"}}
	failed, area := cards.Current(broken, news.Headlines{}), canvas.Box{W: 800, H: 600}
	shown.Dismiss(failed)
	shown.Paint(ui, area, failed)
	testkit.Equal(t, "shown while the cause lasts", shown.CanDismiss(failed), false)
	shown.Paint(ui, area, nil)
	testkit.Equal(t, "shown when it comes again", shown.CanDismiss(failed), true)
}

func TestAHeldStepKeyRepeatsUntilItIsLetGo(t *testing.T) {
	var keys shortcuts.Keys
	pressedAt := time.Unix(0, 0)
	held := &input.State{Down: []ebiten.Key{ebiten.KeyPeriod}}
	testkit.Equal(t, "the press", keys.Press(ebiten.KeyPeriod, ".", &scene.Scene{Now: pressedAt}), shortcuts.StepForward)
	testkit.Equal(t, "just before it repeats", keys.Repeat(held, pressedAt.Add(input.RepeatAfter-1)), shortcuts.None)
	testkit.Equal(t, "the first repeat", keys.Repeat(held, pressedAt.Add(input.RepeatAfter)), shortcuts.StepForward)
	testkit.Equal(t, "between two", keys.Repeat(held, pressedAt.Add(input.RepeatAfter+input.RepeatEvery-1)), shortcuts.None)
	testkit.Equal(t, "once let go", keys.Repeat(&input.State{}, pressedAt.Add(time.Hour)), shortcuts.None)
}

func TestDrawingKnowsWhatShowsAlsoWhilePaused(t *testing.T) {
	const sql = "SELECT 'rect' AS shape, :view_x AS x, :view_y AS y, :view_w AS w, :view_h AS h"
	r := hostRig(t, world.Game{Name: "view", Draw: []world.Drawing{world.DrawSQL(sql)}}, lockstep.Options{Paused: true})
	fillsTheArea := func() bool {
		s, toWindow := r.scene.Frame.Shapes[0], r.stage.camera.World().ToWindow
		corner, end, area := toWindow(canvas.Pt(s.X, s.Y)), toWindow(canvas.Pt(s.X+s.W, s.Y+s.H)), r.stage.camera.Area
		return math.Abs(corner.X-area.X)+math.Abs(corner.Y-area.Y)+math.Abs(end.X-area.Right())+math.Abs(end.Y-area.Bottom()) < 1e-6
	}
	r.until("the whole area", fillsTheArea)
	r.stage.camera.ZoomAt(canvas.Pt(400, 200), 4, r.scene.Game)
	r.until("the part that shows", fillsTheArea)
	testkit.Equal(t, "its width", r.scene.Frame.Shapes[0].W, 320)
}

func TestAReloadChangesTheKeysAndEndsAHoldAsItBegan(t *testing.T) {
	bound := func(action string) world.Game {
		const source = `-- @bind A %s %[1]s_off
			-- @setup
			CREATE TABLE diary(action, x, y, data);
			-- @system write
			INSERT INTO diary SELECT action, 0, 0, 0 FROM input;
			-- @draw
			SELECT 'rect' AS shape`
		game, err := gamefile.Parse("g.sql", fmt.Appendf(nil, source, action))
		testkit.Must(t, err)
		return game
	}
	r := hostRig(t, bound("old"), lockstep.Options{})
	r.in.Down = []ebiten.Key{ebiten.KeyA}
	r.tap(ebiten.KeyA)
	r.news.Hear(present.NotReloaded{Cause: "g.sql:3: a typo"})
	r.untilShown("Not reloaded", "g.sql:3: a typo")
	testkit.Must(t, r.scene.Live.Session.Reload(t.Context(), bound("new")))
	r.untilShown("The game was reloaded")
	testkit.Equal(t, "the failure still shows", strings.Contains(r.shownText(), "Not reloaded"), false)
	r.in.Down = nil
	r.tap()
	r.tap(ebiten.KeyA)
	testkit.Equal(t, "inputs", r.diary(), "[[old 0 0 0] [old_off 0 0 0] [new 0 0 0] [new_off 0 0 0]]")
}

func TestAFaultInALocalPartShowsOnceAndStaysAwayOnceDismissed(t *testing.T) {
	r := hostRig(t, parse(t, `-- @local
		CREATE TABLE local.purse(gold CONSTRAINT "no gold" CHECK (gold >= 0));
		-- @frame
		INSERT INTO local.purse VALUES (-1);
		-- @draw
		SELECT 'rect' AS shape`), lockstep.Options{})
	r.untilShown("A local part of the game failed")
	r.until("its event, and some ticks", func() bool { return len(r.news.Read().Toasts) > 0 && r.scene.Frame.Tick > 10 })
	r.tap()
	testkit.Equal(t, "how often "+r.shownText()+" has it", strings.Count(r.shownText(), "@frame"), 1)
	r.tap(ebiten.KeyEscape)
	dismissedAt := r.scene.Frame.Tick
	r.until("more ticks", func() bool { return r.scene.Frame.Tick > dismissedAt+2 })
	testkit.Equal(t, "how often it shows once dismissed", strings.Count(r.shownText(), "@frame"), 0)
}
