package replica

import (
	"slices"

	"github.com/tickbase/tickbase/proto"
)

// CloneState copies a state, with the lists that [proto.State.Apply] changes in place.
func CloneState(s proto.State) proto.State {
	s.Waiting = slices.Clone(s.Waiting)
	s.Bans = slices.Clone(s.Bans)
	s.Seats = slices.Clone(s.Seats)
	for i := range s.Seats {
		s.Seats[i].Refusals = slices.Clone(s.Seats[i].Refusals)
	}
	return s
}
