package store

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// MaxWorkingBytes is the memory that one tick or query may use for sorting and
// the like, beyond twice the world's size limit.
const MaxWorkingBytes = 512 << 20

const beat = 100 * time.Millisecond

// watchdog stops work that takes too long or too much, which steps alone do not
// bound. It counts beats instead of reading the time, so that a process that was
// suspended in mid-tick is not taken for a runaway.
type watchdog struct {
	conn    *sqlite.Conn
	stopped atomic.Pointer[error]

	mu    sync.Mutex
	timer *time.Timer
	armed bool
	ctx   context.Context // nil between jobs
	beats int
	// since is the beat from which the limits count: 0, but during a part that has limits of its own.
	since      int
	maxTime    time.Duration
	maxGrowth  int64
	baseMemory int64
}

// start leaves a running timer alone: resetting it would cost more than an empty tick.
func (w *watchdog) start(ctx context.Context, maxTime time.Duration, maxGrowth int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx = ctx
	w.beats, w.since = 0, 0
	w.maxTime, w.maxGrowth = maxTime, maxGrowth
	if !w.armed {
		w.armed = true
		w.timer = time.AfterFunc(beat, w.check)
	}
}

func (w *watchdog) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx = nil
	if w.stopped.Swap(nil) != nil {
		w.conn.Stop(false)
	}
}

// enterPart counts anew. It is false if the work is stopped already.
func (w *watchdog) enterPart() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.since = w.beats
	return w.stopped.Load() == nil
}

// leavePart counts from the start of the work again.
func (w *watchdog) leavePart() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.since = 0
	if w.beats > 0 {
		w.stop(w.overtime(w.beats - 1))
	}
}

func (w *watchdog) overtime(beats int) error {
	if time.Duration(beats)*beat < w.maxTime {
		return nil
	}
	return timeIsUp(w.maxTime)
}

// stop keeps the first reason.
func (w *watchdog) stop(reason error) {
	if reason != nil && w.stopped.CompareAndSwap(nil, new(reason)) {
		w.conn.Stop(true)
	}
}

func (w *watchdog) reason() error {
	if err := w.stopped.Load(); err != nil {
		return *err
	}
	return nil
}

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.armed = w.ctx != nil
	if !w.armed {
		return
	}
	w.timer.Reset(beat)
	if w.beats == w.since {
		w.baseMemory = sqlite.MemoryUsed()
	}
	w.stop(w.ctx.Err())
	w.stop(w.overtime(w.beats - w.since))
	if sqlite.MemoryUsed()-w.baseMemory > w.maxGrowth {
		w.stop(fmt.Errorf("%w: more than %d MiB of working memory", ErrRunaway, w.maxGrowth>>20))
	}
	w.beats++
}

func (w *watchdog) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
}
