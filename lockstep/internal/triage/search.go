package triage

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickbase/tickbase/world"
)

// search grows the set of inputs with which the tick is known to run.
type search struct {
	Case
	docket
	ctx context.Context

	// base is the load of the tick without its players' actions, and load that with the kept ones.
	base, load float64
	// wary is set once a whole limit has been used up. Trials are brief from then on.
	wary bool
	// overrun is such a failure that no input has been blamed for yet.
	overrun overrun

	spent     map[int]time.Duration
	chargedAt time.Time
}

func (s *search) run() error {
	all := s.where(s.isOpen)
	failure := s.Failure
	place, blamed := placeOf(failure)
	if blamed && isRunaway(failure) {
		s.convict(place, failure)
	} else if isRunaway(failure) {
		s.noteOverrun(all, failure)
	}
	if blamed {
		failure = s.try(all, s.share())
	}
	if failure == nil {
		return nil
	}
	if err := s.keepStructure(); err != nil {
		return err
	}
	if s.wary {
		failure = nil // a brief trial may fail otherwise
	}
	s.settle(all, failure)
	return nil
}

// keepStructure keeps the joins, leaves and releases if the tick runs with those alone.
// An error means that it does not run with no input either.
func (s *search) keepStructure() error {
	structure := s.where(func(place int) bool { return IsStructural(s.Inputs[place]) })
	err := s.try(structure, 1)
	if err != nil && len(structure) > 0 {
		err = s.try(nil, 1)
	}
	s.base = s.load
	return err
}

// settle decides inputs, by halving. Failure, unless nil, is known to be what the tick gives with them.
// It reports whether they passed as a whole.
func (s *search) settle(given []int, failure error) (passed bool) {
	places := s.stillOpen(given)
	if len(places) == 0 || s.ctx.Err() != nil {
		return false
	}
	if failure == nil || len(places) < len(given) {
		failure = s.try(places, s.share())
	}
	if failure == nil {
		return true
	}
	places = s.stillOpen(places) // the trial may have decided some
	if len(places) == 1 {
		s.judge(places[0], failure)
		return false
	}
	middle := len(places) / 2
	if !s.settle(places[:middle], nil) {
		failure = nil // the first half may have been the only cause
	}
	s.settle(places[middle:], failure)
	return false
}

// judge decides the one input that makes the tick fail after those that are kept.
func (s *search) judge(place int, failure error) {
	if isRunaway(failure) {
		s.weigh(place)
		s.excuse()
	} else {
		s.reject(place, failure, Failed)
		s.charge([]int{place})
	}
	s.stopIfLate()
}

// try runs the tick with more inputs, less those that fail in their own handlers. If it runs, they are all decided.
// If not, a handler's failure is forgotten: it may have been a clash with an input that is yet to be rejected.
func (s *search) try(places []int, share float64) error {
	failing := map[int]error{}
	for {
		tried := slices.DeleteFunc(s.keptWith(places), func(place int) bool { return failing[place] != nil })
		trial := s.World.Try(s.ctx, share, s.inputsAt(tried)...)
		if trial.Err != nil {
			if share == 1 && isRunaway(trial.Err) {
				s.noteOverrun(tried, trial.Err)
			}
			return trial.Err
		}
		if len(trial.Faults) == 0 {
			s.accept(tried, failing, trial.Load)
			return nil
		}
		var faulty []int
		for _, fault := range trial.Faults {
			index, _ := fault.Input()
			place := tried[index]
			switch {
			case isRunaway(fault) && share < 1:
				return fault // it may only be heavy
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
