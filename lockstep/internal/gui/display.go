package gui

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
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

// content is what a window holds: one session or replay, or the menu with all that is started from it.
type content interface {
	frame(in *input, at moment) picture
}

// moment is when and where a frame is made.
type moment struct {
	now    time.Time
	window canvas.Box
	// scale is the number of pixels in a point.
	scale float64
}

// picture is a frame, ready for the screen.
type picture struct {
	list *canvas.List
	// drawCustom is nil unless the game paints itself.
	drawCustom func(area *ebiten.Image)
	title      string
	cursor     ebiten.CursorShapeType
	// done closes the window.
	done bool
}

// display is the Ebitengine game: it feeds its content with input and puts the picture on the screen.
type display struct {
	ctx     context.Context
	content content
	opened  bool

	renderer *canvas.Renderer
	input    input
	at       moment
	picture  picture
	// shown is what the screen holds, and shownOn that screen, which a resize replaces.
	shown   canvas.List
	shownOn *ebiten.Image
	shownAt time.Time
}

// show runs the window to its end. It asks for no frame until it is certain that there is one.
// The first size has room for a lower bar of that height.
func show(ctx context.Context, c content, title string, bottom float64) error {
	// Without a monitor Ebitengine would take over Linux's console, where it reads no keys.
	monitor := ebiten.Monitor()
	if monitor == nil {
		return whyNoMonitor()
	}
	size := image.Pt(firstAreaWidth, firstAreaHeight+topBarHeight+int(bottom))
	if width, height := monitor.Size(); width > 0 && height > 0 {
		size = image.Pt(min(size.X, width), min(size.Y, height-frameAllowance))
	}
	ebiten.SetWindowSize(max(size.X, minWindowWidth), max(size.Y, minWindowHeight))
	ebiten.SetWindowSizeLimits(minWindowWidth, minWindowHeight, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowTitle(title)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)

	renderer, err := canvas.NewRenderer()
	if err != nil {
		return err
	}
	d := &display{ctx: ctx, content: c, renderer: renderer, at: moment{scale: 1}}
	err = ebiten.RunGameWithOptions(d, &ebiten.RunGameOptions{X11ClassName: "Tickbase", X11InstanceName: "tickbase"})
	switch {
	case err == nil:
		return nil
	case !d.opened:
		return fmt.Errorf("%w that can show a window (%w)", ErrNoDisplay, err)
	}
	return fmt.Errorf("the window failed: %w", err)
}

func switchFullScreen() { ebiten.SetFullscreen(!ebiten.IsFullscreen()) }

func (d *display) Update() error {
	if d.ctx.Err() != nil {
		return ebiten.Termination
	}
	d.opened = true
	d.at.now = time.Now()
	d.input.read(d.at.scale, d.at.now)
	oldTitle := d.picture.title
	d.picture = d.content.frame(&d.input, d.at)
	if d.picture.done {
		return ebiten.Termination
	}
	if d.picture.title != oldTitle {
		ebiten.SetWindowTitle(d.picture.title)
	}
	ebiten.SetCursorShape(d.picture.cursor)
	return nil
}

// Draw leaves an unchanged screen alone, so a paused or waiting window costs next to nothing.
func (d *display) Draw(screen *ebiten.Image) {
	p := d.picture
	fresh := screen == d.shownOn && d.at.now.Sub(d.shownAt) < repaintEvery
	if p.list == nil || fresh && p.drawCustom == nil && p.list.Equal(&d.shown) {
		return
	}
	d.renderer.Render(screen, p.list, p.drawCustom)
	d.shown.CopyFrom(p.list)
	d.shownOn = screen
	d.shownAt = d.at.now
}

// DrawFinalScreen copies without blending or filtering, which are slow without a GPU.
func (d *display) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	screen.DrawImage(offscreen, &ebiten.DrawImageOptions{GeoM: geoM, Blend: ebiten.BlendCopy})
}

// LayoutF asks for one pixel of the screen for each of the monitor's.
func (d *display) LayoutF(width, height float64) (screenWidth, screenHeight float64) {
	if monitor := ebiten.Monitor(); monitor != nil {
		d.at.scale = monitor.DeviceScaleFactor()
	}
	d.at.window = canvas.Box{W: width, H: height}
	scale := d.at.scale
	return max(math.Round(width*scale), 1), max(math.Round(height*scale), 1)
}

// Layout is required of a game, though Ebitengine calls LayoutF in its place.
func (d *display) Layout(width, height int) (screenWidth, screenHeight int) {
	w, h := d.LayoutF(float64(width), float64(height))
	return int(w), int(h)
}
