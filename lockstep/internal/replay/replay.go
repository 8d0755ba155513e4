// Package replay plays a recording for someone who watches: in real time, at any
// speed, and with steps and seeks in both directions. It opens no window.
package replay

import (
	"context"
	"errors"
	"sort"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Replay is an open recording, with the controls of a session. [Replay.Run] does the playing,
// on a goroutine of its own. The other methods leave orders and read results; only View waits for it.
type Replay struct {
	file     *record.File
	painter  present.Painter
	mailbox  *mailbox
	playback *playback
}

// Timeline is where a replay is within its recording.
type Timeline struct {
	First, Last int64
	// Position is the tick that is shown, or the one that is being sought.
	Position int64
	// EndTime is the simulated time at Last, in seconds.
	EndTime float64
}

// Open loads the first tick of a recording. A game in Go must be among games; a .sql game comes with the recording.
func Open(ctx context.Context, path string, games []world.Game, limits world.Limits) (*Replay, error) {
	file, err := record.Open(path, limits)
	if err != nil {
		return nil, err
	}
	r := &Replay{file: file, mailbox: newMailbox()}
	r.playback, err = newPlayback(ctx, file, games, r.mailbox, &r.painter)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.playback.control = r.control
	r.playback.publish(time.Now())
	return r, nil
}

// Run plays until the context ends.
func (r *Replay) Run(ctx context.Context) { r.playback.run(ctx) }

// Close frees the world and the file, once Run has returned.
// It returns the first fault that playing met, such as a tick that did not reproduce.
func (r *Replay) Close() error {
	r.playback.player.Close()
	r.file.Close()
	return r.playback.firstFault
}

// Path is the recording's file.
func (r *Replay) Path() string { return r.file.Path }

// Game is the game of the tick that is shown.
func (r *Replay) Game() world.Game { return r.mailbox.readGame() }

// Frame fills f with what to draw now, reusing its memory.
func (r *Replay) Frame(f *present.Frame) {
	if asked := r.painter.Frame(f); asked {
		r.mailbox.wakePlayback()
	}
}

// LookAt is as a session's.
func (r *Replay) LookAt(x, y, w, h float64) {
	if r.painter.LookAt(world.Area{X: x, Y: y, W: w, H: h}) {
		r.mailbox.wakePlayback()
	}
}

// Point is as a session's.
func (r *Replay) Point(x, y float64) {
	if r.painter.Point(present.Point{X: x, Y: y}) {
		r.mailbox.wakePlayback()
	}
}

// Send gives an action to the game's UI. Any other, and whatever that would send, is passed over.
func (r *Replay) Send(in world.Input) error {
	if err := replica.CheckInput(in); err != nil {
		return err
	}
	select {
	case r.mailbox.gestures <- r.painter.Aim(in):
		return nil
	default:
		return errors.New("too many inputs are waiting")
	}
}

// WatchAs makes the game draw for a player. Call it before Run.
func (r *Replay) WatchAs(player int) { r.playback.watchAs = player }

// Status shows a pause or a speed as soon as it is ordered, since nobody can turn it down.
// Its phase is [event.Syncing] during a seek.
func (r *Replay) Status() event.Status { return r.mailbox.readStatus() }

// Timeline says where the replay is.
func (r *Replay) Timeline() Timeline {
	last := r.file.Last()
	return Timeline{First: r.file.First(), Last: last, Position: r.mailbox.position(), EndTime: clock.Seconds(last, r.Game().Hz)}
}

// View lets a function read the world between two ticks.
func (r *Replay) View(ctx context.Context, read func(*world.View) error) error {
	result := make(chan error, 1)
	select {
	case r.mailbox.views <- func() { result <- r.playback.view(ctx, read) }:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Pause stops at the current tick.
func (r *Replay) Pause() error {
	r.mailbox.order(func(o *orders, _ int64) { o.paused = true })
	return nil
}

// Resume plays on. At the end of the recording it starts over.
func (r *Replay) Resume() error {
	r.mailbox.order(func(o *orders, position int64) {
		o.paused = false
		if position >= r.file.Last() {
			o.seek(r.file.First())
		}
	})
	return nil
}

// SetSpeed sets how many simulated seconds pass in a real one.
func (r *Replay) SetSpeed(speed float64) error {
	if err := clock.CheckSpeed(speed); err != nil {
		return err
	}
	r.mailbox.order(func(o *orders, _ int64) { o.speed = speed })
	return nil
}

// Step pauses that many ticks further on, or back if ticks is negative. Either way it jumps over a gap in the recording.
func (r *Replay) Step(ticks int64) error {
	r.mailbox.order(func(o *orders, position int64) {
		target := r.file.Nearest(position + ticks)
		if ticks < 0 && target >= position {
			target = recordedBefore(r.file, position)
		}
		o.paused = true
		o.seek(target)
	})
	return nil
}

// control takes one that the game has asked for, and that has been checked.
func (r *Replay) control(c world.Control) {
	switch command := replica.Control(c); command.Control {
	case proto.Pause:
		_ = r.Pause()
	case proto.Resume:
		_ = r.Resume()
	case proto.Step:
		_ = r.Step(command.Ticks)
	case proto.Speed:
		_ = r.SetSpeed(command.Speed)
	}
}

// PauseAt goes to the recorded tick that is nearest to the given one.
func (r *Replay) PauseAt(tick int64) {
	r.mailbox.order(func(o *orders, _ int64) {
		o.paused = true
		o.seek(r.file.Nearest(tick))
	})
}

// recordedBefore is the last recorded tick before the given one, or else the first of all.
func recordedBefore(file *record.File, tick int64) int64 {
	first := file.First()
	earlier := sort.Search(int(tick-first), func(n int) bool { return file.Nearest(first+int64(n)) >= tick })
	return first + int64(max(earlier-1, 0))
}
