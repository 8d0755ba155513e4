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

	mu         sync.Mutex
	timer      *time.Timer
	armed      bool
	ctx        context.Context // nil between jobs
	beats      int
	maxTime    time.Duration
	maxGrowth  int64
	baseMemory int64
}

// start leaves a running timer alone: resetting it would cost more than an empty tick.
func (w *watchdog) start(ctx context.Context, maxTime time.Duration, maxGrowth int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx = ctx
	w.beats = 0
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
	w.stopped.Store(nil)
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
	if w.beats == 0 {
		w.baseMemory = sqlite.MemoryUsed()
	}
	err := w.ctx.Err()
	switch {
	case time.Duration(w.beats)*beat >= w.maxTime:
		err = fmt.Errorf("%w: still running after %v", ErrRunaway, w.maxTime)
	case sqlite.MemoryUsed()-w.baseMemory > w.maxGrowth:
		err = fmt.Errorf("%w: more than %d MiB of working memory", ErrRunaway, w.maxGrowth>>20)
	}
	w.beats++
	if err != nil {
		w.stopped.CompareAndSwap(nil, &err)
		w.conn.Interrupt()
	}
}

func (w *watchdog) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
}
