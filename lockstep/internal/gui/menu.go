package gui

import (
	"context"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/screens"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

const menuTitle = "Menu - Tickbase"

// Menu opens a window on the menu, and on each session and replay that is started from there, until the user
// quits or the context ends. Call it from the main goroutine. Without a window it returns [display.ErrNoDisplay].
func Menu(ctx context.Context, setup menu.Setup, opts Options) error {
	w := newMenuWindow(ctx, setup, opts, clipboard.System{})
	ebiten.SetWindowClosingHandled(true)
	if err := display.Show(ctx, w, menuTitle, bars.TopHeight+bars.ClockRowHeight); err != nil {
		_ = w.close()
		return err
	}
	return w.close()
}

// menuWindow shows the menu, or else what was started from it.
type menuWindow struct {
	ctx       context.Context
	setup     menu.Setup
	opts      Options
	clipboard clipboard.Board
	screens   *screens.Menu
	// remembered are the settings as they were last kept.
	remembered menu.Settings
	// volume is in percent. Like opts.Mute, it goes on from one launch to the next.
	volume int

	// At most one of these is set. While neither is, the menu shows.
	launch *launch
	wait   *wait

	window  canvas.Box
	ui      widgets.UI
	keys    input.FormKeyboard
	sliding func(at canvas.Point)
	done    bool
}

// wait is work that goes on in the background, behind a card.
type wait struct {
	title string
	// cancel is nil for work that must be done.
	cancel context.CancelFunc
	// then gets what to do with the result, on the window's goroutine.
	then chan func()
}

func newMenuWindow(ctx context.Context, setup menu.Setup, opts Options, board clipboard.Board) *menuWindow {
	w := &menuWindow{ctx: ctx, setup: setup, opts: opts, clipboard: board, volume: fullVolume}
	w.keys.Clipboard = board
	w.screens = screens.New(ctx, setup, board, screens.Actions{Start: w.start, Watch: w.watch, Quit: func() { w.done = true }})
	w.remembered = w.screens.Settings()
	return w
}

// close waits until all that the window has started is over.
func (w *menuWindow) close() error {
	for w.launch != nil || w.wait != nil {
		if w.launch != nil {
			w.endLaunch()
		}
		if w.wait.cancel != nil {
			w.wait.cancel()
		}
		w.endWait(<-w.wait.then)
	}
	w.screens.Close()
	return w.remember()
}

// remember keeps the settings, if the user has changed them.
func (w *menuWindow) remember() error {
	settings := w.screens.Settings()
	if settings == w.remembered {
		return nil
	}
	if err := w.setup.Launcher.Remember(settings); err != nil {
		return fmt.Errorf("the menu's settings are not remembered: %w", err)
	}
	w.remembered = settings
	return nil
}

func (w *menuWindow) waitFor(title string, cancel context.CancelFunc, work func() (then func())) {
	then := make(chan func(), 1)
	w.wait = &wait{title: title, cancel: cancel, then: then}
	go func() { then <- work() }()
}

func (w *menuWindow) endWait(then func()) {
	w.wait = nil
	then()
}

func (w *menuWindow) Frame(in *input.State, at display.Moment) display.Picture {
	w.window = at.Window
	if w.wait != nil {
		select {
		case then := <-w.wait.then:
			w.endWait(then)
		default:
		}
	}
	if l := w.launch; l != nil {
		shown := l.Frame(in, at)
		if !l.isOver() {
			return shown
		}
		w.endLaunch()
		in = &input.State{Pointer: in.Pointer} // the launch has had these keys
	}
	w.done = w.done || in.Closing
	w.ui.Scale = at.Scale
	w.handle(in, at.Now)
	w.paint(in, at)
	shown := display.Picture{List: &w.ui.List, Title: menuTitle, Done: w.done}
	if h := w.ui.HotspotAt(in.Pointer); h != nil && (h.Click != nil || h.Slide != nil) {
		shown.Cursor = ebiten.CursorShapePointer
	}
	return shown
}

func (w *menuWindow) handle(in *input.State, now time.Time) {
	if w.wait != nil {
		if w.wait.cancel != nil && in.AsksToCancel(&w.ui) {
			w.wait.cancel()
		}
		return
	}
	if in.WasPressed(shortcuts.FullScreenKey) {
		display.SwitchFullScreen()
	}
	w.handleMouse(in)
	keys, err := w.keys.Read(in, now)
	if err != nil {
		w.screens.Tell(screens.PasteFailure(err))
	}
	w.screens.Handle(keys, now)
}

func (w *menuWindow) handleMouse(in *input.State) {
	if h := w.ui.HotspotAt(in.Pointer); h != nil {
		if in.Wheel != 0 && h.Scroll != nil {
			h.Scroll(canvas.Clamp(in.Wheel, -maxNotchesPerFrame, maxNotchesPerFrame))
		}
		if in.WasPressed(input.MouseLeft) {
			w.sliding = h.Slide
			if h.Click != nil {
				h.Click()
			}
		}
	}
	if w.sliding != nil {
		w.sliding(in.Pointer)
	}
	if in.IsUp(input.MouseLeft) {
		w.sliding = nil
	}
}

func (w *menuWindow) paint(in *input.State, at display.Moment) {
	ui := &w.ui
	ui.Begin(at.Window, widgets.Mouse{At: in.Pointer, Dragging: w.sliding != nil}, at.Now)
	if w.wait == nil {
		w.screens.Paint(ui, at.Window, at.Now)
		return
	}
	ui.Fill(at.Window, 0, widgets.Backdrop)
	card := widgets.Card{Title: w.wait.title, Tone: widgets.Accent, Busy: true, Placement: widgets.Alone}
	if w.wait.cancel != nil {
		card.Button = widgets.Button{Label: "Cancel", Click: w.wait.cancel}
	}
	ui.Card(at.Window, &card)
}
