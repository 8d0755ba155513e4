package quota

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestARationDoublesAfterAQuickTickOrManySlowOnesAndEndsWithThePile(t *testing.T) {
	quick, slow := func() bool { return true }, func() bool { return false }
	var r Ration
	r.Impose()
	r.Ticked(true, quick)
	testkit.Equal(t, "at first", r.each, 1)
	r.Ticked(true, quick)
	testkit.Equal(t, "after a quick tick", r.each, 2)
	for range maxSlowTicks {
		r.Ticked(true, slow)
	}
	testkit.Equal(t, "a third input, after slow ticks", r.Allows(3), false)
	r.Ticked(true, slow)
	testkit.Equal(t, "after too many", r.each, 4)
	r.Ticked(false, slow)
	testkit.Equal(t, "any number, once nothing waits", r.Allows(1000), true)
}
