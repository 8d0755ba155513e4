package lockstep

import (
	"context"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
)

// Frame is what to draw now.
type Frame struct {
	// Tick is the one that the shapes show. With [world.Game.Predict] it may be ahead of the status's, and go back, as at a pause.
	Tick int64
	// Time is the simulated time in seconds, and Alpha the way to the next tick, in [0, 1).
	Time, Alpha float64
	Paused      bool
	Speed       float64
	// Shapes are the game's drawing, already interpolated by Alpha.
	Shapes []world.Shape
	// View is the part of the world to show: what [Session.LookAt] last said, unless the game has moved the camera since.
	View world.Area
	// Sounds are to be started now: each comes in one frame only. Loops are all that should be playing, unless Paused.
	Sounds, Loops []world.Sound
	// Err is why the game's drawing, or another part that runs on this peer alone, failed, if one did.
	Err error
}

// Frame fills f, reusing its memory, and never waits for a tick. Call it once
// for each refresh: a game is drawn only while someone asks, so the first call has no shapes.
func (s *Session) Frame(f *Frame) {
	if asked := s.painter.Frame((*present.Frame)(f)); asked {
		s.wake()
	}
}

// LookAt says which part of the world this peer shows, from its top left. Drawing gets it as :view_x, :view_y,
// :view_w and :view_h; until then it gets [world.Game.FirstView]. Call it as often as you like.
func (s *Session) LookAt(x, y, w, h float64) {
	if s.painter.LookAt(world.Area{X: x, Y: y, W: w, H: h}) {
		s.wake()
	}
}

// maxPictureFaults bounds the different failures of pictures that are reported, until a reload.
const maxPictureFaults = 16

// paint says when it may have more to do, if that is before wake. It reports
// each failure of a picture only once, since it would come with every frame.
func (s *Session) paint(now, wake time.Time) time.Time {
	r := s.node.Replica()
	if r == nil || !s.painter.IsWanted() {
		return wake
	}
	viewer := s.viewer()
	if r.World.Game().Predict && !s.opts.NoPredict {
		viewer.Outlook, viewer.Forecast, viewer.TickTook = s.node.Outlook(now), s.node.Forecast, s.tickTook
	}
	painted := s.painter.Paint(context.Background(), r.World, viewer, now)
	s.node.Drew(painted.Took)
	if painted.Err != nil && len(s.pictureFaults) < maxPictureFaults && !slices.Contains(s.pictureFaults, painted.Err.Error()) {
		s.pictureFaults = append(s.pictureFaults, painted.Err.Error())
		s.emit(event.Error{Message: painted.Err.Error()})
	}
	s.carryOut(painted.Effects, now)
	if len(painted.Effects.Inputs)+len(painted.Effects.Controls) > 0 {
		return now
	}
	if rested := now.Add(painted.Rest); painted.Rest > 0 && rested.Before(wake) {
		return rested
	}
	return wake
}

// viewer is what drawing, bots and queries know of this peer. The node must have its replica.
func (s *Session) viewer() present.Viewer {
	state := &s.node.Replica().State
	return present.Viewer{
		Paused: state.Paused(), Speed: state.Clock.Speed, RanAt: s.ranAt,
		Player: s.node.Player(), Pending: s.node.Pending(), AppendPending: s.appendPending,
	}
}
