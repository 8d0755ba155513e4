// Package window shows a session or a recording with Ebitengine.
package window

import (
	"context"
	"errors"

	"github.com/hajimehoshi/ebiten/v2"
	_ "github.com/hajimehoshi/ebiten/v2/text/v2"
	_ "golang.org/x/image/font/gofont/goregular"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// ErrNoDisplay means that no window can be opened here.
var ErrNoDisplay = errors.New("there is no display")

// Options configure a window.
type Options struct {
	// Draw, if set, paints the game instead of the window's own shapes. The camera maps the world to the screen.
	Draw func(screen *ebiten.Image, frame *lockstep.Frame, camera ebiten.GeoM)
}

// Start hosts or joins a session, which must pass all its events to onEvent.
type Start func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error)

// Play opens a window on the session that start returns.
func Play(context.Context, Start, Options) error { return ErrNoDisplay }

// Replay opens a window on a recording.
func Replay(context.Context, string, []world.Game, Options) error { return ErrNoDisplay }
