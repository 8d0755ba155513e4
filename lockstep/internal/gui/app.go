package gui

import (
	"context"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/gamemenu"
	"github.com/tickbase/tickbase/lockstep/internal/gui/help"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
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

	scene  scene.Scene
	window canvas.Box
	ui     widgets.UI

	artLoader artLoader
	speaker   speaker

	bindings input.Bindings
	keyboard keyboard
	mouse    mouse
	clock    bars.Clock

	stage    stage
	panel    *panels.Side
	cards    cards.Deck
	news     news.Feed
	help     help.Sheet
	gameMenu gamemenu.Menu
}

// newApp takes a nil replay for a window that will play a session.
func newApp(opts Options, r *replay.Replay) *app {
	a := &app{opts: opts, scene: scene.Scene{Replay: r}, panel: panels.NewSide()}
	a.ui.Scale = 1
	a.artLoader.workers, a.artLoader.news = &a.workers, &a.news
	a.speaker = speaker{news: &a.news, play: sound.Play, percent: fullVolume, muted: opts.Mute}
	a.stage = stage{opts: opts}
	a.bindings = input.Bindings{Send: a.send}
	a.keyboard = keyboard{bindings: &a.bindings, news: &a.news, clipboard: clipboard.System{}}
	a.mouse = mouse{ui: &a.ui, stage: &a.stage, bindings: &a.bindings, keyboard: &a.keyboard, panel: a.panel}
	a.help = help.Sheet{Bindings: &a.bindings}
	a.gameMenu = gamemenu.Menu{Scene: &a.scene, News: &a.news, Clock: &a.clock, Workers: &a.workers, EndsForAll: &a.live.endsForAll}
	a.gameMenu.Keys.Clipboard = clipboard.System{}
	return a
}

func (a *app) startSession(ctx context.Context, start Start) {
	a.workers.Go(func() { a.live.run(ctx, start, a.news.Hear) })
}

func (a *app) startReplay(ctx context.Context) {
	r := a.scene.Replay
	a.workers.Go(func() { r.Run(ctx) })
	a.attach(ctx, replaySource{r})
}

// attach is called once, when there is a world to show.
func (a *app) attach(ctx context.Context, s source) {
	a.source = s
	a.scene.Game = s.Game()
	a.scene.Joined = !s.Status().Hosting
	a.clock = bars.Clock{Source: s, News: &a.news, Ask: a.gameMenu.Open}
	a.stage.camera.Begin(a.scene.Game)
	a.layOut()
	if a.scene.Game.Hide.Bars && a.scene.HasInvite() {
		a.news.Post("F1 shows the help, and the invite", widgets.Accent)
	}
	a.workers.Go(func() { a.panel.Run(ctx, s.View, lockstep.ErrEnded) })
}

// update makes one frame. Input is handled before the new picture is fetched, since it was aimed at the old one.
func (a *app) update(ctx context.Context, in *input.State, now time.Time) {
	a.observe(ctx, now)
	a.scene.Layout = in.Layout
	if a.scene.HasWorld() {
		a.handle(in)
		a.aim()
		a.source.Frame(&a.scene.Frame)
		a.stage.camera.Follow(a.scene.Frame.View, a.scene.Game)
		a.speaker.follow(ctx, &a.scene)
	} else {
		a.handleStart(in)
	}
	a.paint()
}

// observe brings the scene up to date, all but its frame, and tells the parts that follow it.
func (a *app) observe(ctx context.Context, now time.Time) {
	s := &a.scene
	s.Now = now
	s.Live = a.live.latest()
	if !s.HasWorld() {
		return
	}
	if a.source == nil {
		a.attach(ctx, s.Live.Session)
	}
	wasClient := s.Status.Phase != "" && !s.Status.Hosting
	s.Status, s.Game = a.source.Status(), a.source.Game()
	if wasClient && s.Status.Hosting {
		a.news.Post("From now on, newcomers need your invite", widgets.Good)
	}
	if s.Dilemma() != nil {
		a.news.WithdrawNotices()
	}
	a.clock.Observe(s.Status, now)
	a.panel.Observe(s.Status, s.Listens(), now)
	s.Art = a.artLoader.follow(s.Game.Assets)
	a.bindings.Follow(s.Bindings())
}

// handleStart lets the user give up on a session that is yet to start.
func (a *app) handleStart(in *input.State) {
	a.mouse.pointer = in.Pointer
	if a.scene.Origin != nil && in.AsksToCancel(&a.ui) {
		a.gameMenu.Leave(gamemenu.ToMenu)
	}
}

// handle gives the input to the parts that it is meant for.
func (a *app) handle(in *input.State) {
	s := &a.scene
	a.mouse.move(in, s)
	a.aim() // so that the game knows the view in which a click was made
	if a.gameMenu.IsOpen {
		a.keyboard.letGo(a.mouse.inWorld())
		a.gameMenu.Handle(in)
	} else {
		for _, c := range a.keyboard.handle(in, a.mouse.inWorld(), s) {
			a.do(c)
		}
	}
	for _, key := range in.Pressed {
		if input.IsMouseButton(key) {
			a.mouse.press(key, in, s)
		}
	}
	a.bindings.Release(a.mouse.inWorld(), in.IsUp)
	a.mouse.release(in)
}

// aim tells the game where the user looks and points.
func (a *app) aim() {
	a.stage.camera.Tell(a.source.LookAt, a.scene.Game)
	a.mouse.tell(a.source)
}

// send drops what needs a seat, if this window has none.
func (a *app) send(in world.Input) {
	switch {
	case a.scene.MayGive(in.Action):
		a.news.Report(a.source.Send(in))
	case in.Kind == world.Release: // it is refused, but takes the key out of local.down, where it may be since before a reload
		_ = a.source.Send(in)
	}
}

func (a *app) do(c shortcuts.Command) {
	switch c {
	case shortcuts.TogglePause:
		a.clock.TogglePause()
	case shortcuts.StepForward:
		a.clock.Step()
	case shortcuts.StepBack:
		a.clock.StepBack()
	case shortcuts.GoToStart:
		a.scene.Replay.PauseAt(a.scene.Replay.Timeline().First)
	case shortcuts.GoToEnd:
		a.scene.Replay.PauseAt(a.scene.Replay.Timeline().Last)
	case shortcuts.PresetSpeed1, shortcuts.PresetSpeed2, shortcuts.PresetSpeed3, shortcuts.PresetSpeed4:
		a.clock.SetSpeed(bars.PresetSpeeds[c-shortcuts.PresetSpeed1])
	case shortcuts.HalveSpeed:
		a.clock.HalveSpeed()
	case shortcuts.DoubleSpeed:
		a.clock.DoubleSpeed()
	case shortcuts.ResetView:
		a.stage.camera.Reset()
	case shortcuts.ToggleStats:
		a.panel.ToggleStats()
	case shortcuts.ToggleFullScreen:
		display.SwitchFullScreen()
	case shortcuts.ToggleMute:
		a.speaker.toggleMute()
	case shortcuts.Quieter:
		a.speaker.turn(-volumeStep)
	case shortcuts.Louder:
		a.speaker.turn(volumeStep)
	case shortcuts.ToggleHelp:
		a.help.Toggle()
	case shortcuts.CopyInvite:
		a.gameMenu.CopyInvite()
	case shortcuts.SaveGame:
		a.gameMenu.Save()
	case shortcuts.OpenGameMenu:
		a.gameMenu.Open()
	case shortcuts.CloseTopmost:
		a.closeTopmost()
	}
}

func (a *app) closeTopmost() {
	card := cards.Current(&a.scene, a.news.Read())
	switch {
	case a.help.IsOpen:
		a.help.Toggle()
	case a.cards.CanDismiss(card):
		a.cards.Dismiss(card)
	case a.panel.IsOpen():
		a.panel.CloseTopmost()
	case a.scene.Origin != nil:
		a.gameMenu.Open()
	}
}
