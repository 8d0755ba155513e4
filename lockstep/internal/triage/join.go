package triage

import (
	"context"
	"slices"

	"github.com/tickbase/tickbase/world"
)

// Refusal says why the next tick would fail with a join, after the inputs that wait for it.
// It takes little time, so nil is no promise: [Sort] may still reject the join.
func Refusal(ctx context.Context, w *world.World, waiting []world.Input, join world.Input) error {
	if firstFailure(w.Try(ctx, briefLoad, join)) == nil {
		return nil
	}
	// It may be taking the place of someone who leaves in that tick, or the tick may fail without it too.
	before := slices.DeleteFunc(slices.Clone(waiting), func(in world.Input) bool { return !IsStructural(in) })
	err := firstFailure(w.Try(ctx, briefLoad, append(before, join)...))
	if err == nil || isRunaway(err) || firstFailure(w.Try(ctx, briefLoad, before...)) != nil {
		return nil
	}
	return err
}

func firstFailure(trial world.Trial) error {
	if len(trial.Faults) > 0 {
		return trial.Faults[0]
	}
	return trial.Err
}
