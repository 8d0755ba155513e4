package record

import (
	"cmp"
	"database/sql"
	"fmt"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
)

const (
	// commitEvery bounds what a killed process loses.
	commitEvery = 400 * time.Millisecond
	// maxQueuedBytes bounds what waits for a slow disk; past it the recording stops, not the game.
	maxQueuedBytes = 1 << 30
	maxPieceBytes  = 1 << 20

	// Snapshots are spaced to cost about snapshotBytesPerTick, within these bounds on a seek.
	snapshotBytesPerTick = 16
	minSnapshotTicks     = 600
	maxSnapshotTicks     = 18000
)

// Recorder records a session. Its methods only queue: another goroutine writes.
type Recorder struct {
	file   *writer
	format stored.Format
	onFail func(error)
	stop   chan struct{}
	done   chan struct{}

	mu           sync.Mutex
	queue        []piece
	queuedBytes  int
	snapshotTick int64
	spacing      int64
	err          error
}

// NewRecorder creates the file. If writing fails later, as on a full disk,
// onFail is called once and the file keeps what it has.
func NewRecorder(path string, onFail func(error)) (*Recorder, error) {
	file, err := create(path)
	if err != nil {
		return nil, err
	}
	r := &Recorder{
		file: file, format: stored.Latest(), onFail: onFail, spacing: minSnapshotTicks,
		stop: make(chan struct{}), done: make(chan struct{}),
	}
	go r.run()
	return r, nil
}

// Snapshot adds a checkpoint. It continues if the entries before it lead to it.
func (r *Recorder) Snapshot(c replica.Checkpoint, continues bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		r.queue = append(r.queue, piece{snapshot: &c, continues: continues})
		r.snapshotTick = c.State.Tick
		r.account(c.Snapshot.Size())
	}
}

// Entry adds the entry of an index. Tick is the last that has run once it is applied.
// It reports whether a snapshot is due.
func (r *Recorder) Entry(entry proto.Entry, index, tick int64) (snapshotDue bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return false
	}
	if n := len(r.queue); n == 0 || r.queue[n-1].snapshot != nil || len(r.queue[n-1].entries) > maxPieceBytes {
		r.queue = append(r.queue, piece{firstEntry: index})
	}
	last := &r.queue[len(r.queue)-1]
	before := len(last.entries)
	last.entries, last.lastTick = r.format.AppendEntry(last.entries, entry), tick
	r.account(len(last.entries) - before)
	return tick-r.snapshotTick >= r.spacing
}

func (r *Recorder) account(bytes int) {
	r.queuedBytes += bytes
	if r.queuedBytes > maxQueuedBytes {
		r.err = fmt.Errorf("cannot write %s: the disk does not keep up", r.file.path)
	}
}

func (r *Recorder) run() {
	defer close(r.done)
	ticker := time.NewTicker(commitEvery)
	defer ticker.Stop()
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-r.stop:
			last = true
		}
		if err := r.flush(); err != nil {
			r.onFail(fmt.Errorf("the recording has stopped, and play goes on: %w", err))
			return
		}
	}
}

func (r *Recorder) flush() error {
	r.mu.Lock()
	pieces := r.queue
	r.queue, r.queuedBytes = nil, 0
	r.mu.Unlock()
	var err error
	if len(pieces) > 0 {
		err = r.file.commit(func(tx *sql.Tx) error {
			for _, p := range pieces {
				if err := r.file.addPiece(tx, p); err != nil {
					return err
				}
			}
			return nil
		})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spacing = min(max(int64(r.file.packedBytes/snapshotBytesPerTick), minSnapshotTicks), maxSnapshotTicks)
	r.err = cmp.Or(r.err, err)
	if r.err != nil {
		r.queue = nil
	}
	return r.err
}

// Close writes what is queued and closes the file.
func (r *Recorder) Close() {
	close(r.stop)
	<-r.done
	if err := r.file.close(); err != nil {
		r.onFail(err)
	}
}
