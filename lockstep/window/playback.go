package window

import (
	"cmp"
	"context"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/record"
)

const (
	// workSlice is how long ticks run before new orders and the picture get their turn.
	workSlice = 10 * time.Millisecond
	// quietSeek is how long a seek keeps the old picture before it shows how far it has come.
	quietSeek = 300 * time.Millisecond
	// meterEvery is the time over which the actual speed is measured.
	meterEvery = time.Second
)

// playback is the part of a reel that its own goroutine owns.
type playback struct {
	player    *record.Player
	bookmarks bookmarks
	clock     *clock.Clock
	clockAt   time.Time
	ranAt     time.Time
	// aim is the target that the player was last set up for.
	aim       int64
	aimed     bool
	seekingAt time.Time // zero unless seeking
	// fault is why the player can go no further. firstFault outlives a seek.
	fault, firstFault error

	meterAt     time.Time
	meterTick   int64
	actualSpeed float64
}

func (r *reel) run(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		r.mu.Lock()
		o := r.orders
		r.mu.Unlock()
		if o.seeking {
			r.approach(ctx, o.target)
		} else {
			r.play(ctx, o)
		}
		wait := r.paint(ctx, o)
		r.publish(time.Now())
		if untilTick, running := r.clock.UntilNext(); running || o.seeking {
			wait = min(wait, untilTick)
		}
		timer.Reset(wait)
		select {
		case view := <-r.views:
			view()
		case <-r.wake:
		case <-timer.C:
		case <-ctx.Done():
		}
	}
}

// play runs the ticks that are due, and pauses at the end.
func (r *reel) play(ctx context.Context, o orders) {
	now := time.Now()
	if o.speed != r.clock.Speed() || o.paused != r.clock.Paused() || r.clockAt.IsZero() {
		_ = r.clock.SetSpeed(o.speed) // checked when it was ordered
		if r.clock.PauseAt(r.player.State.Tick); !o.paused {
			r.clock.Resume()
		}
		r.clockAt, r.meterAt, r.meterTick, r.actualSpeed = now, now, r.player.State.Tick, o.speed
	}
	r.clock.Advance(now.Sub(r.clockAt))
	for r.clockAt = now; time.Since(now) < workSlice && r.clock.Next(); {
		if !r.next(ctx) {
			r.order(func(o *orders, _ int64) { o.paused = o.paused || !o.seeking })
			return
		}
		r.ranAt = now
	}
}

// approach does a slice of the work of a seek.
func (r *reel) approach(ctx context.Context, target int64) {
	now := time.Now()
	r.clock.Pause()
	if r.seekingAt.IsZero() {
		r.seekingAt = now
	}
	more := true
	if !r.aimed || r.aim != target {
		r.aim, r.aimed, r.ranAt = target, true, time.Time{}
		r.fail(ctx, r.bookmarks.jumpToward(ctx, r.file, r.player, target, r.fault != nil))
	}
	for more && r.player.State.Tick < target && time.Since(now) < workSlice {
		more = r.next(ctx)
	}
	if !more || r.fault != nil || r.player.State.Tick >= target {
		r.aimed, r.seekingAt = false, time.Time{}
		r.publish(now) // first, or the position would jump back for a moment
		r.order(func(o *orders, _ int64) { o.seeking = o.target != target })
	}
}

// next runs a tick, unless the recording has ended or failed.
func (r *reel) next(ctx context.Context) bool {
	if r.fault != nil {
		return false
	}
	start := time.Now()
	more, err := r.player.Next(ctx)
	if r.fail(ctx, err); more && err == nil {
		r.bookmarks.consider(r.player, time.Since(start))
	}
	return more && err == nil
}

func (r *reel) fail(ctx context.Context, err error) {
	if r.fault = err; ctx.Err() == nil {
		r.firstFault = cmp.Or(r.firstFault, err)
	}
}

// paint makes a picture if one is wanted, and returns how soon it may have one to make.
func (r *reel) paint(ctx context.Context, o orders) time.Duration {
	now := time.Now()
	if !r.seekingAt.IsZero() && now.Sub(r.seekingAt) < quietSeek {
		return time.Hour
	}
	viewer := present.Viewer{Paused: o.paused, Speed: o.speed, RanAt: r.ranAt}
	rest, _ := r.painter.Paint(ctx, r.player.World, viewer, now) // the frame carries the error
	return cmp.Or(rest, time.Hour)
}

func (r *reel) publish(now time.Time) {
	state := &r.player.State
	if elapsed := now.Sub(r.meterAt); elapsed >= meterEvery && state.Tick-r.meterTick >= 10 {
		r.actualSpeed = clock.Seconds(state.Tick-r.meterTick, r.game.Hz) / elapsed.Seconds()
		r.meterAt, r.meterTick = now, state.Tick
	}
	status := event.Status{
		Tick: state.Tick, Hash: event.Hash(r.player.World.Hash()), Time: clock.Seconds(state.Tick, r.game.Hz),
		ActualSpeed: r.actualSpeed, Phase: event.Playing,
	}
	if !r.seekingAt.IsZero() {
		status.Phase = event.Syncing
	}
	if r.fault != nil {
		status.Failure = r.fault.Error()
	}
	for i, seat := range state.Seats {
		if seat.Connected {
			status.Peers = append(status.Peers, event.Peer{Name: seat.Name, Player: i + 1})
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}
