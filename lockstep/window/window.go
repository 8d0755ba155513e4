package window

import (
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/world"
)

// ErrNoDisplay means that no window can be opened here.
var ErrNoDisplay = display.ErrNoDisplay

// Options configure a window.
type Options struct {
	// Draw, if set, paints the game instead of the window's own shapes. It is called
	// once a refresh, with a screen that is clipped to the game's area, and must not
	// keep the frame. The camera maps the world to the screen.
	Draw func(screen *ebiten.Image, frame *lockstep.Frame, camera ebiten.GeoM)
	// Under and Over, if set, choose shapes that the window paints all the same,
	// before and after it calls Draw: a map, say, and the text and buttons of a HUD.
	Under, Over func(world.Shape) bool
	// Mute starts the window with its sound off.
	Mute bool
	// ReplayLimits bound the game in [Replay], which allows four times as much, as a
	// client does. A session's limits are in its own options.
	ReplayLimits world.Limits
	// ReplayAs is the player for whom [Replay] draws. The default is a spectator.
	ReplayAs int
}

// Start hosts or joins a session, which must pass all its events to onEvent.
type Start func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error)

// Play opens a window, calls start on another goroutine, and plays the session
// that it returns. Call it from the main goroutine.
//
// The window stays until the user closes it or the context ends; if start fails
// or the session ends first, it says why. Play then closes the session and returns
// what [lockstep.Session.Close] does, or start's error unless that was only
// cancelled. Without a window it returns [ErrNoDisplay] and has not called start.
func Play(ctx context.Context, start Start, opts Options) error {
	return gui.Play(ctx, gui.Start(start), gui.Options(opts))
}

// Replay opens a window on a recording, until the user closes it or the context
// ends. Call it from the main goroutine. A game in Go must be among games; a .sql
// game comes with the recording.
//
// A file that cannot be played is an error before any window opens. A fault
// further in, such as a tick that does not reproduce, is shown and then returned.
func Replay(ctx context.Context, path string, games []world.Game, opts Options) error {
	return gui.Replay(ctx, path, games, gui.Options(opts))
}
