package gui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/cards"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/gamemenu"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/screens"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
)

// launch is one session or replay, from leaving the menu to coming back. Each has an app of its own, so nothing carries over.
type launch struct {
	app    *app
	ctx    context.Context
	cancel context.CancelFunc
	// greeted is set once it has had a world.
	greeted bool
	// offeredSave is set once it has lost its host.
	offeredSave bool
}

// beginLaunch takes a nil replay for a session. It cannot be called while there is a launch or a wait.
func (w *menuWindow) beginLaunch(plan menu.Plan, r *replay.Replay) *launch {
	l := &launch{app: newApp(w.opts, r)}
	l.ctx, l.cancel = context.WithCancel(w.ctx)
	l.app.scene.Origin = &scene.Origin{Plan: plan, IsOwnBot: w.setup.Launcher.IsOwnBot}
	l.app.window = w.window
	l.app.speaker.percent = w.volume
	l.app.gameMenu.Saves = w.setup.Saves
	l.app.gameMenu.Keys.Clipboard = w.clipboard
	l.app.keyboard.clipboard = w.clipboard
	w.launch = l
	return l
}

// isBusy guards against a second start in one frame, as by a click and a key.
func (w *menuWindow) isBusy() bool { return w.launch != nil || w.wait != nil }

func (w *menuWindow) start(plan menu.Plan) {
	if w.isBusy() {
		return
	}
	l := w.beginLaunch(plan, nil)
	l.app.news.Report(w.remember())
	l.app.startSession(l.ctx, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return w.setup.Launcher.Start(ctx, plan, onEvent)
	})
}

func (w *menuWindow) watch(path string) {
	if w.isBusy() {
		return
	}
	ctx, cancel := context.WithCancel(w.ctx)
	w.waitFor("Opening the replay", cancel, func() (then func()) {
		r, err := w.setup.Launcher.OpenReplay(ctx, path)
		return func() {
			defer cancel()
			switch {
			case err == nil:
				l := w.beginLaunch(menu.Plan{}, r)
				l.app.startReplay(l.ctx)
			case ctx.Err() == nil:
				w.screens.Tell(screens.Failure("The replay cannot be shown", err))
			}
		}
	})
}

func (l *launch) Frame(in *input.State, at display.Moment) display.Picture {
	a := l.app
	if in.Closing {
		a.gameMenu.CloseWindow()
	}
	shown := appFrame(l.ctx, a, in, at)
	if a.scene.HasWorld() && !l.greeted {
		l.greeted = true
		if a.scene.Origin.Plan.Load != "" { // it is paused, and the sheet has the invite and the way on
			a.gameMenu.Open()
		}
	}
	if a.scene.LostHost() && !l.offeredSave {
		l.offeredSave = true
		a.gameMenu.Open()
	}
	return shown
}

// isOver waits for a save that is under way, which the end of the session would stop.
// It also waits for a player who has lost the host, and so may have the only copy of the game.
func (l *launch) isOver() bool {
	g, s := &l.app.gameMenu, &l.app.scene
	return g.HasLeft() || s.Live.Over && !s.LostHost() && !g.IsSaving()
}

// endLaunch closes the session or the replay in the background, since a host's last save may take a while.
func (w *menuWindow) endLaunch() {
	l, a := w.launch, w.launch.app
	w.launch = nil
	w.opts.Mute, w.volume = a.speaker.muted, a.speaker.percent
	w.done = w.done || a.gameMenu.Taken == gamemenu.ToDesktop
	l.cancel()
	w.waitFor("Leaving", nil, func() (then func()) {
		a.workers.Wait()
		var message screens.Message
		if r := a.scene.Replay; r != nil {
			if err := r.Close(); err != nil {
				message = screens.Failure("The recording has a fault", err)
			}
		} else {
			end := a.live.latest()
			w.setup.Launcher.Stop(end.Err)
			message = farewell(end, a.scene.Origin.Plan, a.gameMenu.Taken != gamemenu.NoExit)
		}
		return func() { w.screens.Return(message) }
	})
}

// farewell says why the user is back in the menu. It is empty if they chose to be, and all went well.
func farewell(end scene.Live, plan menu.Plan, chosen bool) screens.Message {
	started := end.Session != nil
	switch {
	case end.Err == nil && (chosen || !started):
		return screens.Message{}
	case end.Err == nil:
		who := "It ended"
		if !end.Session.Status().Hosting {
			who = "The host ended it"
		}
		text := fmt.Sprintf("%s at tick %s.", who, format.Int(end.Session.Status().Tick))
		return screens.Message{Title: "The game is over", Text: text, Tone: widgets.Accent}
	case plan.Load != "" && !started:
		cause := end.Err
		if salvageable, ok := errors.AsType[*record.Salvageable](cause); ok {
			cause = salvageable.Cause
		}
		return screens.Failure("The save cannot be loaded", fmt.Errorf("%w. The file is left as it is", cause))
	}
	message := screens.Failure(cards.FailureTitle(end.Err, started), end.Err)
	invite, _ := transport.ParseInvite(plan.Invite)
	nobodyAnswered := errors.Is(end.Err, lockstep.ErrUnreachable) && !errors.Is(end.Err, replication.ErrOnlyAPlayer)
	if nobodyAnswered && invite.Relay.Addr == "" {
		message.Text = strings.TrimSuffix(message.Text, " "+transport.AdviceOnFlags+".")
		message.Text += ` A host on another network needs "Ask my router" or a relay.`
	}
	return message
}
