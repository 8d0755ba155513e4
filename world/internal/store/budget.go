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

// brief is a fraction of the budget, but enough for a few times the work of lastCost.
func (b Budget) brief(lastCost Budget) Budget {
	const share, margin = 16, 4
	return Budget{
		Steps: min(b.Steps, max(b.Steps/share, margin*lastCost.Steps)),
		Time:  min(b.Time, max(b.Time/share, margin*lastCost.Time)),
	}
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

// Stopped says why the bounded work must end, if it must.
func (s *Store) Stopped() error {
	if s.Conn.StepsLeft() < 0 {
		return fmt.Errorf("%w: more than %d SQL steps; look for a loop without end or a join without a condition", ErrRunaway, s.budget.Steps)
	}
	return s.watchdog.reason()
}
