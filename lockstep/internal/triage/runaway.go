package triage

import (
	"errors"
	"slices"
	"time"

	"github.com/tickbase/tickbase/world"
)

// Telling a runaway from an input that is only heavy, while waiting for a whole limit as seldom as can be.
// A load is a share of the limits on a tick.

const (
	wholeLoad = 1.0
	// briefLoad is what a brief trial allows the inputs that it adds.
	briefLoad = 1.0 / 32
	// Under a low limit on time it allows minBriefTime, up to maxBriefLoad.
	minBriefTime = 25 * time.Millisecond
	maxBriefLoad = 1.0 / 4
	// slightLoad is too little to be why a limit was broken.
	slightLoad = 1.0 / 50
	// Above busyLoad, the world itself leaves so little that no input is called a runaway for what later systems do.
	busyLoad = 0.5
)

var errAfterRunaway = errors.New("held back: it is slow, and follows an input of yours that ran away")

func isRunaway(err error) bool { return errors.Is(err, world.ErrRunaway) }

// share is how much of the limits a brief trial gets.
func (s *search) share() float64 { return min(2*s.load+s.brief(), wholeLoad) }

// brief is briefLoad, or more where that would be too short a time to tell a slow input from an ordinary one.
func (s *search) brief() float64 {
	if s.Time == nil {
		return briefLoad
	}
	return max(briefLoad, min(float64(minBriefTime)/float64(s.Time.Tick), maxBriefLoad))
}

// hasSlowHandler tells a handler that ran out of time from one during which the machine stalled.
func (s *search) hasSlowHandler(places []int) bool {
	return slices.ContainsFunc(s.trial(places, s.share()).Faults, func(fault *world.Error) bool { return isRunaway(fault) })
}

// convict rejects an input that has broken a whole limit.
func (s *search) convict(place int, reason error) {
	ground := RanAway
	if _, ownWork := placeOf(reason); !ownWork && s.base > busyLoad || s.isQuickAlone(place) {
		ground = Failed
	}
	s.reject(place, reason, ground)
	s.overrun = outcome{}
	s.unbilled, s.stalled = 0, 0 // its sender is held back instead
}

// isQuickAlone reports whether an input was slow only through what other players did in the same tick.
func (s *search) isQuickAlone(place int) bool {
	player := s.Inputs[place].Player
	mayRun := func(other int) bool { return s.fates[other] == kept || s.isOpen(other) }
	isOthers := func(other int) bool { return s.Inputs[other].Player != player && !IsStructural(s.Inputs[other]) }
	all := s.where(mayRun)
	if !slices.ContainsFunc(all, isOthers) {
		return false
	}
	alone := slices.DeleteFunc(all, func(other int) bool { return isOthers(other) || other > place && s.isOpen(other) })
	return firstFailure(s.trial(alone, s.share())) == nil
}

// weigh decides an input that is too slow for a brief trial.
func (s *search) weigh(place int) {
	if in := s.Inputs[place]; s.ranAway[in.Player] && !IsStructural(in) {
		s.holdBack(place)
		return
	}
	inCompany := s.load-s.base > slightLoad
	if !inCompany && s.explainsOverrun(place) {
		s.convict(place, s.overrun.err)
		return
	}
	err := s.try([]int{place}, wholeLoad).err
	s.overrun, s.stalled = outcome{}, 0
	switch {
	case !s.isOpen(place):
		s.stopIfCrowded()
	case !isRunaway(err):
		s.judge(place, err)
	case inCompany:
		s.postponeOpen() // it may fit in a tick of its own, and is the first of the next
	default:
		s.convict(place, err)
	}
}

// stopIfCrowded ends the search once the kept inputs have made the tick, and so each further trial, slow.
func (s *search) stopIfCrowded() {
	if s.load > 2*(s.base+s.brief()) {
		s.postponeOpen()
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
	trial := s.trial(others, s.share())
	return firstFailure(trial) == nil && trial.Load-s.base <= slightLoad
}
