package gui

import (
	"errors"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/world"
)

func TestARepeatedRejectionShowsOnlyItsCauseAndOnce(t *testing.T) {
	var n news.Feed
	for tick := range int64(3) {
		fault := world.Error{File: "g.sql", Line: 17, System: "on fire", Tick: tick + 1, Err: errors.New("no ammo")}
		n.Hear(event.Rejected{Action: "fire", Message: fault.Error(), Reason: "CHECK constraint failed: no ammo"})
	}
	testkit.Equal(t, "toasts", len(n.Read().Toasts), 1)
	testkit.Equal(t, "text", n.Read().Toasts[0].Text, "no ammo")
}

func TestARejectionWithoutAReasonShowsItsMessage(t *testing.T) {
	var n news.Feed
	n.Hear(event.Rejected{Action: "fire", Message: "not now"})
	testkit.Equal(t, "text", n.Read().Toasts[0].Text, "not now")
}
