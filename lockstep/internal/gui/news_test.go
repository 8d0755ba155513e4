package gui

import (
	"errors"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func TestARepeatedRejectionShowsOnlyItsCauseAndOnce(t *testing.T) {
	var n news
	for tick := range int64(3) {
		fault := world.Error{File: "g.sql", Line: 17, System: "on fire", Tick: tick + 1, Err: errors.New("no ammo")}
		n.hear(event.Rejected{Action: "fire", Message: fault.Error(), Reason: "CHECK constraint failed: no ammo"})
	}
	testkit.Equal(t, "toasts", len(n.read().toasts), 1)
	testkit.Equal(t, "text", n.read().toasts[0].text, "no ammo")
}

func TestARejectionWithoutAReasonShowsItsMessage(t *testing.T) {
	var n news
	n.hear(event.Rejected{Action: "fire", Message: "not now"})
	testkit.Equal(t, "text", n.read().toasts[0].text, "not now")
}
