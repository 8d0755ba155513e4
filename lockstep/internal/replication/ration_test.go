package replication

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestARationDoublesAfterAQuickTickOrManySlowOnesAndEndsWithThePile(t *testing.T) {
	quick, slow := func() bool { return true }, func() bool { return false }
	r := ration{due: true}
	r.ticked(true, quick)
	testkit.Equal(t, "at first", r.each, 1)
	r.ticked(true, quick)
	testkit.Equal(t, "after a quick tick", r.each, 2)
	for range maxSlowTicks {
		r.ticked(true, slow)
	}
	testkit.Equal(t, "a third input, after slow ticks", r.allows(3), false)
	r.ticked(true, slow)
	testkit.Equal(t, "after too many", r.each, 4)
	r.ticked(false, slow)
	testkit.Equal(t, "any number, once nothing waits", r.allows(1000), true)
}
