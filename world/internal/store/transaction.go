package store

import (
	"context"
	"errors"
	"time"
)

// Transact runs work in one transaction, which commits whole or not at all,
// and brings the hash up to date.
func (s *Store) Transact(ctx context.Context, budget Budget, work func() error) (err error) {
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
	if s.brief {
		budget = budget.brief(s.lastCost)
	}
	start := time.Now()
	var stepsLeft int64
	err = s.Bounded(ctx, budget, func() error {
		err := work()
		stepsLeft = s.Conn.StepsLeft()
		return err
	})
	if err != nil {
		return err
	}
	s.lastCost = Budget{Steps: budget.Steps - stepsLeft, Time: time.Since(start)}
	if s.dryRun {
		if s.Conn.BreaksDeferredKey() {
			return errors.New("FOREIGN KEY constraint failed")
		}
		return errDryRun
	}
	if err := s.Exec(s.commit, nil); err != nil {
		return err
	}
	committed = true
	return nil
}

var errDryRun = errors.New("dry run")

// Try runs a tick that is rolled back even if it succeeds.
// A brief one gets a fraction of the budget, to find a runaway cheaply.
func (s *Store) Try(brief bool, tick func() error) error {
	s.dryRun, s.brief = true, brief
	defer func() { s.dryRun, s.brief = false, false }()
	if err := tick(); !errors.Is(err, errDryRun) {
		return err
	}
	return nil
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
