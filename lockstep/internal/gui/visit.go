package gui

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/screens"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
)

// origin is what a window knows of a session or a replay that came from the menu.
type origin struct {
	// plan is empty for a replay.
	plan     menu.Plan
	isOwnBot func(player int) bool
}

// visit is one session or replay, from leaving the menu to coming back. Each has an app of its own, so nothing carries over.
type visit struct {
	app    *app
	ctx    context.Context
	cancel context.CancelFunc
	// greeted is set once it has had a world.
	greeted bool
	// offeredSave is set once it has lost its host.
	offeredSave bool
}

// beginVisit takes a nil replay for a session. It cannot be called while there is a visit or a wait.
func (w *menuWindow) beginVisit(plan menu.Plan, r *replay.Replay) *visit {
	v := &visit{app: newApp(w.opts, r)}
	v.ctx, v.cancel = context.WithCancel(w.ctx)
	v.app.scene.origin = &origin{plan: plan, isOwnBot: w.setup.Launcher.IsOwnBot}
	v.app.window = w.window
	v.app.speaker.percent = w.volume
	v.app.gameMenu.saves = w.setup.Saves
	v.app.gameMenu.keys.clipboard = w.clipboard
	v.app.keyboard.clipboard = w.clipboard
	w.visit = v
	return v
}

// isBusy guards against a second start in one frame, as by a click and a key.
func (w *menuWindow) isBusy() bool { return w.visit != nil || w.wait != nil }

func (w *menuWindow) start(plan menu.Plan) {
	if w.isBusy() {
		return
	}
	v := w.beginVisit(plan, nil)
	v.app.news.report(w.remember())
	v.app.startSession(v.ctx, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		return w.setup.Launcher.Start(ctx, plan, func(e event.Event) { onEvent(withoutFlags(e)) })
	})
}

// withoutFlags rewords an event for someone who has no command line.
func withoutFlags(e event.Event) event.Event {
	switch e := e.(type) {
	case event.Notice:
		e.Message = menu.WithoutFlags(e.Message)
		return e
	case event.Error:
		e.Message = menu.WithoutFlags(e.Message)
		return e
	}
	return e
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
				v := w.beginVisit(menu.Plan{}, r)
				v.app.startReplay(v.ctx)
			case ctx.Err() == nil:
				w.screens.Tell(screens.Failure("The replay cannot be shown", err))
			}
		}
	})
}

func (v *visit) frame(in *input, at moment) picture {
	a := v.app
	if in.closing {
		a.gameMenu.closeWindow()
	}
	shown := appFrame(v.ctx, a, in, at)
	if a.scene.hasWorld() && !v.greeted {
		v.greeted = true
		if a.scene.origin.plan.Load != "" { // it is paused, and the sheet has the invite and the way on
			a.gameMenu.open()
		}
	}
	if a.scene.lostHost() && !v.offeredSave {
		v.offeredSave = true
		a.gameMenu.open()
	}
	return shown
}

// isOver waits for a save that is under way, which the end of the session would stop.
// It also waits for a player who has lost the host, and so may have the only copy of the game.
func (v *visit) isOver() bool {
	g := &v.app.gameMenu
	if g.saving.Load() {
		return false
	}
	g.stayIfNotSaved()
	return g.taken != noExit || v.app.scene.live.over && !v.app.scene.lostHost()
}

// endVisit closes the session or the replay in the background, since a host's last save may take a while.
func (w *menuWindow) endVisit() {
	v, a := w.visit, w.visit.app
	w.visit = nil
	w.opts.Mute, w.volume = a.speaker.muted, a.speaker.percent
	w.done = w.done || a.gameMenu.taken == toDesktop
	v.cancel()
	w.waitFor("Leaving", nil, func() (then func()) {
		a.workers.Wait()
		var message screens.Message
		if r := a.scene.replay; r != nil {
			if err := r.Close(); err != nil {
				message = screens.Failure("The recording has a fault", err)
			}
		} else {
			end := a.live.latest()
			w.setup.Launcher.Stop(end.err)
			message = farewell(end, a.scene.origin.plan, a.gameMenu.taken != noExit)
		}
		return func() { w.screens.Return(message) }
	})
}

// farewell says why the user is back in the menu. It is empty if they chose to be, and all went well.
func farewell(end sessionState, plan menu.Plan, chosen bool) screens.Message {
	started := end.session != nil
	switch {
	case end.err == nil && (chosen || !started):
		return screens.Message{}
	case end.err == nil:
		who := "It ended"
		if !end.session.Status().Hosting {
			who = "The host ended it"
		}
		text := fmt.Sprintf("%s at tick %s.", who, format.Int(end.session.Status().Tick))
		return screens.Message{Title: "The game is over", Text: text, Tone: widgets.Accent}
	case plan.Load != "" && !started:
		return screens.Failure("The save cannot be loaded", fmt.Errorf("%s. The file is left as it is", menu.WithoutFlags(end.err.Error())))
	}
	message := screens.Failure(failureTitle(end.err, started), end.err)
	invite, _ := transport.ParseInvite(plan.Invite)
	if errors.Is(end.err, lockstep.ErrUnreachable) && invite.Relay.Addr == "" {
		message.Text += ` A host on another network needs "Ask my router" or a relay.`
	}
	return message
}
