package gui

import (
	"context"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/sound"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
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

	artLoader artLoader
	speaker   speaker

	bindings bindings
	keyboard keyboard
	mouse    mouse
	clock    clockControls

	stage     stage
	panel     *panels.Side
	cards     cards
	news      news
	topBar    topBar
	bottomBar bottomBar
	help      help
	gameMenu  gameMenu
}

// newApp takes a nil replay for a window that will play a session.
func newApp(opts Options, r *replay.Replay) *app {
	a := &app{opts: opts, scene: scene{replay: r}, panel: panels.NewSide()}
	a.ui.Scale = 1
	a.artLoader.workers, a.artLoader.news = &a.workers, &a.news
	a.speaker = speaker{news: &a.news, play: sound.Play, percent: fullVolume, muted: opts.Mute}
	a.stage = stage{opts: opts}
	a.bindings = bindings{send: a.send}
	a.keyboard = keyboard{bindings: &a.bindings, news: &a.news, clipboard: clipboard.System{}}
	a.mouse = mouse{ui: &a.ui, stage: &a.stage, bindings: &a.bindings, keyboard: &a.keyboard, panel: a.panel}
	a.help = help{bindings: &a.bindings}
	a.gameMenu = gameMenu{scene: &a.scene, news: &a.news, clock: &a.clock, workers: &a.workers, endsForAll: &a.live.endsForAll}
	a.gameMenu.keys.clipboard = clipboard.System{}
	a.topBar = topBar{help: &a.help, panel: a.panel, camera: &a.stage.camera, gameMenu: &a.gameMenu}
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
	a.scene.joined = !s.Status().Hosting
	a.clock = clockControls{source: s, news: &a.news, ask: a.gameMenu.open}
	a.stage.camera.begin(a.scene.game)
	a.layOut()
	if a.scene.game.Hide.Bars && a.scene.hasInvite() {
		a.news.post("F1 shows the help, and the invite", widgets.Accent)
	}
	a.workers.Go(func() { a.panel.Run(ctx, s.View, lockstep.ErrEnded) })
}

// update makes one frame. Input is handled before the new picture is fetched, since it was aimed at the old one.
func (a *app) update(ctx context.Context, in *input, now time.Time) {
	a.observe(ctx, now)
	a.scene.layout = in.layout
	if a.scene.hasWorld() {
		a.handle(in)
		a.aim()
		a.source.Frame(&a.scene.frame)
		a.stage.camera.follow(a.scene.frame.View, a.scene.game)
		a.speaker.follow(ctx, &a.scene)
	} else {
		a.gameMenu.handleStart(in, &a.mouse)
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
	wasClient := s.status.Phase != "" && !s.status.Hosting
	s.status, s.game = a.source.Status(), a.source.Game()
	if wasClient && s.status.Hosting {
		a.news.post("From now on, newcomers need your invite", widgets.Good)
	}
	if s.dilemma() != nil {
		a.news.withdrawNotices()
	}
	a.clock.observe(s.status, now)
	a.panel.Observe(s.status, s.listens(), now)
	s.art = a.artLoader.follow(s.game.Assets)
	a.bindings.follow(s.bindings())
}

// handle gives the input to the parts that it is meant for.
func (a *app) handle(in *input) {
	s := &a.scene
	a.mouse.move(in, s)
	a.aim() // so that the game knows the view in which a click was made
	if a.gameMenu.isOpen {
		a.keyboard.letGo(a.mouse.inWorld())
		a.gameMenu.handle(in)
	} else {
		for _, c := range a.keyboard.handle(in, a.mouse.inWorld(), s) {
			a.do(c)
		}
	}
	for _, key := range in.pressed {
		if isMouseButton(key) {
			a.mouse.press(key, in, s)
		}
	}
	a.bindings.release(a.mouse.inWorld(), in.isUp)
	a.mouse.release(in)
}

// aim tells the game where the user looks and points.
func (a *app) aim() {
	a.stage.camera.tell(a.source, a.scene.game)
	a.mouse.tell(a.source)
}

// send drops what needs a seat, if this window has none.
func (a *app) send(in world.Input) {
	switch {
	case a.scene.mayGive(in.Action):
		a.news.report(a.source.Send(in))
	case in.Kind == world.Release: // it is refused, but takes the key out of local.down, where it may be since before a reload
		_ = a.source.Send(in)
	}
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
		switchFullScreen()
	case toggleMute:
		a.speaker.toggleMute()
	case quieter:
		a.speaker.turn(-volumeStep)
	case louder:
		a.speaker.turn(volumeStep)
	case toggleHelp:
		a.help.toggle()
	case copyInvite:
		a.gameMenu.copyInvite()
	case saveGame:
		a.gameMenu.save()
	case openGameMenu:
		a.gameMenu.open()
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
	case a.panel.IsOpen():
		a.panel.CloseTopmost()
	case a.scene.origin != nil:
		a.gameMenu.open()
	}
}
