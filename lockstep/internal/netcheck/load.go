package netcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

const (
	defaultLoadSeconds = 60
	// maxJoining bounds the joins under way, far below what a host allows.
	maxJoining = 8
	// lookEvery is how often a load looks at the clock, and sends the inputs that are due.
	lookEvery = 10 * time.Millisecond
	// tellOfHaltAfter is how long the clock may stand before the user hears why.
	tellOfHaltAfter = 2 * time.Second
)

// ErrHostGone is a host that no longer served its load at the end.
var ErrHostGone = errors.New("the host did not last")

// Load says how to load a host.
type Load struct {
	Invite string
	// Options makes those of one peer. The load sets the name, the bot and OnEvent.
	Options func() lockstep.Options
	Peers   int
	// Ticks are counted from when all have joined. The default is a minute of play.
	Ticks int64
	// Inputs is how many each peer sends in a second of play, besides its bot's.
	Inputs float64

	// Stage begins a part of the work, and returns what to tell how far that is.
	Stage  func(name string) func(done, total int64)
	Notice func(text string)
}

// crowd is the peers of a load.
type crowd struct {
	Load
	peers []*lockstep.Session
	seen  observations
	// paused is how long the play was. mostWaiting is the most ticks that had come to the first peer and not yet run.
	paused      time.Duration
	mostWaiting int64
}

// Run joins a host many times over. Each peer is a whole client, with a socket and a world of its own, and verifies every tick.
// If the context or the session ends early, the report is of the play so far. It is nil if there was none.
func (l Load) Run(ctx context.Context) (*LoadReport, error) {
	c := &crowd{Load: l, peers: make([]*lockstep.Session, l.Peers)}
	defer c.leave()
	if err := c.join(ctx); err != nil {
		return nil, err
	}
	c.Ticks = cmp.Or(c.Ticks, defaultLoadSeconds*int64(c.peers[0].Game().Hz))
	before := c.measure(c.awaitStart(ctx))
	after := c.measure(c.play(ctx, before.Status))
	behind := c.awaitAll(ctx, after.Tick)
	return c.verdict(before, after, behind)
}

func (c *crowd) join(ctx context.Context) error {
	joins, ctx := errgroup.WithContext(ctx)
	joins.SetLimit(maxJoining)
	progress := c.Stage("joining")
	for i := 0; i < c.Peers && ctx.Err() == nil; i++ {
		opts := c.Options()
		opts.Name, opts.Bot, opts.OnEvent = fmt.Sprint("load", i+1), true, c.seen.onEvent
		joins.Go(func() (err error) {
			c.peers[i], err = lockstep.Join(ctx, world.Game{}, c.Invite, opts)
			if err != nil {
				return fmt.Errorf("peer %d of %d could not join: %w", i+1, c.Peers, err)
			}
			return nil
		})
		progress(int64(i), int64(c.Peers))
	}
	stopped := ctx.Err()
	return cmp.Or(joins.Wait(), stopped)
}

func (c *crowd) leave() {
	var leaving sync.WaitGroup
	for _, peer := range c.peers {
		if peer != nil {
			leaving.Go(func() { _ = peer.Close() })
		}
	}
	leaving.Wait()
}

// watch shows the first peer's status until goOn is false, or the load is over. It returns the last.
func (c *crowd) watch(ctx context.Context, goOn func(event.Status) bool) event.Status {
	movedAt, tick, told := time.Now(), int64(0), ""
	for {
		status := c.peers[0].Status()
		if !goOn(status) || ctx.Err() != nil || status.Failure != "" || c.seen.endsLoad() {
			return status
		}
		if status.Tick != tick {
			movedAt, tick, told = time.Now(), status.Tick, ""
		}
		if why := whyHalted(status); why != "" && why != told && time.Since(movedAt) > tellOfHaltAfter {
			told = why
			c.Notice(why + "; the load waits, and Ctrl-C ends it")
		}
		time.Sleep(lookEvery)
	}
}

func whyHalted(status event.Status) string {
	switch {
	case isSilent(status):
		return "the host is silent"
	case status.HostBusy:
		return "the host is busy"
	case status.Awaited > 0:
		return fmt.Sprintf("the host holds the first tick until %d have joined", status.Awaited)
	case status.Paused:
		return "the session is paused by " + status.PausedBy
	}
	return ""
}

func isSilent(status event.Status) bool {
	return status.Phase != event.Over && status.HostSilent || status.Phase == event.Reconnecting
}

// awaitStart leaves the lobby out of what is measured.
func (c *crowd) awaitStart(ctx context.Context) event.Status {
	joinedAt := c.peers[0].Status().Tick
	return c.watch(ctx, func(status event.Status) bool { return status.Tick == joinedAt })
}

// play has the peers take turns, so that their inputs are spread over the ticks.
func (c *crowd) play(ctx context.Context, first event.Status) (last event.Status) {
	sent, lookedAt, progress := 0, time.Now(), c.Stage("playing")
	return c.watch(ctx, func(status event.Status) bool {
		for due := int((status.Time - first.Time) * c.Inputs * float64(c.Peers)); sent < due; sent++ {
			_ = c.peers[sent%c.Peers].Send(world.Input{Action: "check load", NoX: true, NoY: true}) // fails only at the end
		}
		if status.Paused {
			c.paused += time.Since(lookedAt)
		}
		lookedAt = time.Now()
		c.mostWaiting = max(c.mostWaiting, status.Buffered)
		progress(status.Tick-first.Tick, c.Ticks)
		return status.Tick-first.Tick < c.Ticks
	})
}

// awaitAll waits until each peer has verified a tick. It counts those that have not, if the load is over first.
func (c *crowd) awaitAll(ctx context.Context, tick int64) (behind int) {
	for _, peer := range c.peers {
		status := peer.Status()
		for status.Tick < tick && status.Phase != event.Over && ctx.Err() == nil && !c.seen.endsLoad() {
			time.Sleep(lookEvery)
			status = peer.Status()
		}
		if status.Tick < tick {
			behind++
		}
	}
	return behind
}
