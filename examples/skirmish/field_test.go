package skirmish_test

import (
	"testing"

	"github.com/tickbase/tickbase/examples/skirmish"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

const hz = 20

// field is a world with players, who are numbered from 1.
type field struct {
	*world.World
	t       testing.TB
	players int
}

func newField(t testing.TB, seed uint64, players int) *field {
	w, err := world.New(t.Context(), skirmish.Game(), world.Options{Seed: seed})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	f := &field{World: w, t: t}
	for range players {
		f.join()
	}
	return f
}

func (f *field) join() {
	f.players++
	f.run(1, world.Input{Kind: world.Join, Player: f.players, Data: "someone"})
}

// run gives the inputs to the first of the ticks.
func (f *field) run(ticks int, inputs ...world.Input) {
	f.t.Helper()
	for range ticks {
		testkit.Must(f.t, f.Step(f.t.Context(), inputs...))
		inputs = nil
	}
}

func (f *field) exec(sql string) {
	f.t.Helper()
	testkit.Must(f.t, f.Exec(f.t.Context(), sql))
}

func (f *field) number(sql string) (number float64) {
	f.t.Helper()
	testkit.Must(f.t, f.View(f.t.Context(), func(v *world.View) error {
		rows, err := world.Select[float64](v, "SELECT ("+sql+")")
		if err == nil {
			number = rows[0]
		}
		return err
	}))
	return number
}

// playUntil has bots play for some players until a query is true, and fails if that takes longer than the seconds given.
func (f *field) playUntil(sql string, seconds int, bots ...int) {
	f.t.Helper()
	for tick := 0; tick%hz != 0 || f.number(sql) == 0; tick++ {
		if tick > seconds*hz {
			f.t.Fatalf("after %d seconds, still not: %s", seconds, sql)
		}
		var inputs []world.Input
		for _, bot := range bots {
			testkit.Must(f.t, f.View(f.t.Context(), func(v *world.View) error {
				v.Player = bot
				played, err := v.BotInputs()
				inputs = append(inputs, played...)
				return err
			}))
		}
		f.run(1, inputs...)
	}
}

// battle has begun, between two players.
func battle(t testing.TB) *field {
	f := newField(t, 1, 2)
	f.exec("UPDATE match SET phase = 'battle', round = 1")
	f.run(1)
	return f
}

// picture is what a peer draws, after its frame systems have run.
func (f *field) picture(local *world.Local) (shapes []world.Shape) {
	f.t.Helper()
	_, err := local.Frame(f.t.Context(), f.World, 0)
	testkit.Must(f.t, err)
	testkit.Must(f.t, local.View(f.t.Context(), f.World, func(v *world.View) (err error) {
		shapes, err = v.Shapes(nil)
		return err
	}))
	return shapes
}
