package triage_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/world"
)

// The baseline is one tick of 200 inputs that all pass. The subject fails, is sorted, and runs without the 100 that failed.
func BenchmarkATickWith100FailingInputsAmong200(b *testing.B) {
	for _, action := range []string{"abort", "rollback", "later"} {
		b.Run(action, func(b *testing.B) {
			w, err := world.New(b.Context(), world.Game{
				Name:  "g",
				Setup: "CREATE TABLE purse(player INTEGER PRIMARY KEY, gold CHECK (gold >= 0))",
				Systems: []world.System{
					world.On("abort", "REPLACE INTO purse VALUES (:player, :x)"),
					world.On("rollback", "DELETE FROM purse WHERE player = :player; INSERT OR ROLLBACK INTO purse VALUES (:player, :x)"),
					world.SQL("later", "REPLACE INTO purse SELECT player_id, x FROM input WHERE action = 'later'"),
				},
			}, world.Options{})
			testkit.Must(b, err)
			defer w.Close()
			var plain, mixed, good []world.Input
			for player := 1; player <= 200; player++ {
				plain = append(plain, labour(player, action, 1))
				mixed = append(mixed, labour(player, action, float64(player%2-1)))
				if player%2 == 1 {
					good = append(good, mixed[player-1])
				}
			}
			failing := func() {
				verdict, err := triage.Sort(b.Context(), triage.Case{World: w, Inputs: mixed, Failure: w.Step(b.Context(), mixed...)})
				testkit.Must(b, err)
				testkit.Equal(b, "rejections", len(verdict.Rejections), 100)
				testkit.Must(b, w.Step(b.Context(), good...))
			}
			testkit.Compare(b, 1, "tick", testkit.Timed(failing), testkit.Timed(func() { testkit.Must(b, w.Step(b.Context(), plain...)) }))
		})
	}
}
