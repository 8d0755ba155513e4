// Package gui is the window behind packages window and cli. It puts the parts in its folders together,
// as a window on one session, on one recording, or on the menu and all that is started from there.
package gui

import (
	"cmp"
	"context"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

// Options are window.Options, which explains them and converts to this type.
type Options struct {
	Draw         func(screen *ebiten.Image, frame *lockstep.Frame, camera ebiten.GeoM)
	Under, Over  func(world.Shape) bool
	Mute         bool
	ReplayLimits world.Limits
	ReplayAs     int
}

// Start hosts or joins a session, which must pass all its events to onEvent.
type Start func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error)

// Play is window.Play.
func Play(ctx context.Context, start Start, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a := newApp(opts, nil)
	a.gameMenu.Saves, _ = menu.SavesFolder() // without one, a save says so
	windowErr := showSingle(ctx, a, func() { a.startSession(ctx, start) })
	cancel()
	a.workers.Wait()
	return cmp.Or(windowErr, a.live.latest().Err)
}

// Replay is window.Replay.
func Replay(ctx context.Context, path string, games []world.Game, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, err := replay.Open(ctx, path, games, opts.ReplayLimits)
	if err != nil {
		return err
	}
	r.WatchAs(opts.ReplayAs)
	a := newApp(opts, r)
	windowErr := showSingle(ctx, a, func() { a.startReplay(ctx) })
	cancel()
	a.workers.Wait()
	return cmp.Or(windowErr, r.Close())
}
