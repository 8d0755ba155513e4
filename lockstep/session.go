package lockstep

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/statedir"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Session is one peer's part in a game. It runs by itself, on goroutines of its
// own, and all its methods are safe for concurrent use.
//
// Inputs and controls return once they are queued, and wait only if thousands
// are. They take effect in the order of the calls, on the same tick on every
// peer. If the host turns one down, that is an event.
type Session struct {
	opts    Options
	id      transport.Identity
	hosting atomic.Bool

	// The loop's goroutine owns these.
	node       *replication.Node
	recordings recordings
	folder     *statedir.Folder // nil without one
	// autosaveAsHost is a client's Options.Autosave, until it becomes the host.
	autosaveAsHost string
	dialers        dialers
	ways           ways
	handedOver     chan<- error // nil unless a call of Handover waits
	unpublished    []queuedEvent
	statusAt       time.Time // when the whole status is next worked out
	ranAt          time.Time // when the last tick ran
	tickTook       time.Duration
	tally          tally
	botQuietUntil  int64
	pictureFaults  []string                          // those that have been reported
	appendPending  func([]world.Input) []world.Input // the node's; making it anew on each tick would allocate

	// Other goroutines reach the loop, and hear from it, through these.
	endpoint       *transport.Endpoint
	calls, network chan func(now time.Time)
	nudge          chan struct{}
	events         *dispatcher
	painter        present.Painter
	pointer        pointer
	lookout        lookout

	running     context.Context // ends when the loop does
	stopRunning context.CancelFunc
	workers     sync.WaitGroup
	ready, done chan struct{}
	err         error // set before done closes
	closing     atomic.Bool
	end         *ending // set before running ends, unless Close ended the session

	mu             sync.Mutex
	status         event.Status
	game           world.Game
	invite         string
	publishedTally tally
}

// Game is the game being played, with defaults filled in. A reload changes it.
func (s *Session) Game() world.Game {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.game
}

// Send gives an input to the next tick that the host runs, exactly once.
// An [event.Applied] or an [event.Rejected] follows. An action of the game's
// [world.UI] is not sent: that runs at once, and needs no seat.
func (s *Session) Send(in world.Input) error {
	if err := replica.CheckInput(in); err != nil {
		return err
	}
	var refusal error
	if !s.seated() && !s.Game().IsUI(in.Action) {
		refusal = errors.New("a peer without a seat cannot send inputs")
	}
	if refusal != nil && in.Kind != world.Release { // a key that a reload has taken from the UI must still come up
		return refusal
	}
	gesture := s.painter.Aim(in)
	return cmp.Or(refusal, s.post(context.Background(), func(now time.Time) { s.give(gesture, now) }))
}

// Pause stops every peer on the same tick.
func (s *Session) Pause() error { return s.control(proto.Command{Control: proto.Pause}, nil) }

// Resume lifts a pause, whoever set it. While the status says NoMajority, it is a person's word to go on without that.
func (s *Session) Resume() error {
	return s.control(proto.Command{Control: proto.Resume, Overrides: true}, nil)
}

// Step runs that many more ticks, at the current speed, and then pauses.
func (s *Session) Step(ticks int64) error {
	return s.control(proto.Command{Control: proto.Step, Ticks: ticks}, clock.CheckStep(ticks))
}

// SetSpeed asks for a speed from 0.1 to 64. Above 1, the session runs no faster than its slowest player.
func (s *Session) SetSpeed(speed float64) error {
	return s.control(proto.Command{Control: proto.Speed, Speed: speed}, clock.CheckSpeed(speed))
}

func (s *Session) control(c proto.Command, invalid error) error {
	if invalid != nil {
		return invalid
	}
	if !s.seated() && !s.hosting.Load() {
		return errors.New("a spectator cannot set the clock")
	}
	return s.post(context.Background(), func(now time.Time) { s.node.Submit(c, now) })
}

// View waits for a moment between two ticks and lets a function read the world, and this peer's database local.
// No tick runs meanwhile, so keep it short, and do not use the session within it.
func (s *Session) View(ctx context.Context, read func(*world.View) error) error {
	return s.call(ctx, func(now time.Time) error { return s.painter.View(ctx, s.node.Replica().World, s.viewer(), now, read) })
}

// Corrupt changes this peer's world alone, to see a desync caught on the next tick.
func (s *Session) Corrupt(ctx context.Context, sql string) error {
	return s.call(ctx, func(time.Time) error { return s.node.Replica().World.Exec(ctx, sql) })
}

// Done is closed when the session is over and its last event has been delivered.
func (s *Session) Done() <-chan struct{} { return s.done }

// Wait blocks until the session is over. It returns nil if it was ended on purpose, by this peer or by the host.
func (s *Session) Wait(ctx context.Context) error {
	select {
	case <-s.done:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close leaves the session or, on the host, ends it for everyone. With Options.Succession a host hands over
// instead, if another player is there. Close gives the others a moment to hear of it, and then returns what [Session.Wait] does.
func (s *Session) Close() error {
	s.closing.Store(true)
	defer s.lookout.hurry()()
	_ = s.post(context.Background(), s.node.Quit) // fails only if it has ended already
	return s.Wait(context.Background())
}
