package lockstep

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/proto"
)

const (
	// A host is busy once its loop has not come round for busyBeats beats.
	busyBeat  = 100 * time.Millisecond
	busyBeats = 3
	// A host that is busy for longer than both of these has hung. It falls silent, so that its clients give up.
	minHungAfter   = 30 * time.Second
	hungAfterTicks = 12 // times the limit on a tick's time
)

// lookout watches a host's loop from outside, and speaks for it during a long tick.
type lookout struct {
	// rounds counts the loop's turns.
	rounds atomic.Uint64
	busy   atomic.Bool
	hung   atomic.Bool
	// urgent counts the calls that wait, and for which a long tick is taken back.
	urgent atomic.Int32
	tick   atomic.Pointer[tickContext]
	start  sync.Once
}

type tickContext struct {
	context.Context
	cancel context.CancelFunc
}

// nextRound is called by the loop, and returns the context for its next tick.
func (l *lookout) nextRound() context.Context {
	l.rounds.Add(1)
	l.busy.Store(false)
	l.hung.Store(false)
	tick := l.tick.Load()
	if tick == nil || tick.Err() != nil {
		tick = &tickContext{}
		tick.Context, tick.cancel = context.WithCancel(context.Background())
		l.tick.Store(tick)
	}
	return tick
}

// hurry marks a call as urgent, until the function that it returns is called.
func (l *lookout) hurry() (done func()) {
	l.urgent.Add(1)
	return sync.OnceFunc(func() { l.urgent.Add(-1) })
}

// keepLookout runs beside the loop of a peer that has hosted, until that ends.
func (s *Session) keepLookout() {
	l := &s.lookout
	hungAfter := max(minHungAfter, hungAfterTicks*s.opts.Limits.WithDefaults().TickTime)
	ticker := time.NewTicker(busyBeat)
	defer ticker.Stop()
	var seen uint64
	beats := 0
	for {
		select {
		case <-s.running.Done():
			return
		case <-ticker.C:
		}
		beats++
		if rounds := l.rounds.Load(); rounds != seen {
			seen, beats = rounds, 0
		}
		if beats < busyBeats || !s.hosting.Load() {
			continue
		}
		l.busy.Store(true)
		if tick := l.tick.Load(); tick != nil && l.urgent.Load() > 0 {
			tick.cancel()
		}
		switch hung := time.Duration(beats)*busyBeat >= hungAfter; {
		case hung && l.hung.CompareAndSwap(false, true):
			const text = "the host has hung: it has been busy for %v after tick %d, as in a Go system that does not return"
			s.tell(event.Error{Message: fmt.Sprintf(text, hungAfter, s.Status().Tick)})
		case !hung && s.endpoint != nil:
			s.endpoint.Pulse(&proto.Pulse{Busy: true, Stamp: s.node.Stamp(time.Now())})
		}
	}
}
