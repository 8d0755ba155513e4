package gui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

// fakeClipboard fails while err is set.
type fakeClipboard struct {
	text string
	err  error
}

func (c *fakeClipboard) Copy(text string) error {
	if c.err == nil {
		c.text = text
	}
	return c.err
}

func (c *fakeClipboard) Paste() (string, error) { return c.text, c.err }

// fakeLauncher hosts and joins the diary on loopback, whatever else a plan asks for.
type fakeLauncher struct {
	game  world.Game
	saves string
	// spectates leaves its sessions without a seat.
	spectates  bool
	succession bool
	// hostTimeout is how long its clients wait for a lost host.
	hostTimeout time.Duration
	// instead, if set, is what a start does.
	instead    func(context.Context) error
	plans      chan menu.Plan
	remembered menu.Settings
	stops      atomic.Int32
	// found feeds a search, which fails once that is closed. searches counts those that are running.
	found                   chan []event.Found
	searches, searchesBegun atomic.Int32
}

func (l *fakeLauncher) Start(ctx context.Context, plan menu.Plan, onEvent func(event.Event)) (*lockstep.Session, error) {
	l.plans <- plan
	opts := lockstep.Options{Name: plan.Name, Spectate: l.spectates, HostTimeout: l.hostTimeout, OnEvent: onEvent}
	switch {
	case l.instead != nil:
		return nil, l.instead(ctx)
	case plan.Invite != "":
		return lockstep.Join(ctx, diaryGame, plan.Invite, opts)
	}
	opts.Listen, opts.Resume, opts.Autosave = "127.0.0.1:0", plan.Load, l.saves
	opts.Succession = l.succession
	return lockstep.Host(ctx, l.game, opts)
}

func (l *fakeLauncher) Stop(error)        { l.stops.Add(1) }
func (l *fakeLauncher) IsOwnBot(int) bool { return false }

func (l *fakeLauncher) OpenReplay(ctx context.Context, path string) (*replay.Replay, error) {
	return replay.Open(ctx, path, []world.Game{diaryGame}, world.Limits{})
}

func (l *fakeLauncher) Browse(ctx context.Context, onChange func([]event.Found)) error {
	l.searchesBegun.Add(1)
	l.searches.Add(1)
	defer l.searches.Add(-1)
	for {
		select {
		case <-ctx.Done():
			return nil
		case list, ok := <-l.found:
			if !ok {
				return errors.New("no network is up")
			}
			onChange(list)
		}
	}
}

func (l *fakeLauncher) Remember(s menu.Settings) error {
	l.remembered = s
	return nil
}

// menuRig runs a menu's window without a screen.
type menuRig struct {
	*menuWindow
	t        *testing.T
	launcher *fakeLauncher
	board    *fakeClipboard
	in       input.State
	at       display.Moment
	shown    display.Picture
}

func newMenuRig(t *testing.T) *menuRig {
	const maxPlans = 16
	r := &menuRig{t: t, board: &fakeClipboard{}, in: input.State{Layout: input.USLayout}}
	r.launcher = &fakeLauncher{game: diaryGame, saves: t.TempDir(), plans: make(chan menu.Plan, maxPlans), found: make(chan []event.Found)}
	r.at = display.Moment{Window: canvas.Box{W: display.FirstAreaWidth, H: display.FirstAreaHeight}, Scale: 1}
	r.menuWindow = newMenuWindow(t.Context(), menu.Setup{
		Launcher: r.launcher, Saves: r.launcher.saves, Settings: menu.Settings{Name: "ada", Audience: menu.Invited},
		Games: []menu.Game{{ID: "diary", Name: "diary"}, {ID: "duel.sql", Name: "duel", MinPlayers: 2, MaxPlayers: 3, MaxBots: 2}},
	}, Options{}, r.board)
	t.Cleanup(func() { testkit.Must(t, r.close()) })
	r.refresh()
	return r
}

func (r *menuRig) refresh() {
	r.at.Now = time.Now()
	r.shown = r.Frame(&r.in, r.at)
	r.in = input.State{Layout: r.in.Layout, Pointer: r.in.Pointer}
}

// press gives each key a frame, and then shows the outcome.
func (r *menuRig) press(keys ...ebiten.Key) {
	for _, key := range keys {
		r.in.Pressed = []ebiten.Key{key}
		r.refresh()
		r.refresh()
	}
}

func (r *menuRig) pressWith(modifier, key ebiten.Key) {
	r.in.Down = []ebiten.Key{modifier}
	r.press(key)
}

func (r *menuRig) write(text string) {
	r.in.Typed = []rune(text)
	r.refresh()
}

func (r *menuRig) text() string {
	var texts []string
	for _, l := range r.shown.List.Labels {
		texts = append(texts, l.Text)
	}
	return strings.Join(texts, " ")
}

func (r *menuRig) until(what string, done func() bool) {
	r.t.Helper()
	refresh := time.NewTicker(2 * time.Millisecond)
	defer refresh.Stop()
	for deadline := time.Now().Add(patience); !done(); <-refresh.C {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s; the window shows %q", what, r.text())
		}
		r.refresh()
	}
}

func (r *menuRig) untilShown(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		r.until(text, func() bool { return strings.Contains(r.text(), text) })
	}
}

// pointAt waits for a text, and points at the topmost that reads so.
func (r *menuRig) pointAt(text string) {
	r.t.Helper()
	r.until(text, func() bool {
		for _, l := range slices.Backward(r.shown.List.Labels) {
			if l.Text == text {
				r.in.Pointer = textItem(l, r.at.Scale).box.Centre()
				return true
			}
		}
		return false
	})
}

func (r *menuRig) click(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		r.pointAt(text)
		r.press(input.MouseLeft)
	}
}

// plan waits for the next that is started.
func (r *menuRig) plan() menu.Plan {
	r.t.Helper()
	r.until("a start", func() bool { return len(r.launcher.plans) > 0 })
	return <-r.launcher.plans
}

// host starts a session, and returns it.
func (r *menuRig) host() *lockstep.Session {
	r.t.Helper()
	r.click("Host the game")
	r.untilShown("ada (you)")
	return r.launch.app.scene.Live.Session
}

// waitForCancel is a start that never ends by itself.
func waitForCancel(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
