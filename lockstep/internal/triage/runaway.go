package triage

import (
	"errors"
	"slices"

	"github.com/tickbase/tickbase/world"
)

// Telling a runaway from an input that is only heavy, while waiting for a whole limit as seldom as can be.
// A load is a share of the limits on a tick.

const (
	// briefLoad is what a brief trial allows the inputs that it adds.
	briefLoad = 1.0 / 32
	// slightLoad is too little to be why a limit was broken.
	slightLoad = 1.0 / 50
	// Above busyLoad, the world itself leaves so little that no input is called a runaway for what later systems do.
	busyLoad = 0.5
)

var errAfterRunaway = errors.New("held back: it is slow, and follows an input of yours that ran away")

// overrun is a run that used up a whole limit.
type overrun struct {
	places []int
	err    error
}

func isRunaway(err error) bool { return errors.Is(err, world.ErrRunaway) }

// share is how much of the limits the next trial gets.
func (s *search) share() float64 {
	if !s.wary {
		return 1
	}
	return min(2*s.load+briefLoad, 1)
}

func (s *search) noteOverrun(places []int, err error) {
	s.wary = true
	s.overrun = overrun{places: places, err: err}
}

func (s *search) convict(place int, reason error) {
	ground := RanAway
	if _, ownWork := placeOf(reason); !ownWork && s.base > busyLoad {
		ground = Failed
	}
	s.reject(place, reason, ground)
	s.wary = true
	s.overrun = overrun{}
	s.excuse() // its sender is held back instead
}

// weigh decides an input with which a trial ran out of steps, time or memory.
func (s *search) weigh(place int) {
	if in := s.Inputs[place]; s.ranAway[in.Player] && !IsStructural(in) {
		s.holdBack(place)
		return
	}
	crowded := s.load-s.base > slightLoad
	if !crowded && s.explainsOverrun(place) {
		s.convict(place, s.overrun.err)
		return
	}
	if crowded {
		if err := s.tryAlone(place); isRunaway(err) {
			s.convict(place, err)
			return
		}
	}
	err := s.try([]int{place}, 1)
	s.overrun = overrun{}
	switch {
	case !s.isOpen(place):
	case !isRunaway(err):
		s.reject(place, err, Failed)
	case crowded:
		s.postpone(place) // it fits in a tick, but not in this one
	default:
		s.convict(place, err)
	}
}

// holdBack rejects the rest of what a runaway's sender has sent, since each could take as long again.
func (s *search) holdBack(first int) {
	for _, place := range s.stillOpen(s.fromOn(first)) {
		if !IsStructural(s.Inputs[place]) {
			s.reject(place, errAfterRunaway, Follows)
		}
	}
}

// explainsOverrun reports whether all the other inputs of the overrun are slight, so that this one need not run again.
func (s *search) explainsOverrun(place int) bool {
	unexamined := func(other int) bool { return s.fates[other] == postponed }
	if !slices.Contains(s.overrun.places, place) || slices.ContainsFunc(s.overrun.places, unexamined) {
		return false
	}
	others := slices.DeleteFunc(s.keptWith(s.overrun.places), func(other int) bool { return other == place })
	trial := s.World.Try(s.ctx, s.share(), s.inputsAt(others)...)
	return firstFailure(trial) == nil && trial.Load-s.base <= slightLoad
}

// tryAlone runs the tick with no action but one, and decides nothing.
func (s *search) tryAlone(place int) error {
	alone := s.where(func(other int) bool { return other == place || s.fates[other] == kept && IsStructural(s.Inputs[other]) })
	return firstFailure(s.World.Try(s.ctx, 1, s.inputsAt(alone)...))
}
