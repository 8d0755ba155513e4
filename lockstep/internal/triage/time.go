package triage

import (
	"slices"
	"time"
)

// The time of a search is charged to the senders of the inputs that it finds to fail.

// charge shares the time since the last charge among inputs that have failed.
// It postpones what is left of a sender that has used its allowance.
func (s *search) charge(places []int) {
	if s.Time == nil || len(places) == 0 {
		return
	}
	each := s.lap() / time.Duration(len(places))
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

// excuse charges nobody for the time since the last charge.
func (s *search) excuse() {
	if s.Time != nil {
		s.lap()
	}
}

// lap is the time since it was last called.
func (s *search) lap() time.Duration {
	now := s.Time.Now()
	took := now.Sub(s.chargedAt)
	s.chargedAt = now
	return took
}

func (s *search) overdrawn(player int) bool {
	return s.Time != nil && s.spent[player] > s.Time.Allowance(player)
}

// late reports whether the search has passed its deadline.
func (s *search) late() bool { return s.Time != nil && s.chargedAt.After(s.Time.Deadline) }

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
	if !s.late() {
		return
	}
	for place := range s.Inputs {
		if s.isOpen(place) {
			s.postpone(place)
		}
	}
}
