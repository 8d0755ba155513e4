package window

import (
	"context"
	"sort"
	"sync"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

// reel is a recording as the window sees it. The methods in this file leave orders
// and read results; the playing is done by run, on a goroutine of its own.
type reel struct {
	file        *record.File
	game        world.Game
	first, last int64

	painter present.Painter
	views   chan func()
	wake    chan struct{}

	mu     sync.Mutex
	orders orders
	status event.Status

	playback
}

// orders are what the user wants. A new order replaces an older one, so scrubbing queues nothing.
type orders struct {
	paused bool
	speed  float64
	// target is where to go, while seeking.
	seeking bool
	target  int64
}

func openReel(ctx context.Context, path string, games []world.Game) (*reel, error) {
	file, err := record.Open(path, world.Limits{})
	if err != nil {
		return nil, err
	}
	r := &reel{file: file, first: file.First(), last: file.Last(), views: make(chan func()), wake: make(chan struct{}, 1), orders: orders{speed: 1}}
	game, err := file.Game(games, false)
	if err == nil {
		r.player, err = file.Start(ctx, game)
	}
	if err == nil {
		r.game = r.player.World.Game()
		r.clock, err = clock.New(r.game.Hz)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	r.publish(time.Now())
	return r, nil
}

func (r *reel) close() {
	if r.player != nil {
		r.player.Close()
	}
	r.file.Close()
}

func (r *reel) Game() world.Game { return r.game }

func (r *reel) Frame(f *lockstep.Frame) {
	if asked := r.painter.Frame((*present.Frame)(f)); asked {
		nudge(r.wake)
	}
}

// Status shows orders as if they were carried out, since nobody can turn them down.
func (r *reel) Status() event.Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := r.status
	status.Paused, status.Speed = r.orders.paused, r.orders.speed
	return status
}

func (r *reel) View(ctx context.Context, read func(*world.View) error) error {
	result := make(chan error, 1)
	select {
	case r.views <- func() { result <- r.player.World.View(ctx, read) }:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	}
}

// order changes the orders, given the tick that they lead to so far.
func (r *reel) order(change func(o *orders, position int64)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.orders, r.positionLocked())
	nudge(r.wake)
}

// position is the tick that is shown, or the one that is being sought.
func (r *reel) position() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.positionLocked()
}

func (r *reel) positionLocked() int64 {
	if r.orders.seeking {
		return r.orders.target
	}
	return r.status.Tick
}

func (r *reel) Pause() error {
	r.order(func(o *orders, _ int64) { o.paused = true })
	return nil
}

// Resume starts again from the end.
func (r *reel) Resume() error {
	r.order(func(o *orders, position int64) {
		if o.paused = false; position >= r.last {
			o.seeking, o.target = true, r.first
		}
	})
	return nil
}

func (r *reel) SetSpeed(speed float64) error {
	err := clock.CheckSpeed(speed)
	if err == nil {
		r.order(func(o *orders, _ int64) { o.speed = speed })
	}
	return err
}

// Step goes back if ticks is negative. Either way it jumps over a gap in the recording.
func (r *reel) Step(ticks int64) error {
	r.order(func(o *orders, position int64) {
		target := r.file.Nearest(position + ticks)
		if ticks < 0 && target >= position {
			recorded := sort.Search(int(position-r.first), func(n int) bool { return r.file.Nearest(r.first+int64(n)) >= position })
			target = r.first + int64(max(recorded-1, 0))
		}
		o.paused, o.seeking, o.target = true, true, target
	})
	return nil
}

// seek pauses at the recorded tick nearest to the given one.
func (r *reel) seek(tick int64) {
	r.order(func(o *orders, _ int64) { o.paused, o.seeking, o.target = true, true, r.file.Nearest(tick) })
}
