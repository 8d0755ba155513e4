package triage

import (
	"context"
	"errors"
	"slices"

	"github.com/tickbase/tickbase/world"
)

// search grows the set of inputs with which the tick is known to run.
// Its trials are brief, but for one of the tick without actions, and one of each input that is too slow for that.
type search struct {
	Case
	docket
	bill
	ctx context.Context

	// base is the load of the tick without its players' actions, and load that with the kept ones.
	base, load float64
	// overrun is the tick that used up a whole limit, until an input is blamed for it.
	overrun outcome
}

// outcome is how a tick went with the inputs of some places.
type outcome struct {
	places []int
	err    error
}

func (s *search) run() error {
	all := s.where(s.isOpen)
	s.noteRun(s.Failure, false)
	place, blamed := placeOf(s.Failure)
	if blamed && isRunaway(s.Failure) && s.hasSlowHandler(all) {
		s.convict(place, s.Failure)
	} else if isRunaway(s.Failure) {
		s.overrun = outcome{places: all, err: s.Failure}
	}
	if blamed && s.try(all, s.share()).err == nil {
		return nil
	}
	if err := s.keepStructure(); err != nil {
		return err
	}
	s.settle(all, outcome{}) // a tick that ran out of time must fail again, since the machine may only have stalled
	return nil
}

// keepStructure keeps the joins, leaves and releases if the tick runs with those alone.
// An error means that it does not run with no input either.
func (s *search) keepStructure() error {
	structure := s.where(func(place int) bool { return IsStructural(s.Inputs[place]) })
	err := s.try(structure, wholeLoad).err
	if err != nil && len(structure) > 0 {
		err = s.try(nil, wholeLoad).err
	}
	s.base = s.load
	return err
}

// settle decides inputs, by halving. An earlier failure spares it a trial, if that was of exactly the same inputs.
func (s *search) settle(given []int, known outcome) {
	places := s.stillOpen(given)
	if len(places) == 0 || s.ctx.Err() != nil {
		return
	}
	if !slices.Equal(known.places, s.keptWith(places)) {
		known = s.try(places, s.share())
	}
	left := s.stillOpen(places) // the trial may have decided some
	switch {
	case known.err == nil:
		s.stopIfCrowded()
	case len(places) == 1 && len(left) == 1:
		s.judge(left[0], known.err)
	default:
		middle := len(left) / 2
		s.settle(left[:middle], known)
		s.settle(left[middle:], known)
		return
	}
	s.stopIfLate()
}

// judge decides the one input that makes the tick fail after those that are kept.
func (s *search) judge(place int, failure error) {
	if isRunaway(failure) {
		s.weigh(place)
		return
	}
	s.reject(place, failure, Failed)
	s.charge([]int{place})
}

// try runs the tick with more inputs, less those that fail in their own handlers. If it runs, they are all decided.
// If not, a handler's failure is forgotten: it may have been a clash with an input that is yet to be rejected.
func (s *search) try(places []int, share float64) outcome {
	failing := map[int]error{}
	for {
		tried := slices.DeleteFunc(s.keptWith(places), func(place int) bool { return failing[place] != nil })
		trial := s.trial(tried, share)
		if trial.Err != nil {
			return outcome{places: tried, err: trial.Err}
		}
		if len(trial.Faults) == 0 {
			s.accept(tried, failing, trial.Load)
			return outcome{places: tried}
		}
		var faulty []int
		for _, fault := range trial.Faults {
			index, _ := fault.Input()
			place := tried[index]
			switch {
			case s.fates[place] == kept, isRunaway(fault) && share < wholeLoad:
				return outcome{places: tried, err: fault} // it ran without the new ones, or may only be heavy
			case isRunaway(fault):
				s.convict(place, fault)
				share = s.share()
			case IsStructural(s.Inputs[place]):
				s.reject(place, fault, Failed)
			default:
				failing[place] = fault
				faulty = append(faulty, place)
			}
		}
		s.charge(faulty)
		s.closeOverdrawn(failing)
	}
}

// trial runs the tick with just these inputs, and decides nothing.
func (s *search) trial(places []int, share float64) world.Trial {
	trial := s.World.Try(s.ctx, share, s.inputsAt(places)...)
	s.noteRun(firstFailure(trial), share == wholeLoad)
	return trial
}

func (s *search) accept(places []int, failing map[int]error, load float64) {
	for _, place := range places {
		s.fates[place] = kept
	}
	for place, reason := range failing {
		s.reject(place, reason, Failed)
	}
	s.load = load
}

// placeOf is the input that a failure of the tick names.
func placeOf(failure error) (place int, known bool) {
	if fault, ok := errors.AsType[*world.Error](failure); ok {
		return fault.Input()
	}
	return 0, false
}
