package record

// The recorder's goroutine. It takes turns between the log and the parts of a world, so that neither waits for the other.

import (
	"cmp"
	"errors"
	"syscall"
	"time"

	driver "github.com/mattn/go-sqlite3"
)

func (r *Recorder) run() {
	defer close(r.done)
	defer r.files.close()
	ticker := time.NewTicker(commitEvery)
	defer ticker.Stop()
	for {
		var err error
		select {
		case <-ticker.C:
			err = r.writeQueue()
		case <-r.hurry:
			err = r.writeQueue()
		case flusher := <-r.flushes:
			r.flushers = append(r.flushers, flusher)
			err = r.writeQueue()
		case next := <-r.files.nextPart():
			err = r.writePart(next)
		case <-r.stop:
			return
		}
		if err != nil {
			r.fail(err)
		}
		r.report()
	}
}

func (r *Recorder) writeQueue() error {
	r.mu.Lock()
	queue, behind := r.queue, r.behind
	r.queue = nil
	r.takenAt, r.queuedAt = cmp.Or(r.takenAt, r.queuedAt), time.Time{}
	r.mu.Unlock()
	if behind {
		return errBehind
	}
	for _, next := range queue {
		if next.snapshot == nil {
			r.files.addPiece(next.piece)
		} else if err := r.files.addSnapshot(next.snapshot); err != nil {
			return err
		}
	}
	return r.commit()
}

// writePart lets small worlds share a commit.
func (r *Recorder) writePart(next part) error {
	if err := r.files.current.addPart(next); err != nil || r.files.nextPart() != nil {
		return err
	}
	return r.commit()
}

// commit takes a locked file for no failure: what waits is written once the reader lets go.
func (r *Recorder) commit() error {
	err := r.files.commit()
	switch {
	case !isBusy(err):
		r.lockedAt = time.Time{}
		return err
	case len(r.flushers) == 0:
	case r.lockedAt.IsZero():
		r.lockedAt = time.Now()
	case time.Since(r.lockedAt) > maxLockWait:
		return err
	}
	return nil
}

func (r *Recorder) fail(err error) {
	r.files.close()
	r.lockedAt = time.Time{}
	retryAt := time.Now().Add(retryAfter)
	if series := r.files.series; series != nil && lacksRoom(err) && series.MakeRoom() {
		retryAt = time.Now()
	}
	r.mu.Lock()
	r.queue, r.behind, r.disk = nil, false, progress{}
	r.err, r.retryAt = err, retryAt
	r.takenAt, r.queuedAt = cmp.Or(r.takenAt, r.queuedAt, time.Now()), time.Time{}
	r.mu.Unlock()
	r.onFail(err)
}

// report tells the other goroutines how far the disk has got.
func (r *Recorder) report() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.disk = r.files.progress()
	if r.files.holdsTheLog() {
		r.takenAt = time.Time{}
	}
	for _, queued := range r.queue {
		r.disk.logBytes += len(queued.entries)
		if queued.snapshot != nil {
			r.disk.worldBytes += queued.snapshot.world.Size()
			r.disk.lockedOut = false // it will start a new file
		}
	}
	switch {
	case r.disk.lockedOut:
		r.answerFlushers(errLockedOut)
	case r.files.idle():
		r.answerFlushers(r.err)
	}
}

func (r *Recorder) answerFlushers(err error) {
	for _, flusher := range r.flushers {
		flusher <- err
	}
	r.flushers = nil
}

func isBusy(err error) bool {
	failure, _ := errors.AsType[driver.Error](err)
	return failure.Code == driver.ErrBusy
}

// lacksRoom reports whether a write failed on a full disk or a quota.
func lacksRoom(err error) bool {
	failure, bySQLite := errors.AsType[driver.Error](err)
	if bySQLite {
		err = failure.SystemErrno
	}
	return failure.Code == driver.ErrFull || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
