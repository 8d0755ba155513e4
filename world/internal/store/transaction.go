package store

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// Transact runs work in one transaction, which commits whole or not at all,
// and brings the hash up to date.
func (s *Store) Transact(ctx context.Context, budget Budget, work func() error) error {
	return s.transaction(true, func() error {
		if err := s.Bounded(ctx, budget, work); err != nil {
			return err
		}
		if err := s.checkRoom(); err != nil || !s.dryRun {
			return err
		}
		return cmp.Or(s.CheckDeferredKeys(), errDryRun)
	})
}

// Suppose runs work in a transaction that is always taken back. The work must bound its own parts.
func (s *Store) Suppose(work func()) error {
	hashing := s.Hashing
	defer func() { s.Hashing = hashing }()
	return s.transaction(false, func() error {
		work()
		return nil
	})
}

// StartOver takes back all that has been supposed so far, and goes on supposing.
func (s *Store) StartOver() error {
	if err := s.undo(); err != nil {
		return err
	}
	if err := s.Exec(s.begin, nil); err != nil {
		return err
	}
	return s.enlistComponents()
}

func (s *Store) enlistComponents() error {
	if !s.hasComponents() {
		return nil
	}
	return s.Located(s.columns.Enlist())
}

// transaction commits if the work succeeds and is to be kept.
func (s *Store) transaction(keep bool, work func() error) (err error) {
	if err := s.Exec(s.begin, nil); err != nil {
		return err
	}
	s.ranDDL = false
	committed := false
	defer func() { // also on a panic
		if !committed {
			err = errors.Join(err, s.undo())
		}
		start := time.Now()
		err = errors.Join(err, s.Rehash())
		s.Hashing += time.Since(start)
	}()
	if err := s.enlistComponents(); err != nil {
		return err
	}
	if err := work(); err != nil || !keep {
		return err
	}
	if err := s.Exec(s.commit, nil); err != nil {
		return err
	}
	committed = true
	return nil
}

// CheckDeferredKeys fails as a commit would.
func (s *Store) CheckDeferredKeys() error {
	if s.Conn.BreaksDeferredKey() {
		return errors.New("FOREIGN KEY constraint failed")
	}
	return nil
}

var errDryRun = errors.New("dry run")

// Try runs a transaction that is rolled back even if it succeeds.
func (s *Store) Try(transact func() error) error {
	s.dryRun = true
	defer func() { s.dryRun = false }()
	if err := transact(); !errors.Is(err, errDryRun) {
		return err
	}
	return nil
}

// Attempt runs a part of a transaction, and takes back just that part if it fails.
// Undone is false if that could not be done, and then the transaction cannot go on:
// an interrupted write and RAISE(ROLLBACK) have ended it, and the next statement would commit by itself.
func (s *Store) Attempt(part func() error) (undone bool, err error) {
	if err := s.Exec(s.CachedOwn("SAVEPOINT tickbase_part"), nil); err != nil {
		return false, err
	}
	err = part()
	if err == nil {
		return false, s.Exec(s.CachedOwn("RELEASE tickbase_part"), nil)
	}
	if !s.Conn.InTransaction() || s.Exec(s.CachedOwn("ROLLBACK TO tickbase_part; RELEASE tickbase_part"), nil) != nil {
		return false, err
	}
	return !s.ranDDL || s.loadSchema() == nil, err
}

func (s *Store) undo() error {
	if s.Conn.InTransaction() { // OR ROLLBACK ends it by itself
		if err := s.Exec(s.rollback, nil); err != nil {
			return err
		}
	}
	if s.ranDDL {
		return s.loadSchema()
	}
	return nil
}
