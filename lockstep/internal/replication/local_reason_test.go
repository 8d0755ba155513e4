package replication

import (
	"errors"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestAReasonLosesItsPlaceAndNothingElse(t *testing.T) {
	for _, fault := range []world.Error{
		{File: "g.sql", Line: 17, System: "on fire", Tick: 3},
		{Line: 1, System: "on fire", Tick: 3},
		{Tick: 3},
	} {
		fault.Err = errors.New("no ammo until tick 9: wait")
		testkit.Equal(t, fault.Error(), withoutPlace(fault.Error()), fault.Err.Error())
	}
	testkit.Equal(t, "no fault", withoutPlace("too many inputs: wait"), "too many inputs: wait")
}
