package gui

import (
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
)

// single is the content of a window that has one session or replay, and no menu.
type single struct {
	ctx context.Context
	app *app
	// onOpen is called before the first frame.
	onOpen func()
	opened bool
	// fitted is set once the window's first size has been suited to the game.
	fitted bool
}

// showSingle runs such a window to its end.
func showSingle(ctx context.Context, a *app, onOpen func()) error {
	return display.Show(ctx, &single{ctx: ctx, app: a, onOpen: onOpen}, a.scene.Title(), bars.TopHeight+bars.BottomHeight(&a.scene))
}

func (s *single) Frame(in *input.State, at display.Moment) display.Picture {
	if !s.opened {
		s.opened = true
		s.app.window = at.Window
		s.onOpen()
	}
	shown := appFrame(s.ctx, s.app, in, at)
	if s.app.scene.HasWorld() && !s.fitted {
		s.fitted = true
		s.dropBars()
	}
	shown.Done = s.app.gameMenu.HasLeft()
	return shown
}

// dropBars gives back the room of the bars that a game hides, unless the user has chosen a size.
func (s *single) dropBars() {
	width, height := ebiten.WindowSize()
	top, bottom := s.app.barHeights()
	if top == 0 && width == display.FirstAreaWidth && height == display.FirstAreaHeight+bars.TopHeight+int(bars.BottomHeight(&s.app.scene)) {
		ebiten.SetWindowSize(width, display.FirstAreaHeight+int(bottom))
	}
}

// appFrame makes one frame of an app.
func appFrame(ctx context.Context, a *app, in *input.State, at display.Moment) display.Picture {
	a.window, a.ui.Scale = at.Window, at.Scale
	a.update(ctx, in, at.Now)
	shown := display.Picture{List: &a.ui.List, Title: a.scene.Title(), Cursor: a.mouse.cursor(&a.scene)}
	if a.opts.Draw != nil {
		shown.DrawCustom = func(area *ebiten.Image) { a.opts.Draw(area, &a.scene.Frame, a.stage.camera.World().GeoM(a.ui.Scale)) }
	}
	return shown
}
