package record

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
)

const (
	// commitEvery bounds what a killed process loses.
	commitEvery = 400 * time.Millisecond
	// maxQueuedBytes bounds what waits for a slow disk, besides two worlds; past it the recording stops, not the game.
	maxQueuedBytes = 1 << 30
	maxPieceBytes  = 1 << 20
	// retryAfter is how long a series waits to start another file after a failure.
	retryAfter = 30 * time.Second
	// maxLockWait is how long Flush and Close wait for a program that has locked the file. A series does not wait.
	maxLockWait = 30 * time.Second
)

var (
	errBehind    = errors.New("the disk does not keep up, or another program has locked the file")
	errLockedOut = errors.New("another program has locked the recording")
)

// Recorder records a session. Snapshot and Entry only queue: another goroutine writes.
type Recorder struct {
	format  stored.Format
	onFail  func(error)
	flushes chan chan<- error
	// hurry has a value when the queue should not wait for the next commit.
	hurry chan struct{}
	stop  chan struct{}
	done  chan struct{}

	// The goroutine owns these.
	files    files
	flushers []chan<- error
	// lockedAt is when a flush first found the file locked; zero unless it still is.
	lockedAt time.Time

	mu       sync.Mutex
	queue    []item
	disk     progress // with what is queued
	schedule schedule
	behind   bool
	err      error
	retryAt  time.Time
	// queuedAt is when the queue got its first item, and takenAt that of the oldest which has left it and is not on the disk.
	queuedAt, takenAt time.Time
}

// item is a snapshot, or else a piece of the log.
type item struct {
	snapshot *newSnapshot
	piece
}

// NewRecorder records in a new file, which appears once its first snapshot is written.
// If writing fails, as on a full disk, onFail is called once and the file keeps what it has.
func NewRecorder(path string, onFail func(error)) (*Recorder, error) {
	file, err := newWriter(path)
	if err != nil {
		return nil, err
	}
	return startRecorder(files{current: file}, onFail), nil
}

// NewSeriesRecorder records in one file after another. After each failure it calls onFail. Then, and
// while another program locks its file, the next snapshot starts a new one: see [Recorder.NeedsNewFile].
func NewSeriesRecorder(series Series, onFail func(error)) *Recorder {
	return startRecorder(files{series: &series}, onFail)
}

func startRecorder(f files, onFail func(error)) *Recorder {
	r := &Recorder{
		format: stored.Latest(), onFail: onFail, files: f,
		flushes: make(chan chan<- error), hurry: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
	}
	go r.run()
	return r
}

// Snapshot adds a checkpoint. It continues if the entries before it lead to it.
func (r *Recorder) Snapshot(c replica.Checkpoint, continues bool) {
	r.addSnapshot(&newSnapshot{checkpoint: c, world: c.Snapshot, continues: continues})
}

// Rewind adds a checkpoint that the entries before it do not lead to. Undone, unless it is 0, is the first of their ticks
// that a change of host has taken back.
func (r *Recorder) Rewind(c replica.Checkpoint, undone int64) {
	r.addSnapshot(&newSnapshot{checkpoint: c, world: c.Snapshot, undoes: undone})
}

func (r *Recorder) addSnapshot(s *newSnapshot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.behind || r.err != nil && r.files.series == nil {
		return
	}
	r.err = nil
	r.schedule.take(s, r.disk)
	r.enqueue(item{snapshot: s})
	r.disk.worldBytes += s.world.Size()
	r.checkBacklog()
	if r.disk.lockedOut {
		r.disk.lockedOut = false
		r.commitSoon()
	}
}

func (r *Recorder) enqueue(next item) {
	if len(r.queue) == 0 {
		r.queuedAt = time.Now()
	}
	r.queue = append(r.queue, next)
}

// Lag is how long the oldest entry that the disk lacks has waited. It goes on growing after a failure.
func (r *Recorder) Lag(now time.Time) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	oldest := cmp.Or(r.takenAt, r.queuedAt, now)
	return max(now.Sub(oldest), 0)
}

func (r *Recorder) commitSoon() {
	select {
	case r.hurry <- struct{}{}:
	default:
	}
}

// NeedsNewFile reports whether a series wants a snapshot to start another file with. Ask often, also while no entry comes.
func (r *Recorder) NeedsNewFile() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files.series == nil || r.behind {
		return false
	}
	return r.disk.lockedOut || r.err != nil && !time.Now().Before(r.retryAt)
}

// Entry adds the entry of an index. Tick is the last that has run once it is applied.
// It reports whether a snapshot is due.
func (r *Recorder) Entry(entry proto.Entry, index, tick int64) (snapshotDue bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.behind || r.err != nil {
		return false
	}
	if n := len(r.queue); n == 0 || r.queue[n-1].snapshot != nil || len(r.queue[n-1].entries) > maxPieceBytes {
		r.enqueue(item{piece: piece{firstEntry: index}})
	}
	last := &r.queue[len(r.queue)-1]
	before := len(last.entries)
	last.entries, last.lastTick = r.format.AppendEntry(last.entries, entry), tick
	r.disk.logBytes += len(last.entries) - before
	r.checkBacklog()
	switch entry.(type) {
	case *proto.Accession, *proto.Enrolment: // a host that restarts must know whom to wait for
		r.commitSoon()
	}
	return r.schedule.due(tick, r.disk)
}

// Worked tells how long a tick took, and so will take again in a resume.
func (r *Recorder) Worked(took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.schedule.work += took
}

func (r *Recorder) checkBacklog() {
	r.behind = r.disk.logBytes+r.disk.worldBytes > maxQueuedBytes+2*r.schedule.worldBytes
}

// Flush waits until all that is queued is on the disk, or the recording has stopped, or a series is locked out.
func (r *Recorder) Flush(ctx context.Context) error {
	result := make(chan error, 1)
	select {
	case r.flushes <- result:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close writes what is queued and closes the file.
func (r *Recorder) Close() {
	_ = r.Flush(context.Background()) // onFail hears of it
	close(r.stop)
	<-r.done
}
