package gui

import (
	"context"

	"github.com/hajimehoshi/ebiten/v2"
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
	return show(ctx, &single{ctx: ctx, app: a, onOpen: onOpen}, a.scene.title(), bottomHeight(&a.scene))
}

func (s *single) frame(in *input, at moment) picture {
	if !s.opened {
		s.opened = true
		s.app.window = at.window
		s.onOpen()
	}
	shown := appFrame(s.ctx, s.app, in, at)
	if s.app.scene.hasWorld() && !s.fitted {
		s.fitted = true
		s.dropBars()
	}
	if g := &s.app.gameMenu; !g.saving.Load() {
		g.stayIfNotSaved()
		shown.done = g.taken != noExit
	}
	return shown
}

// dropBars gives back the room of the bars that a game hides, unless the user has chosen a size.
func (s *single) dropBars() {
	width, height := ebiten.WindowSize()
	top, bottom := s.app.barHeights()
	if top == 0 && width == firstAreaWidth && height == firstAreaHeight+topBarHeight+int(bottomHeight(&s.app.scene)) {
		ebiten.SetWindowSize(width, firstAreaHeight+int(bottom))
	}
}

// appFrame makes one frame of an app.
func appFrame(ctx context.Context, a *app, in *input, at moment) picture {
	a.window, a.ui.Scale = at.window, at.scale
	a.update(ctx, in, at.now)
	shown := picture{list: &a.ui.List, title: a.scene.title(), cursor: a.mouse.cursor(&a.scene)}
	if a.opts.Draw != nil {
		shown.drawCustom = func(area *ebiten.Image) { a.opts.Draw(area, &a.scene.frame, a.stage.camera.world().geoM(a.ui.Scale)) }
	}
	return shown
}
