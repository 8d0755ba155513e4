package triage

import (
	"slices"
	"time"
)

// The time of a search is charged to the senders of the inputs that it finds to fail.

// bill is the time that a search has taken.
type bill struct {
	// now is when the last run ended.
	now time.Time
	// unbilled is what the inputs that are next found to fail will be charged.
	unbilled time.Duration
	// stalled is the time of the brief trials that have broken their limit, until the slow input is found.
	stalled time.Duration
	spent   map[int]time.Duration
}

// noteRun bills a run of the tick that has just ended. It may have been slow through anyone's input, so only a
// brief trial's time counts, and none if it broke a limit. But if one slow input was tried and failed, all is its own.
func (s *search) noteRun(failure error, isWhole bool) {
	if s.Time == nil {
		return
	}
	before := s.now
	s.now = s.Time.Now()
	took := s.now.Sub(before)
	brief := time.Duration((2*s.base + s.brief()) * float64(s.Time.Tick))
	switch {
	case isRunaway(failure):
		s.stalled += min(took, 2*brief)
	case isWhole && failure != nil && took > brief:
		s.unbilled += s.stalled + 2*took // it took as long in the tick that failed
	default:
		s.unbilled += min(took, brief)
	}
}

// charge shares what is unbilled among inputs that have failed.
// It postpones what is left of a sender that has used its allowance.
func (s *search) charge(places []int) {
	if s.Time == nil || len(places) == 0 {
		return
	}
	each := s.unbilled / time.Duration(len(places))
	s.unbilled = 0
	lastOf := map[int]int{}
	for _, place := range places {
		player := s.Inputs[place].Player
		s.spent[player] += each
		lastOf[player] = max(lastOf[player], place)
	}
	for player, last := range lastOf {
		if !s.overdrawn(player) {
			continue
		}
		rest := s.stillOpen(slices.DeleteFunc(s.fromOn(last), func(place int) bool { return place == last }))
		if len(rest) > 0 {
			s.postpone(rest[0])
		}
	}
}

// chargeTheRest bills what came after the last failure was found, since without the failures the tick would have run once.
func (s *search) chargeTheRest() {
	if !s.cutShort {
		s.unbilled += s.stalled
	}
	failed := slices.DeleteFunc(slices.Clone(s.rejections), func(r Rejection) bool { return r.Ground != Failed || isRunaway(r.Reason) })
	for _, r := range failed {
		s.spent[s.Inputs[r.Place].Player] += s.unbilled / time.Duration(len(failed))
	}
}

func (s *search) overdrawn(player int) bool {
	return s.Time != nil && s.spent[player] > s.Time.Allowance(player)
}

// late reports whether the search has passed its deadline.
func (s *search) late() bool { return s.Time != nil && s.now.After(s.Time.Deadline) }

// closeOverdrawn makes a handler's failure final where there is no time to run it again.
func (s *search) closeOverdrawn(failing map[int]error) {
	for place, reason := range failing {
		if s.late() || s.overdrawn(s.Inputs[place].Player) {
			s.reject(place, reason, Failed)
		}
	}
	s.stopIfLate()
}

// stopIfLate postpones all that is still open. Call it only once something is decided, so that each search gets further.
func (s *search) stopIfLate() {
	if s.late() {
		s.postponeOpen()
	}
}
