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
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

func TestClicksGoWhereTheyAreAimed(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.clickAt(mouseLeft, 400, 200)
	testkit.Equal(t, "ripples in the frame of the click", len(r.stage.ripples), 1)
	r.clickAt(mouseLeft, 50, 25)
	r.clickAt(mouseLeft, 640, -topBarHeight/2)
	r.tap(ebiten.KeyH)
	r.clickAt(mouseLeft, 640, 360)
	r.clickAt(mouseLeft, 20, 600)
	testkit.Equal(t, "help after a click beside it", r.help.open, false)
	testkit.Equal(t, "inputs", r.diary(), "[[mark 400 200 <nil>] [buy 50 25 hat]]")
}

func TestPanAndZoomMoveTheWorldButNotScreenShapes(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.in.pointer = canvas.Pt(400, 200+topBarHeight)
	r.in.wheel = 3
	r.tap()
	r.in.down = []ebiten.Key{mouseRight}
	r.tap(mouseRight)
	r.in.pointer = r.in.pointer.Plus(canvas.Pt(100, 50))
	r.in.down = nil
	r.tap()
	r.clickAt(mouseLeft, 500, 250)
	r.clickAt(mouseLeft, 50, 25)
	r.tap(ebiten.KeyDigit0)
	r.clickAt(mouseLeft, 500, 250)
	testkit.Has(t, r.diary(), "[[mark 400 200 <nil>] [buy ", "hat] [mark 500 250 <nil>]]")
}

func TestABindingWinsOverAShortcut(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.tap(ebiten.KeySpace)
	testkit.Has(t, r.diary(), "jump")
	r.tap(ebiten.KeyH)
	testkit.Equal(t, "paused", r.scene.status.Paused, false)
	testkit.Equal(t, "the help offers Space for pausing", strings.Contains(r.shownText(), "Pause or resume"), false)
}

func TestASpectatorSendsNothing(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Spectate: true})
	r.clickAt(mouseLeft, 400, 200)
	r.clickAt(mouseLeft, 50, 25)
	r.tap(ebiten.KeySpace)
	r.untilShown("WATCHING", "Paused by")
	testkit.Equal(t, "inputs", r.diary(), "[]")
	testkit.Equal(t, "complaints", len(r.news.read().toasts), 0)
}

func TestQuickPressesBuildOnEachOther(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.tap(ebiten.KeyEqual, ebiten.KeyNumpadAdd)
	r.until("4x", func() bool { return r.scene.status.Speed == 4 })
}

func TestTheInspectorFollowsAnEntity(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{Paused: true})
	r.in.down = []ebiten.Key{ebiten.KeyControlLeft}
	r.clickAt(mouseLeft, 312, 300)
	r.untilShown("Entity 7", `entity|name|'ball'|parent_id|NULL|Odd "name|age|0|`)
	r.tap(ebiten.KeyPeriod)
	r.untilShown("age|1|")
	testkit.Equal(t, "an unrelated table is shown", strings.Contains(r.shownText(), "unrelated"), false)
	testkit.Equal(t, "inputs", r.diary(), "[]")
	r.tap(ebiten.KeyEscape)
	testkit.Equal(t, "the game's width with the panel closed", r.stage.camera.area.W, firstAreaWidth)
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
	r.tap(ebiten.KeySpace, mouseLeft, ebiten.KeyEscape)
	testkit.Equal(t, "refused", errors.Is(r.live.latest().err, lockstep.ErrRefused), true)
}

func TestACancelledStartIsNoError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var live liveSession
	live.run(ctx, func(ctx context.Context, _ func(event.Event)) (*lockstep.Session, error) { return nil, ctx.Err() }, nil)
	testkit.Equal(t, "the outcome", live.latest(), sessionState{over: true})
}

func TestWaitingDesyncAndTheEndAreShown(t *testing.T) {
	host := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Wait: 2, DumpDir: t.TempDir()})
	invite := host.scene.live.session.Invite()
	host.untilShown("Waiting for players", "1 of 2", invite)
	guest := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return lockstep.Join(ctx, diaryGame, invite, lockstep.Options{Name: "bob", OnEvent: onEvent, DumpDir: t.TempDir()})
	})
	guest.untilShown("bob (you)", "verified hash")
	host.untilShown("bob joined")

	testkit.Must(t, guest.scene.live.session.Corrupt(t.Context(), "UPDATE entity SET name = 'cube'"))
	host.untilShown("Desync at tick", "'cube'")
	guest.untilShown("In step with the host again")

	testkit.Must(t, host.scene.live.session.Close())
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
	r.clickAt(mouseRight, 300, 300)
	r.tap(ebiten.KeyF2, ebiten.KeyF1)
	for _, size := range []canvas.Box{{W: 1, H: 1}, {W: 90, H: 4000}, {W: minWindowWidth, H: minWindowHeight}, {W: 5000, H: 90}} {
		r.window = size
		r.ui.Scale = 1.5
		r.tap()
		checkBounded(t, &r.ui.List)
	}
}

func TestThePointerReachesTheGame(t *testing.T) {
	game := diaryGame
	game.Pointer = true
	game.Draw = append(slices.Clone(game.Draw), world.DrawSQL(`
		SELECT 'text' AS shape, 0 AS x, 100 AS y, 20 AS h, printf('at %.0f %.0f', x, y) AS text FROM pointer`))
	r := hostRig(t, game, lockstep.Options{})
	r.in.pointer = canvas.Pt(400, 200+topBarHeight)
	r.untilShown("at 400 200")
}

func TestAKickedPlayerSeesWhyAndKeepsTheInspectedRows(t *testing.T) {
	host := hostRig(t, diaryGame, lockstep.Options{Listen: "127.0.0.1:0", Paused: true}).scene.live.session
	guest := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return lockstep.Join(ctx, diaryGame, host.Invite(), lockstep.Options{Name: "bob", OnEvent: onEvent})
	})
	guest.until("the first picture", func() bool { return len(guest.scene.frame.Shapes) > 0 })
	guest.in.down = []ebiten.Key{ebiten.KeyControlLeft}
	guest.clickAt(mouseLeft, 300, 300)
	guest.untilShown("'ball'")
	testkit.Must(t, host.Kick(t.Context(), "bob"))
	guest.untilShown("kicked by the host", "'ball'")
	testkit.Equal(t, "refused", errors.Is(guest.live.latest().err, lockstep.ErrRefused), true)
}

func TestADismissedCardReturnsWhenItsCauseDoes(t *testing.T) {
	var shown cards
	ui := &newRig(t, nil).ui
	failed, area := &card{cause: tickFailed{"no luck"}}, canvas.Box{W: 800, H: 600}
	shown.dismiss(failed)
	shown.paint(ui, area, failed)
	testkit.Equal(t, "shown while the cause lasts", shown.canDismiss(failed), false)
	shown.paint(ui, area, nil)
	testkit.Equal(t, "shown when it comes again", shown.canDismiss(failed), true)
}

func TestAHeldStepKeyRepeatsUntilItIsLetGo(t *testing.T) {
	var keys shortcuts
	pressedAt := time.Unix(0, 0)
	held := &input{down: []ebiten.Key{ebiten.KeyPeriod}}
	testkit.Equal(t, "the press", keys.press(ebiten.KeyPeriod, ".", &scene{now: pressedAt}), stepForward)
	testkit.Equal(t, "just before it repeats", keys.repeat(held, pressedAt.Add(repeatAfter-1)), noCommand)
	testkit.Equal(t, "the first repeat", keys.repeat(held, pressedAt.Add(repeatAfter)), stepForward)
	testkit.Equal(t, "between two", keys.repeat(held, pressedAt.Add(repeatAfter+repeatEvery-1)), noCommand)
	testkit.Equal(t, "once let go", keys.repeat(&input{}, pressedAt.Add(time.Hour)), noCommand)
}

func TestDrawingKnowsWhatShowsAlsoWhilePaused(t *testing.T) {
	const sql = "SELECT 'rect' AS shape, :view_x AS x, :view_y AS y, :view_w AS w, :view_h AS h"
	r := hostRig(t, world.Game{Name: "view", Draw: []world.Drawing{world.DrawSQL(sql)}}, lockstep.Options{Paused: true})
	fillsTheArea := func() bool {
		s, toWindow := r.scene.frame.Shapes[0], r.stage.camera.world().toWindow
		corner, end, area := toWindow(canvas.Pt(s.X, s.Y)), toWindow(canvas.Pt(s.X+s.W, s.Y+s.H)), r.stage.camera.area
		return math.Abs(corner.X-area.X)+math.Abs(corner.Y-area.Y)+math.Abs(end.X-area.Right())+math.Abs(end.Y-area.Bottom()) < 1e-6
	}
	r.until("the whole area", fillsTheArea)
	r.stage.camera.zoomAt(canvas.Pt(400, 200), 4, r.scene.game)
	r.until("the part that shows", fillsTheArea)
	testkit.Equal(t, "its width", r.scene.frame.Shapes[0].W, 320)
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
	r.in.down = []ebiten.Key{ebiten.KeyA}
	r.tap(ebiten.KeyA)
	r.news.hear(present.NotReloaded{Cause: "g.sql:3: a typo"})
	r.untilShown("Not reloaded", "g.sql:3: a typo")
	testkit.Must(t, r.scene.live.session.Reload(t.Context(), bound("new")))
	r.untilShown("The game was reloaded")
	testkit.Equal(t, "the failure still shows", strings.Contains(r.shownText(), "Not reloaded"), false)
	r.in.down = nil
	r.tap()
	r.tap(ebiten.KeyA)
	testkit.Equal(t, "inputs", r.diary(), "[[old 0 0 0] [old_off 0 0 0] [new 0 0 0] [new_off 0 0 0]]")
}
