package lockstep

// The driver: one goroutine feeds the node with calls, messages and time.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

const (
	maxQueuedCalls    = 4096
	maxQueuedMessages = 256
	// maxBetweenPolls bounds the work taken in before the next tick gets its turn.
	maxBetweenPolls = 1024
	// The status grows with the peers, so it is worked out less often the more there are.
	statusEvery        = 40 * time.Millisecond
	statusEveryPerPeer = 500 * time.Microsecond
)

// openSession takes the identity that the options name, unless it is given one.
func openSession(opts Options, hosts bool, given *transport.Identity) (*Session, error) {
	s := &Session{
		opts:    opts,
		dialers: dialers{others: map[proto.Key]*dialer{}},
		calls:   make(chan func(time.Time), maxQueuedCalls),
		network: make(chan func(time.Time), maxQueuedMessages),
		nudge:   make(chan struct{}, 1),
		events:  newDispatcher(opts.OnEvent),
		ready:   make(chan struct{}),
		done:    make(chan struct{}),
	}
	s.running, s.stopRunning = context.WithCancel(context.Background())
	if !hosts { // only a host has a state folder
		s.opts.State, s.opts.Autosave, s.autosaveAsHost = "", "", opts.Autosave
	}
	err := opts.check()
	if err == nil {
		err = s.openFolder()
	}
	if given != nil {
		s.id = *given
	} else if err == nil {
		s.id, err = s.loadIdentity()
	}
	if err == nil && opts.Record != "" {
		err = s.startRecording()
	}
	if err != nil {
		s.release()
		return nil, err
	}
	s.node = replication.NewNode(opts.nodeConfig(s.id, hosts))
	s.appendPending = s.node.AppendPending
	return s, nil
}

func (s *Session) run() {
	s.changeRole(s.hosting.Load())
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !s.node.Done() {
		now := time.Now()
		wake := s.poll(now)
		if wake.After(now) && !s.node.Done() {
			timer.Reset(time.Until(wake))
			s.await(timer)
		}
		s.takeQueued()
	}
	s.finish()
}

// poll does all that is due, and says when more will be.
func (s *Session) poll(now time.Time) (wake time.Time) {
	s.pointer.share(s.node, now)
	wake = s.node.Poll(s.lookout.nextRound(), now)
	ticked := s.collect(now)
	if ticked && s.opts.Bot {
		s.playBot(now)
	}
	if ticked {
		s.playAudio(now)
	}
	s.keepLinked(now)
	wake = s.paint(now, wake)
	s.publish(now)
	return wake
}

func (s *Session) await(timer *time.Timer) {
	select {
	case work := <-s.calls:
		s.do(work)
	case work := <-s.network:
		s.do(work)
	case <-s.nudge:
	case <-timer.C:
	}
}

// takeQueued does the work that is waiting, and waits for none.
func (s *Session) takeQueued() {
	for range maxBetweenPolls {
		if s.node.Done() || len(s.calls) == 0 && len(s.network) == 0 { // far cheaper than a select, on every tick
			return
		}
		select {
		case work := <-s.calls:
			s.do(work)
		case work := <-s.network:
			s.do(work)
		}
	}
}

func (s *Session) do(work func(now time.Time)) {
	now := time.Now()
	work(now)
	s.collect(now)
}

func (s *Session) finish() {
	s.err = s.node.Err()
	nobodyAnswered := errors.Is(s.err, ErrUnreachable) && !errors.Is(s.err, replication.ErrOnlyAPlayer)
	if d := s.dialers.invited; d != nil && (nobodyAnswered || errors.Is(s.err, ErrHostLost) && d.RelayFailed()) {
		s.err = fmt.Errorf("%w. %s", s.err, d.Explain())
	}
	if r := s.node.Replica(); r != nil {
		s.painter.Settle(context.Background(), r.World, s.viewer())
	}
	s.keepEnd()
	s.saveEnd()
	s.statusAt = time.Time{}
	s.publish(time.Now())
	s.stopRecording()
	if r := s.node.Replica(); r != nil {
		s.events.push(queuedEvent{event: event.Ended{Tick: r.State.Tick, Hash: event.Hash(r.World.Hash())}})
	}
	s.release()
	close(s.done)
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
	s.closeWays()
	s.stopRecording()
	if s.node != nil {
		s.node.Close()
	}
	s.events.close()
}
