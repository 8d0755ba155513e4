package lockstep

// The driver: one goroutine feeds the machine with calls, messages and time.

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

const (
	maxQueuedCalls    = 4096
	maxQueuedMessages = 256
	// maxBetweenPolls bounds the work taken in before the next tick gets its turn.
	maxBetweenPolls = 1024
	statusEvery     = 40 * time.Millisecond
)

func newSession(opts Options) (*Session, transport.Identity, error) {
	s := &Session{
		opts: opts, calls: make(chan func(time.Time), maxQueuedCalls), network: make(chan func(time.Time), maxQueuedMessages),
		nudge: make(chan struct{}, 1), ready: make(chan struct{}), done: make(chan struct{}), events: newDispatcher(opts.OnEvent),
	}
	s.running, s.stopRunning = context.WithCancel(context.Background())
	var id transport.Identity
	err := opts.check()
	if err == nil {
		id, err = transport.LoadIdentity(opts.KeyFile)
	}
	if err == nil && opts.Record != "" {
		s.recorder, err = record.NewRecorder(opts.Record, func(err error) { s.events.push(queuedEvent{event: event.Error{Message: err.Error()}}) })
	}
	if err != nil {
		s.release()
		return nil, id, err
	}
	return s, id, nil
}

func (s *Session) config() replication.Config {
	return replication.Config{Sink: sink{s}, Name: s.opts.Name, Spectate: s.opts.Spectate, Bot: s.opts.Bot, Run: rand.Uint64() | 1, Limits: s.opts.Limits}
}

func (s *Session) connect(id transport.Identity) {
	s.endpoint = transport.NewEndpoint(s.opts.Conn, id, s.opts.Limits.WithDefaults().WorldBytes, handler{s})
}

func (s *Session) run() {
	local := s.machine.Local()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !local.Done {
		if at := s.pointer.Load(); at != nil {
			local.Point(at[0], at[1])
		}
		now := time.Now()
		wake := s.machine.Poll(now)
		s.keepLinked(now)
		s.paint(now)
		s.publish(now)
		if wake.After(now) && !local.Done {
			timer.Reset(time.Until(wake))
			select {
			case work := <-s.calls:
				work(time.Now())
			case work := <-s.network:
				work(time.Now())
			case <-s.nudge:
			case <-timer.C:
			}
		}
		for taken := 0; taken < maxBetweenPolls && !local.Done && s.takeOne(); taken++ {
		}
	}
	s.finish()
}

func (s *Session) takeOne() bool {
	if len(s.calls) == 0 && len(s.network) == 0 { // far cheaper than a select, on every tick
		return false
	}
	select {
	case work := <-s.calls:
		work(time.Now())
	case work := <-s.network:
		work(time.Now())
	}
	return true
}

func (s *Session) finish() {
	local := s.machine.Local()
	s.err, s.statusAt = local.Err, time.Time{}
	if local.World != nil {
		s.recordSnapshot() // so that the last tick can be read without the game
	}
	s.publish(time.Now())
	s.stopRecording()
	if local.World != nil {
		s.events.push(queuedEvent{event: event.Ended{Tick: local.State.Tick, Hash: event.Hash(local.World.Hash())}})
	}
	s.release()
	close(s.done)
}

func (s *Session) stopRecording() {
	if s.recorder != nil {
		s.recorder.Close()
		s.recorder = nil
	}
}

// release frees whatever a session has got so far.
func (s *Session) release() {
	s.stopRunning()
	s.workers.Wait()
	if s.endpoint != nil {
		s.endpoint.Close()
	} else if s.opts.Conn != nil {
		_ = s.opts.Conn.Close()
	}
	s.stopRecording()
	if s.machine != nil && s.machine.Local().World != nil {
		s.machine.Local().World.Close()
	}
	s.events.close()
}

// publish updates the status before it lets events out, so that nobody sees an event and then an older status.
func (s *Session) publish(now time.Time) {
	local := s.machine.Local()
	newsworthy := false
	for _, q := range s.fresh {
		_, routine := q.event.(event.Applied)
		newsworthy = newsworthy || !routine
	}
	s.mu.Lock()
	if newsworthy || !now.Before(s.statusAt) {
		s.status, s.statusAt = s.machine.Status(now), now.Add(statusEvery)
	} else if local.World != nil {
		local.Progress(&s.status)
	}
	first := s.game.Name == "" && local.World != nil
	if first {
		s.game = local.World.Game()
	}
	s.mu.Unlock()
	if first {
		close(s.ready)
	}
	if len(s.fresh) > 0 {
		s.events.push(s.fresh...)
		clear(s.fresh)
		s.fresh = s.fresh[:0]
	}
}

func (s *Session) wake() {
	select {
	case s.nudge <- struct{}{}:
	default:
	}
}

// post queues work for the loop.
func (s *Session) post(ctx context.Context, work func(now time.Time)) error {
	if s.running.Err() != nil {
		return ErrEnded
	}
	select {
	case s.calls <- work:
		return nil
	case <-s.running.Done():
		return ErrEnded
	case <-ctx.Done():
		return ctx.Err()
	}
}

// call waits for the work too. It never returns while the work runs, since that may be using the caller's variables.
func (s *Session) call(ctx context.Context, work func(now time.Time) error) error {
	claim, result := make(chan struct{}, 1), make(chan error, 1)
	claim <- struct{}{}
	err := s.post(ctx, func(now time.Time) {
		select {
		case <-claim:
			s.statusAt = time.Time{}
			result <- work(now)
		default:
		}
	})
	if err != nil {
		return err
	}
	select {
	case err := <-result:
		return err
	case <-s.running.Done():
		err = ErrEnded
	case <-ctx.Done():
		err = ctx.Err()
	}
	select {
	case <-claim:
		return err
	default:
		return <-result
	}
}

func (s *Session) fromNetwork(work func(now time.Time)) {
	select {
	case s.network <- work:
	case <-s.running.Done():
	}
}

// handler passes what the transport hears to the loop.
type handler struct{ s *Session }

func (h handler) Opened(link *transport.Link) {
	h.s.fromNetwork(func(now time.Time) { h.s.machine.Opened(link, now) })
}

func (h handler) Receive(link *transport.Link, m proto.Message, reliable bool) {
	h.s.fromNetwork(func(now time.Time) { h.s.machine.Receive(link, m, reliable, now) })
}

func (h handler) ReceiveTransfer(link *transport.Link, t *proto.Transfer) {
	h.s.fromNetwork(func(now time.Time) { h.s.machine.ReceiveTransfer(link, t, now) })
}

func (h handler) Loading(bytes, total int64) {
	h.s.fromNetwork(func(time.Time) { sink(h).Emit(event.Loading{Bytes: bytes, Total: total}) })
}

func (h handler) Lost(link *transport.Link, err error) {
	h.s.fromNetwork(func(now time.Time) { h.s.machine.Lost(link, err, now) })
}
