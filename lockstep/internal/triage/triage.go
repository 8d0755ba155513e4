// Package triage is the policy for failing inputs: given a tick that failed, it
// decides which inputs to reject so that the rest can run. The host and the
// checker both use it, so a check rejects what a session would.
//
// One trial finds the inputs that fail in their own handlers. For a failure in a later system it
// halves the inputs, in order, so each is judged after those before it that are kept. An input is
// rejected only for what it, or its sender, was shown to do. What there is no time to judge is postponed.
package triage

import (
	"cmp"
	"context"
	"time"

	"github.com/tickbase/tickbase/world"
)

// Case is a tick that has just failed.
type Case struct {
	World   *world.World
	Inputs  []world.Input
	Failure error
	// Time bounds the search. If it is nil, every input is judged.
	Time *TimeLimits
}

// TimeLimits keep one player's failing inputs from holding up the others.
type TimeLimits struct {
	Now func() time.Time
	// Tick is the limit on one tick's time.
	Tick time.Duration
	// Start is when the tick that failed began. After Deadline, the inputs that are left are postponed.
	Start, Deadline time.Time
	// Allowance is how long may be spent on one player's failing inputs, before the rest of them are postponed.
	Allowance func(player int) time.Duration
}

// Verdict says what the tick must go without. Its lists are in the order of the inputs.
type Verdict struct {
	Rejections []Rejection
	// Postponed are the places of inputs for a later tick. No later input of the same player runs before them.
	Postponed []int
	// Crowded is set if inputs were postponed because there were too many for one tick.
	Crowded bool
	// Spent is the time that each player's failing inputs took, runaways aside.
	Spent map[int]time.Duration
}

// Rejection is an input that will never run.
type Rejection struct {
	// Place is its index among the tick's inputs.
	Place  int
	Reason error
	Ground Ground
}

// Ground is why an input is rejected.
type Ground uint8

// The grounds.
const (
	// Failed is an input with which the tick fails. That may be nobody's fault, as in a full world.
	Failed Ground = iota
	// RanAway is an input that alone breaks the limit on steps, time or memory.
	RanAway
	// Follows is an input whose sender's join was rejected, or a slow one whose sender has just sent a runaway.
	Follows
)

// Sort judges the inputs, and leaves the world as it was.
// An error means that the tick fails even without them; the verdict is then what was found before.
func Sort(ctx context.Context, c Case) (Verdict, error) {
	if len(c.Inputs) == 0 {
		return Verdict{}, c.Failure
	}
	s := &search{ctx: ctx, Case: c, docket: newDocket(c.Inputs), bill: bill{spent: map[int]time.Duration{}}}
	if c.Time != nil {
		s.now = c.Time.Start
	}
	err := s.run()
	s.chargeTheRest()
	verdict := s.verdict()
	verdict.Spent, verdict.Crowded = s.spent, s.cutShort
	return verdict, cmp.Or(ctx.Err(), err)
}
