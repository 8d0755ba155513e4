// Package triage is the policy for failing inputs: given a tick that failed, it
// decides which inputs to reject so that the rest can run. The host and the
// checker both use it, so a check rejects what a session would.
package triage

import (
	"context"
	"errors"
	"slices"

	"github.com/tickbase/tickbase/world"
)

const (
	// maxTrials bounds the trial runs for one tick. One that breaks a limit counts as runawayCost more.
	maxTrials   = 96
	runawayCost = 3
)

// Rejection is an input that the tick must go without.
type Rejection struct {
	// Place is its index among the tick's inputs.
	Place  int
	Reason error
}

// Sort takes the inputs of a tick that has just failed, and returns those to reject, in order.
// An error means that no rejection would help. The world is left as it was.
func Sort(ctx context.Context, w *world.World, inputs []world.Input, failure error) ([]Rejection, error) {
	s := &search{
		ctx: ctx, inputs: inputs, tryTick: w.Try, trialsLeft: maxTrials,
		kept: make([]bool, len(inputs)), reasons: make([]error, len(inputs)),
	}
	senders := s.groupBySender()
	if len(senders) == 0 {
		return nil, failure
	}
	if err := s.try(nil); err != nil {
		return nil, err
	}
	if errors.Is(failure, world.ErrLimit) {
		s.tryTick = w.TryBriefly
	}
	// First each sender is tried as a whole. Those at fault then get equal shares
	// of the remaining trials, so a flood of bad inputs costs only its own sender.
	culprits := s.sift(senders, failure)
	for i, culprit := range culprits {
		share := s.trialsLeft / (len(culprits) - i)
		forOthers := s.trialsLeft - share
		s.trialsLeft = share
		s.sift(slices.Collect(slices.Chunk(culprit.places, 1)), culprit.err)
		s.trialsLeft += forOthers
	}
	var rejections []Rejection
	for place, kept := range s.kept {
		if !kept {
			rejections = append(rejections, Rejection{Place: place, Reason: s.reasons[place]})
		}
	}
	return rejections, nil
}

// search grows the set of inputs with which the tick is known to run.
type search struct {
	ctx        context.Context
	inputs     []world.Input
	tryTick    func(context.Context, ...world.Input) error
	trialsLeft int
	// kept and reasons are by place.
	kept    []bool
	reasons []error
}

// groupBySender lists each player's places. It keeps joins, leaves and releases
// at once, since to reject one would leave a seat or a key stuck.
func (s *search) groupBySender() (senders [][]int) {
	senderOf := map[int]int{}
	for place, in := range s.inputs {
		if in.Kind == world.Join || in.Kind == world.Leave || in.Kind == world.Release {
			s.kept[place] = true
			continue
		}
		sender, known := senderOf[in.Player]
		if !known {
			sender = len(senders)
			senderOf[in.Player] = sender
			senders = append(senders, nil)
		}
		senders[sender] = append(senders[sender], place)
	}
	return senders
}

type failedGroup struct {
	places []int
	err    error
}

// sift takes groups that together fail. It keeps those that work, by halving, and returns the others.
func (s *search) sift(groups [][]int, failure error) (failed []failedGroup) {
	if len(groups) == 1 {
		for _, place := range groups[0] {
			s.reasons[place] = failure
		}
		return []failedGroup{{places: groups[0], err: failure}}
	}
	middle := len(groups) / 2
	for i, half := range [][][]int{groups[:middle], groups[middle:]} {
		knownToFail := i == 1 && len(failed) == 0 // the first half was not at fault
		err := failure
		if s.trialsLeft > 0 && !knownToFail {
			err = s.try(slices.Concat(half...))
		}
		if err != nil {
			failed = append(failed, s.sift(half, err)...)
		}
	}
	return failed
}

// try keeps more inputs if the tick would run with them.
func (s *search) try(places []int) error {
	with := slices.Clone(s.kept)
	for _, place := range places {
		with[place] = true
	}
	var inputs []world.Input
	for place, in := range s.inputs {
		if with[place] {
			inputs = append(inputs, in)
		}
	}
	err := s.tryTick(s.ctx, inputs...)
	s.trialsLeft--
	if err == nil {
		s.kept = with
	} else if errors.Is(err, world.ErrLimit) {
		s.trialsLeft -= runawayCost
	}
	return err
}
