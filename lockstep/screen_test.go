package lockstep_test

import (
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/world"
)

// offBeat is a little longer than a tick, so that frames meet ticks in every phase.
const offBeat = 16700 * time.Microsecond

// screen fetches a peer's frames as a window would, and keeps them.
type screen struct {
	mu     sync.Mutex
	frames []seenFrame
}

type seenFrame struct {
	lockstep.Frame
	at time.Time
}

func (p *peer) watch(every time.Duration) *screen {
	return p.watchUnevenly(func() time.Duration { return every })
}

func (p *peer) watchUnevenly(gap func() time.Duration) *screen {
	s, stopped := &screen{}, make(chan struct{})
	go func() {
		defer close(stopped)
		for ; p.t.Context().Err() == nil; time.Sleep(gap()) {
			frame := seenFrame{at: time.Now()}
			p.Frame(&frame.Frame)
			s.mu.Lock()
			s.frames = append(s.frames, frame)
			s.mu.Unlock()
		}
	}()
	p.t.Cleanup(func() { <-stopped })
	return s
}

// during lists the frames from just before something is done until a while after.
func (s *screen) during(d time.Duration, do func()) []seenFrame {
	first := max(len(s.all())-1, 0)
	do()
	time.Sleep(d)
	return s.all()[first:]
}

func (s *screen) over(d time.Duration) []seenFrame { return s.during(d, func() {}) }

func (s *screen) all() []seenFrame {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.frames
}

func (s *screen) latest() seenFrame {
	frames := s.all()
	return frames[len(frames)-1]
}

// find is nil if no shape matches.
func (f seenFrame) find(match func(world.Shape) bool) *world.Shape {
	if i := slices.IndexFunc(f.Shapes, match); i >= 0 {
		return &f.Shapes[i]
	}
	return nil
}
