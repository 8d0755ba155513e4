package lockstep

import (
	"context"
	"time"
)

// How other goroutines get work done on the loop.

func (s *Session) wake() {
	select {
	case s.nudge <- struct{}{}:
	default:
	}
}

// post queues work for the loop.
func (s *Session) post(ctx context.Context, work func(now time.Time)) error {
	if s.running.Err() != nil {
		return ErrEnded
	}
	select {
	case s.calls <- work:
		return nil
	case <-s.running.Done():
		return ErrEnded
	case <-ctx.Done():
		return ctx.Err()
	}
}

// call waits for the work too. It never returns while the work runs, since that may be using the caller's variables.
func (s *Session) call(ctx context.Context, work func(now time.Time) error) error {
	// Whoever takes the claim decides: the loop to run the work, or the caller to give up on it.
	claim, result := make(chan struct{}, 1), make(chan error, 1)
	claim <- struct{}{}
	err := s.post(ctx, func(now time.Time) {
		select {
		case <-claim:
			err := work(now)
			s.collect(now)
			s.statusAt = time.Time{}
			s.publish(now) // so that the caller finds the status and the game as the work left them
			result <- err
		default:
		}
	})
	if err != nil {
		return err
	}
	select {
	case err := <-result:
		return err
	case <-s.running.Done():
		err = ErrEnded
	case <-ctx.Done():
		err = ctx.Err()
	}
	select {
	case <-claim:
		return err
	default:
		return <-result
	}
}
