package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"
)

// Budget bounds one tick or one query.
type Budget struct {
	Steps int64
	Time  time.Duration
}

// Share is a fraction of the budget.
func (b Budget) Share(share float64) Budget {
	return Budget{Steps: int64(share * float64(b.Steps)), Time: time.Duration(share * float64(b.Time))}
}

// TimeIsUp is the error of work that has taken longer than the budget.
func (b Budget) TimeIsUp() error { return timeIsUp(b.Time) }

func timeIsUp(limit time.Duration) error {
	return fmt.Errorf("%w: still running after %v", ErrRunaway, limit)
}

// ErrLimit is wrapped by every error about steps, time, memory or size.
var ErrLimit = errors.New("limit exceeded")

// Each broken limit is of one of these kinds. Both wrap ErrLimit, and have its text.
var (
	// ErrRunaway is work that took too many steps, too long or too much memory.
	ErrRunaway = fmt.Errorf("%w", ErrLimit)
	// ErrFull is a world that is, or would grow, too large.
	ErrFull = fmt.Errorf("%w", ErrLimit)
)

// Bounded runs work within a budget.
func (s *Store) Bounded(ctx context.Context, budget Budget, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.budget = budget
	s.Conn.AllowSteps(budget.Steps)
	s.watchdog.start(ctx, budget.Time, 2*s.maxBytes+MaxWorkingBytes)
	defer func() {
		s.watchdog.finish()
		s.Conn.AllowSteps(math.MaxInt64)
	}()
	return work()
}

// Alone runs a part of the bounded work with a whole budget of its own, so a limit that stops it is its
// own doing. What it used still counts toward the rest: see Stopped afterwards.
// If the work had to stop already, the part does not run.
func (s *Store) Alone(part func() error) (ran bool, err error) {
	before := s.Conn.StepsLeft()
	if before < 0 || !s.watchdog.enterPart() {
		return false, s.Stopped()
	}
	s.Conn.AllowSteps(s.budget.Steps)
	err = part()
	s.Conn.AllowSteps(before - (s.budget.Steps - s.Conn.StepsLeft()))
	s.watchdog.leavePart()
	return true, err
}

// Stopped says why the bounded work must end, if it must.
func (s *Store) Stopped() error {
	if s.world != nil {
		return s.world.Stopped()
	}
	if s.Conn.StepsLeft() < 0 {
		return fmt.Errorf("%w: more than %d SQL steps; look for a loop without end or a join without a condition", ErrRunaway, s.budget.Steps)
	}
	return s.watchdog.reason()
}
