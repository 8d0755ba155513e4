package gui

import (
	"context"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

// source is what a window shows: a session or a replay. Only View waits.
type source interface {
	Game() world.Game
	Frame(*lockstep.Frame)
	LookAt(x, y, w, h float64)
	Point(x, y float64)
	Send(world.Input) error
	Status() event.Status
	View(context.Context, func(*world.View) error) error
	bars.Controlled
}

// replaySource gives a replay the public type of frame.
type replaySource struct{ *replay.Replay }

func (r replaySource) Frame(f *lockstep.Frame) { r.Replay.Frame((*present.Frame)(f)) }
