package replay

import (
	"cmp"
	"context"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

const (
	// workSlice is how long ticks run before new orders and the picture get their turn.
	workSlice = 10 * time.Millisecond
	// quietSeek is how long a seek keeps the old picture before it shows how far it has come.
	quietSeek = 300 * time.Millisecond
	// untilWoken is the wait when nothing is due.
	untilWoken = time.Hour
)

// playback carries out the orders in a mailbox. It belongs to the goroutine that calls run.
type playback struct {
	file    *record.File
	mailbox *mailbox
	painter *present.Painter
	// watchAs is the player to draw for, and control takes what the game asks of the clock.
	watchAs int
	control func(world.Control)

	player    *record.Player
	bookmarks bookmarks
	clock     *clock.Clock
	// advancedAt is when the clock was last told the time, and ranAt when the last tick was played.
	advancedAt, ranAt time.Time
	meter             speedMeter
	// seek is nil unless one is under way.
	seek *seek
	// fault is why the player can go no further. A seek clears it, but not firstFault.
	fault, firstFault error
}

// seek is the way to a target. It goes on when the user moves the target.
type seek struct {
	target  int64
	started time.Time
}

func newPlayback(ctx context.Context, file *record.File, games []world.Game, m *mailbox, painter *present.Painter) (*playback, error) {
	game, err := file.Game(games, false)
	if err != nil {
		return nil, err
	}
	player, err := file.Start(ctx, game)
	if err != nil {
		return nil, err
	}
	ticks, err := clock.New(player.World.Game().Hz)
	if err != nil {
		player.Close()
		return nil, err
	}
	return &playback{file: file, mailbox: m, painter: painter, player: player, clock: ticks}, nil
}

func (p *playback) run(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		o := p.mailbox.readOrders()
		if o.seeking {
			p.approach(ctx, o.target)
		} else {
			p.play(ctx, o)
		}
		wait := p.paint(ctx, o)
		p.publish(time.Now())
		if untilTick, running := p.clock.UntilNext(); running || o.seeking {
			wait = min(wait, untilTick)
		}
		timer.Reset(wait)
		select {
		case view := <-p.mailbox.views:
			p.takeGestures(ctx)
			view()
		case g := <-p.mailbox.gestures:
			p.give(ctx, g)
			p.takeGestures(ctx)
		case <-p.mailbox.wake:
		case <-timer.C:
		case <-ctx.Done():
		}
	}
}

// play runs the ticks that are due, and pauses at the end.
func (p *playback) play(ctx context.Context, o orders) {
	now := time.Now()
	if o.speed != p.clock.Speed() || o.paused != p.clock.Paused() || p.advancedAt.IsZero() {
		p.restartClock(o, now)
	}
	p.clock.Advance(now.Sub(p.advancedAt))
	p.advancedAt = now
	for time.Since(now) < workSlice && p.clock.Next() {
		if !p.next(ctx) {
			p.mailbox.order(func(o *orders, _ int64) {
				if !o.seeking { // else the user has just left the end
					o.paused = true
				}
			})
			return
		}
		p.ranAt = now
		p.painter.Listen(ctx, p.player.World, p.viewer(o), now)
	}
}

func (p *playback) restartClock(o orders, now time.Time) {
	tick := p.player.State.Tick
	_ = p.clock.SetSpeed(o.speed) // checked when it was ordered
	p.clock.PauseAt(tick)
	if !o.paused {
		p.clock.Resume()
	}
	p.advancedAt = now
	p.meter = speedMeter{since: now, sinceTick: tick, speed: o.speed}
}

// approach does a slice of the work of a seek.
func (p *playback) approach(ctx context.Context, target int64) {
	now := time.Now()
	p.clock.Pause()
	p.painter.Hush()
	switch {
	case p.seek == nil:
		p.seek = &seek{target: target, started: now}
		p.jumpToward(ctx, target)
	case p.seek.target != target:
		p.seek.target = target
		p.jumpToward(ctx, target)
	}
	more := true
	for more && p.player.State.Tick < target && time.Since(now) < workSlice {
		more = p.next(ctx)
	}
	if !more || p.fault != nil || p.player.State.Tick >= target {
		p.seek = nil
		p.publish(now) // before the order is cleared, or the position would jump back for a moment
		p.mailbox.order(func(o *orders, _ int64) { o.seeking = o.target != target })
	}
}

func (p *playback) jumpToward(ctx context.Context, target int64) {
	p.ranAt = time.Time{} // so that shapes do not glide across the jump
	p.setFault(ctx, p.bookmarks.jumpToward(ctx, p.file, p.player, target, p.fault != nil))
}

// next runs a tick, unless the recording has ended or failed.
func (p *playback) next(ctx context.Context) (ran bool) {
	if p.fault != nil {
		return false
	}
	start := time.Now()
	more, err := p.player.Next(ctx)
	p.setFault(ctx, err)
	if !more || err != nil {
		return false
	}
	p.bookmarks.consider(p.player, time.Since(start))
	return true
}

// setFault clears the fault if err is nil. Being stopped by the context is not remembered as one.
func (p *playback) setFault(ctx context.Context, err error) {
	p.fault = err
	if ctx.Err() == nil {
		p.firstFault = cmp.Or(p.firstFault, err)
	}
}

// paint makes a picture if one is wanted, and returns how soon it may have one to make.
func (p *playback) paint(ctx context.Context, o orders) time.Duration {
	now := time.Now()
	if p.seek != nil && now.Sub(p.seek.started) < quietSeek {
		return untilWoken
	}
	painted := p.painter.Paint(ctx, p.player.World, p.viewer(o), now) // the frame carries the error
	p.carryOut(painted.Effects)
	return cmp.Or(painted.Rest, untilWoken)
}

func (p *playback) viewer(o orders) present.Viewer {
	return present.Viewer{Paused: o.paused, Speed: o.speed, RanAt: p.ranAt, Player: p.watchAs, Replaying: true}
}

func (p *playback) view(ctx context.Context, read func(*world.View) error) error {
	return p.painter.View(ctx, p.player.World, p.viewer(p.mailbox.readOrders()), time.Now(), read)
}

func (p *playback) takeGestures(ctx context.Context) {
	for range len(p.mailbox.gestures) {
		p.give(ctx, <-p.mailbox.gestures)
	}
}

func (p *playback) give(ctx context.Context, g present.Gesture) {
	effects, _ := p.painter.Give(ctx, p.player.World, p.viewer(p.mailbox.readOrders()), g, time.Now()) // the frame carries the error
	p.carryOut(effects)
}

func (p *playback) carryOut(effects world.Effects) {
	for _, c := range effects.Controls {
		p.control(c)
	}
}

// publish puts the status in the mailbox.
func (p *playback) publish(now time.Time) {
	state := &p.player.State
	hz := p.player.World.Game().Hz
	p.meter.measure(state.Tick, hz, now)
	status := event.Status{
		Tick: state.Tick, Hash: event.Hash(p.player.World.Hash()), Time: clock.Seconds(state.Tick, hz),
		ActualSpeed: p.meter.speed, Phase: event.Playing,
	}
	if p.seek != nil {
		status.Phase = event.Syncing
	}
	if p.fault != nil {
		status.Failure = p.fault.Error()
	}
	for i, seat := range state.Seats {
		if seat.Connected {
			status.Peers = append(status.Peers, event.Peer{Name: seat.Name, Player: i + 1})
		}
	}
	p.mailbox.setStatus(status, p.player.World.Game())
}
