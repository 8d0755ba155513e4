package window

import (
	"context"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
	"github.com/tickbase/tickbase/lockstep/window/internal/panels"
	"github.com/tickbase/tickbase/lockstep/window/internal/widgets"
)

// app puts the parts of a window together, short of the screen itself: it takes input and fills a canvas.
// Each part owns its state, reads the scene, and knows nothing of the app.
type app struct {
	opts    Options
	workers sync.WaitGroup
	// live is left empty in a replay, and source is nil until there is a world.
	live   liveSession
	source source

	scene  scene
	window canvas.Box
	ui     widgets.UI

	bindings  bindings
	shortcuts shortcuts
	mouse     mouse
	clock     clockControls

	stage     stage
	panel     *panels.Side
	cards     cards
	news      news
	topBar    topBar
	bottomBar bottomBar
	help      help
}

// newApp takes a nil replay for a window that will play a session.
func newApp(opts Options, r *replay.Replay) *app {
	a := &app{opts: opts, scene: scene{replay: r}, panel: panels.NewSide()}
	a.ui.Scale = 1
	a.stage = stage{camera: camera{zoom: 1}, gamePaintsItself: opts.Draw != nil}
	a.mouse = mouse{ui: &a.ui, stage: &a.stage, bindings: &a.bindings, panel: a.panel}
	a.help = help{bindings: &a.bindings}
	a.topBar = topBar{help: &a.help, panel: a.panel, camera: &a.stage.camera}
	a.bottomBar = bottomBar{clock: &a.clock}
	return a
}

func (a *app) startSession(ctx context.Context, start Start) {
	a.workers.Go(func() { a.live.run(ctx, start, a.news.hear) })
}

func (a *app) startReplay(ctx context.Context) {
	r := a.scene.replay
	a.workers.Go(func() { r.Run(ctx) })
	a.attach(ctx, replaySource{r})
}

// attach is called once, when there is a world to show.
func (a *app) attach(ctx context.Context, s source) {
	a.source = s
	a.scene.game = s.Game()
	a.clock = clockControls{source: s, news: &a.news}
	a.layOut()
	a.workers.Go(func() { a.panel.Run(ctx, s.View, lockstep.ErrEnded) })
}

// update makes one frame. Input is handled before the new picture is fetched, since it was aimed at the old one.
func (a *app) update(ctx context.Context, in *input, now time.Time) {
	a.observe(ctx, now)
	a.handle(in)
	if a.scene.hasWorld() {
		shown := a.stage.camera.shown()
		a.source.LookAt(shown.X, shown.Y, shown.W, shown.H)
		a.source.Frame(&a.scene.frame)
	}
	a.paint()
}

// observe brings the scene up to date, all but its frame, and tells the parts that follow it.
func (a *app) observe(ctx context.Context, now time.Time) {
	s := &a.scene
	s.now = now
	s.live = a.live.latest()
	if !s.hasWorld() {
		return
	}
	if a.source == nil {
		a.attach(ctx, s.live.session)
	}
	s.status, s.game = a.source.Status(), a.source.Game()
	a.clock.observe(s.status, now)
	a.panel.Observe(s.status, s.hasInvite(), now)
	if s.seated() && a.bindings.send == nil {
		a.bindings = newBindings(s.game.Bindings, inputSender(s.live.session, &a.news))
	}
	a.bindings.follow(s.game.Bindings)
}

// handle gives each press to the part that it is meant for. A game's binding wins over a shortcut.
func (a *app) handle(in *input) {
	s := &a.scene
	a.mouse.move(in, s)
	for _, key := range in.pressed {
		switch {
		case isMouse(key):
			a.mouse.press(key, in, s)
		case !s.hasWorld(): // keys do nothing yet
		case s.seated() && a.bindings.has(key):
			a.bindings.press(key, a.mouse.inWorld())
		default:
			a.do(a.shortcuts.press(key, s))
		}
	}
	a.bindings.release(a.mouse.inWorld(), in.isUp)
	a.mouse.release(in)
	a.do(a.shortcuts.repeat(in, s.now))
}

func (a *app) do(c command) {
	switch c {
	case togglePause:
		a.clock.togglePause()
	case stepForward:
		a.clock.step()
	case stepBack:
		a.clock.stepBack()
	case goToStart:
		a.scene.replay.PauseAt(a.scene.replay.Timeline().First)
	case goToEnd:
		a.scene.replay.PauseAt(a.scene.replay.Timeline().Last)
	case presetSpeed1, presetSpeed2, presetSpeed3, presetSpeed4:
		a.clock.setSpeed(presetSpeeds[c-presetSpeed1])
	case halveSpeed:
		a.clock.halveSpeed()
	case doubleSpeed:
		a.clock.doubleSpeed()
	case resetView:
		a.stage.camera.reset()
	case toggleStats:
		a.panel.ToggleStats()
	case toggleFullScreen:
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	case toggleHelp:
		a.help.toggle()
	case closeTopmost:
		a.closeTopmost()
	}
}

func (a *app) closeTopmost() {
	card := currentCard(&a.scene, a.news.read())
	switch {
	case a.help.open:
		a.help.toggle()
	case a.cards.canDismiss(card):
		a.cards.dismiss(card)
	default:
		a.panel.CloseTopmost()
	}
}

// regions are the parts of the window, none of which overlap.
type regions struct {
	top, bottom, panel, stage canvas.Box
}

// layOut divides the window, and fits the game into the stage.
func (a *app) layOut() regions {
	r := regions{stage: a.window}
	r.top = r.stage.CutTop(topBarHeight)
	r.bottom = r.stage.CutBottom(bottomHeight(&a.scene))
	if a.panel.IsOpen() {
		r.panel = r.stage.CutRight(panels.Width)
	}
	a.stage.camera.fit(r.stage, canvas.Pt(float64(a.scene.game.Width), float64(a.scene.game.Height)))
	return r
}

// paint goes from back to front.
func (a *app) paint() {
	ui, s := &a.ui, &a.scene
	heard := a.news.read()
	ui.Begin(a.window, a.mouse.state(), s.now)
	if !s.hasWorld() {
		ui.Fill(a.window, 0, widgets.Backdrop)
		a.cards.paint(ui, a.window, currentCard(s, heard))
		return
	}
	r := a.layOut()
	a.stage.paint(ui, r.stage, s, a.panel.Inspected())
	if a.panel.IsOpen() {
		a.panel.Paint(ui, r.panel)
	}
	ui.ClipTo(r.stage)
	a.cards.paint(ui, r.stage, currentCard(s, heard))
	paintToasts(ui, r.stage, heard.toasts, s)
	ui.ClipTo(a.window)
	a.topBar.paint(ui, r.top, s)
	a.bottomBar.paint(ui, r.bottom, s)
	if a.help.open {
		a.help.paint(ui, a.window, s, heard.savedIn)
	}
}
