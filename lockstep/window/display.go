package window

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
)

const (
	minWindowWidth, minWindowHeight = 640, 400
	// The first size shows a game of the default size at one point to a unit.
	firstAreaWidth, firstAreaHeight = 1280, 720
	// frameAllowance leaves room on a small monitor for the title bar and a dock.
	frameAllowance = 80
	// repaintEvery is how often an unchanged window is drawn anyway: some desktops forget what was covered.
	repaintEvery = 500 * time.Millisecond
)

// display is the Ebitengine game: it feeds the app with input and puts its canvas on the screen.
type display struct {
	ctx    context.Context
	app    *app
	onOpen func()
	opened bool
	// fitted is set once the window's first size has been suited to the game.
	fitted bool

	renderer *canvas.Renderer
	input    input
	title    string
	// shown is what the screen holds, and shownOn that screen, which a resize replaces.
	shown   canvas.List
	shownOn *ebiten.Image
	shownAt time.Time
}

// show runs the window to its end. It calls onOpen once it is certain that there is one.
func show(ctx context.Context, a *app, onOpen func()) error {
	// Without a monitor Ebitengine would take over Linux's console, where it reads no keys.
	monitor := ebiten.Monitor()
	if monitor == nil {
		return whyNoMonitor()
	}
	size := image.Pt(firstAreaWidth, firstAreaHeight+topBarHeight+int(bottomHeight(&a.scene)))
	if width, height := monitor.Size(); width > 0 && height > 0 {
		size = image.Pt(min(size.X, width), min(size.Y, height-frameAllowance))
	}
	ebiten.SetWindowSize(max(size.X, minWindowWidth), max(size.Y, minWindowHeight))
	ebiten.SetWindowSizeLimits(minWindowWidth, minWindowHeight, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowTitle(a.scene.title())
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)

	renderer, err := canvas.NewRenderer()
	if err != nil {
		return err
	}
	d := &display{ctx: ctx, app: a, onOpen: onOpen, renderer: renderer}
	err = ebiten.RunGameWithOptions(d, &ebiten.RunGameOptions{X11ClassName: "Tickbase", X11InstanceName: "tickbase"})
	switch {
	case err == nil:
		return nil
	case !d.opened:
		return fmt.Errorf("%w that can show a window (%w)", ErrNoDisplay, err)
	}
	return fmt.Errorf("the window failed: %w", err)
}

func (d *display) Update() error {
	if d.ctx.Err() != nil {
		return ebiten.Termination
	}
	if !d.opened {
		d.opened = true
		d.onOpen()
	}
	a := d.app
	now := time.Now()
	d.input.read(a.ui.Scale, now)
	a.update(d.ctx, &d.input, now)
	if a.scene.hasWorld() && !d.fitted {
		d.fitted = true
		d.dropBars()
	}
	if title := a.scene.title(); title != d.title {
		d.title = title
		ebiten.SetWindowTitle(title)
	}
	ebiten.SetCursorShape(a.mouse.cursor(&a.scene))
	return nil
}

// dropBars gives back the room of the bars that a game hides, unless the user has chosen a size.
func (d *display) dropBars() {
	width, height := ebiten.WindowSize()
	top, bottom := d.app.barHeights()
	if top == 0 && width == firstAreaWidth && height == firstAreaHeight+topBarHeight+int(bottomHeight(&d.app.scene)) {
		ebiten.SetWindowSize(width, firstAreaHeight+int(bottom))
	}
}

// Draw leaves an unchanged screen alone, so a paused or waiting window costs next to nothing.
func (d *display) Draw(screen *ebiten.Image) {
	a := d.app
	fresh := screen == d.shownOn && a.scene.now.Sub(d.shownAt) < repaintEvery
	if fresh && a.opts.Draw == nil && a.ui.Equal(&d.shown) {
		return
	}
	d.renderer.Render(screen, &a.ui.List, func(area *ebiten.Image) {
		a.opts.Draw(area, &a.scene.frame, a.stage.camera.world().geoM(a.ui.Scale))
	})
	d.shown.CopyFrom(&a.ui.List)
	d.shownOn = screen
	d.shownAt = a.scene.now
}

// DrawFinalScreen copies without blending or filtering, which are slow without a GPU.
func (d *display) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	screen.DrawImage(offscreen, &ebiten.DrawImageOptions{GeoM: geoM, Blend: ebiten.BlendCopy})
}

// LayoutF asks for one pixel of the screen for each of the monitor's.
func (d *display) LayoutF(width, height float64) (screenWidth, screenHeight float64) {
	if monitor := ebiten.Monitor(); monitor != nil {
		d.app.ui.Scale = monitor.DeviceScaleFactor()
	}
	d.app.window = canvas.Box{W: width, H: height}
	scale := d.app.ui.Scale
	return max(math.Round(width*scale), 1), max(math.Round(height*scale), 1)
}

// Layout is required of a game, though Ebitengine calls LayoutF in its place.
func (d *display) Layout(width, height int) (screenWidth, screenHeight int) {
	w, h := d.LayoutF(float64(width), float64(height))
	return int(w), int(h)
}
