package gui

import (
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

func TestTheStatsPlotPredictionOnceThereHasBeenAny(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.panel.ToggleStats()
	shownAfter := func(status event.Status) string {
		r.scene.Now = r.scene.Now.Add(time.Second)
		r.panel.Observe(status, false, r.scene.Now)
		r.paint()
		return r.shownText()
	}
	testkit.Equal(t, "it shows at first", strings.Contains(shownAfter(event.Status{}), "PREDICTION"), false)
	testkit.Has(t, shownAfter(event.Status{Prediction: event.Prediction{Reach: 9, Shortened: true, Error: 42.5}}),
		"PREDICTION", "shortened", "Reach", "9 ticks", "Error", "42.5")
	testkit.Has(t, shownAfter(event.Status{FairDelay: 80 * time.Millisecond}), "up to 9 ticks", "up to 42.5", "Your inputs wait", "80")
}
