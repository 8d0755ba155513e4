package checker

import (
	"context"
	"errors"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// passOnPrints follows a tick, or the making of a world.
func (o Options) passOnPrints(w *world.World) {
	for _, line := range w.Prints() {
		o.Print(event.Print(line))
	}
}

// observe follows each tick of a world whose history serves nothing else. The error is a failed assertion.
func (o Options) observe(ctx context.Context, w *world.World) error {
	o.passOnPrints(w)
	err := w.Assert(ctx)
	w.History().ForgetBefore(w.Tick())
	return err
}

// prepareToObserve keeps the tick before, from which a failed assertion is traced to its system.
func prepareToObserve(w *world.World) {
	if len(w.Game().Assertions) > 0 {
		w.History().Keep(historyBytes)
	}
}

// assertionReport words a failed assertion. Any other error is passed on.
func assertionReport(w *world.World, err error) (Report, error) {
	if !errors.Is(err, world.ErrAssertion) {
		return Report{}, err
	}
	return Report{Tick: w.Tick(), Hash: event.Hash(w.Hash()), Message: err.Error()}, nil
}
