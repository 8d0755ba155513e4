// Package display opens the window, and runs Ebitengine's loop for whatever it holds.
package display

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
)

// A window's least size, and the first size of its game's area, which shows a game of the default size at one point to a unit.
const (
	MinWidth        = 640
	MinHeight       = 400
	FirstAreaWidth  = 1280
	FirstAreaHeight = 720
)

const (
	// frameAllowance leaves room on a small monitor for the title bar and a dock.
	frameAllowance = 80
	// repaintEvery is how often an unchanged window is drawn anyway: some desktops forget what was covered.
	repaintEvery = 500 * time.Millisecond
)

// Content is what a window holds: one session or replay, or the menu with all that is started from it.
type Content interface {
	Frame(in *input.State, at Moment) Picture
}

// Moment is when and where a frame is made.
type Moment struct {
	Now    time.Time
	Window canvas.Box
	// Scale is the number of pixels in a point.
	Scale float64
}

// Picture is a frame, ready for the screen.
type Picture struct {
	List *canvas.List
	// DrawCustom is nil unless the game paints itself.
	DrawCustom func(area *ebiten.Image)
	Title      string
	Cursor     ebiten.CursorShapeType
	// Done closes the window.
	Done bool
}

// display is the Ebitengine game: it feeds its content with input and puts the picture on the screen.
type display struct {
	ctx     context.Context
	content Content
	opened  bool

	renderer *canvas.Renderer
	input    input.State
	at       Moment
	picture  Picture
	// shown is what the screen holds, and shownOn that screen, which a resize replaces.
	shown   canvas.List
	shownOn *ebiten.Image
	shownAt time.Time
}

// Show runs the window to its end. It asks for no frame until it is certain that there is one.
// The first size has room for bars of that height.
func Show(ctx context.Context, c Content, title string, barsHeight float64) error {
	// Without a monitor Ebitengine would take over Linux's console, where it reads no keys.
	monitor := ebiten.Monitor()
	if monitor == nil {
		return whyNoMonitor()
	}
	size := image.Pt(FirstAreaWidth, FirstAreaHeight+int(barsHeight))
	if width, height := monitor.Size(); width > 0 && height > 0 {
		size = image.Pt(min(size.X, width), min(size.Y, height-frameAllowance))
	}
	ebiten.SetWindowSize(max(size.X, MinWidth), max(size.Y, MinHeight))
	ebiten.SetWindowSizeLimits(MinWidth, MinHeight, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowTitle(title)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)

	renderer, err := canvas.NewRenderer()
	if err != nil {
		return err
	}
	d := &display{ctx: ctx, content: c, renderer: renderer, at: Moment{Scale: 1}}
	err = ebiten.RunGameWithOptions(d, &ebiten.RunGameOptions{X11ClassName: "Tickbase", X11InstanceName: "tickbase"})
	switch {
	case err == nil:
		return nil
	case !d.opened:
		return fmt.Errorf("%w that can show a window (%w)", ErrNoDisplay, err)
	}
	return fmt.Errorf("the window failed: %w", err)
}

// SwitchFullScreen enters or leaves the full screen.
func SwitchFullScreen() { ebiten.SetFullscreen(!ebiten.IsFullscreen()) }

func (d *display) Update() error {
	if d.ctx.Err() != nil {
		return ebiten.Termination
	}
	d.opened = true
	d.at.Now = time.Now()
	d.input.Read(d.at.Scale, d.at.Now)
	oldTitle := d.picture.Title
	d.picture = d.content.Frame(&d.input, d.at)
	if d.picture.Done {
		return ebiten.Termination
	}
	if d.picture.Title != oldTitle {
		ebiten.SetWindowTitle(d.picture.Title)
	}
	ebiten.SetCursorShape(d.picture.Cursor)
	return nil
}

// Draw leaves an unchanged screen alone, so a paused or waiting window costs next to nothing.
func (d *display) Draw(screen *ebiten.Image) {
	p := d.picture
	fresh := screen == d.shownOn && d.at.Now.Sub(d.shownAt) < repaintEvery
	if p.List == nil || fresh && p.DrawCustom == nil && p.List.Equal(&d.shown) {
		return
	}
	d.renderer.Render(screen, p.List, p.DrawCustom)
	d.shown.CopyFrom(p.List)
	d.shownOn = screen
	d.shownAt = d.at.Now
}

// DrawFinalScreen copies without blending or filtering, which are slow without a GPU.
func (d *display) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	screen.DrawImage(offscreen, &ebiten.DrawImageOptions{GeoM: geoM, Blend: ebiten.BlendCopy})
}

// LayoutF asks for one pixel of the screen for each of the monitor's.
func (d *display) LayoutF(width, height float64) (screenWidth, screenHeight float64) {
	if monitor := ebiten.Monitor(); monitor != nil {
		d.at.Scale = monitor.DeviceScaleFactor()
	}
	d.at.Window = canvas.Box{W: width, H: height}
	scale := d.at.Scale
	return max(math.Round(width*scale), 1), max(math.Round(height*scale), 1)
}

// Layout is required of a game, though Ebitengine calls LayoutF in its place.
func (d *display) Layout(width, height int) (screenWidth, screenHeight int) {
	w, h := d.LayoutF(float64(width), float64(height))
	return int(w), int(h)
}

// ErrNoDisplay means that no window can be opened here.
var ErrNoDisplay = errors.New("there is no display")
