package swarm_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tickbase/tickbase/examples/swarm"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

// meadow has two players, whose rings are at 330, 720 and at 2230, 720.
type meadow struct {
	*world.World
	t *testing.T
}

func start(t *testing.T) meadow {
	t.Parallel()
	w, err := world.New(t.Context(), swarm.Game(), world.Options{Seed: 1})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	m := meadow{World: w, t: t}
	m.run(2, world.Input{Kind: world.Join, Player: 1, Data: "ada"}, world.Input{Kind: world.Join, Player: 2, Data: "bo"})
	return m
}

// run gives the inputs to the first of the ticks.
func (m meadow) run(ticks int, inputs ...world.Input) {
	m.t.Helper()
	for range ticks {
		testkit.Must(m.t, m.Step(m.t.Context(), inputs...))
		inputs = nil
	}
}

func (m meadow) hold(player int, action string, x, y float64) {
	m.run(1, world.Input{Kind: world.Point, Player: player, X: x, Y: y}, world.Input{Kind: world.Press, Player: player, Action: action})
}

func (m meadow) number(sql string) (number float64) {
	m.t.Helper()
	testkit.Must(m.t, m.View(m.t.Context(), func(v *world.View) error {
		rows, err := world.Select[float64](v, sql)
		if err == nil {
			number = rows[0]
		}
		return err
	}))
	return number
}

func (m meadow) around(x, y float64) float64 {
	return m.number(fmt.Sprintf("SELECT count(*) FROM Position WHERE abs(x - %v) < 60 AND abs(y - %v) < 60", x, y))
}

func TestALanternLuresAndScaresOnColumns(t *testing.T) {
	m := start(t)
	testkit.Equal(t, "fireflies", m.number("SELECT count(*) FROM Position"), 200_000)
	lured, scared := m.around(900, 700), m.around(1700, 700)
	m.hold(1, "lure", 900, 700)
	m.hold(2, "scare", 1700, 700)
	m.run(45)
	testkit.Equal(t, "twice as many at the lure", m.around(900, 700) > 2*lured, true)
	testkit.Equal(t, "half as many at the scare", m.around(1700, 700) < scared/2, true)
	testkit.Equal(t, "tame outside a ring", m.number("SELECT count(*) FROM Home WHERE ring > 0"), 0)
	for i, use := range m.ColumnUse() {
		testkit.Equal(t, m.Game().Systems[i].Name(), use.WhyNot, "")
	}
}

func TestWhoeverHasTamedTheMostWinsTheNight(t *testing.T) {
	m := start(t)
	m.hold(1, "lure", 2230, 720) // in the other's ring
	m.hold(2, "lure", 2230, 720)
	m.run(36)
	testkit.Equal(t, "the second ring has a flock", m.number("SELECT fireflies FROM ring WHERE id = 2") > 2000, true)
	testkit.Equal(t, "the first one's", m.number("SELECT count(*) FROM Home WHERE ring = 1"), 0)
	testkit.Must(t, m.Exec(t.Context(), "UPDATE night SET clock = 90"))
	m.run(1)
	testkit.Equal(t, "winner", m.number("SELECT winner FROM night"), 2)
	testkit.Must(t, m.Exec(t.Context(), "UPDATE night SET clock = 96"))
	m.run(1)
	testkit.Equal(t, "tame in the next night", m.number("SELECT count(*) FROM Home WHERE ring > 0"), 0)
}

func TestNoInputStopsTheGame(t *testing.T) {
	m := start(t)
	m.hold(1, "lure", math.MaxFloat64, -math.MaxFloat64)
	m.run(2, world.Input{Player: 2, Action: "aim", NoX: true, Data: "lure"}, world.Input{Player: 2, Action: "aim", X: 1e308, Y: 1e308})
	m.run(2, world.Input{Kind: world.Leave, Player: 1}, world.Input{Kind: world.Join, Player: 3, Data: "cy"})
	testkit.Equal(t, "who has the ring of the player who left", m.number("SELECT player_id FROM ring WHERE id = 1"), 3)
	m.run(2, world.Input{Kind: world.Leave, Player: 2}, world.Input{Kind: world.Leave, Player: 3})
}

func TestACloseViewShowsEveryFireflyAndAWideOneASample(t *testing.T) {
	m := start(t)
	drawn := func(x, y, w, h float64) (count float64) {
		testkit.Must(t, m.View(t.Context(), func(v *world.View) error {
			v.ViewX, v.ViewY, v.ViewW, v.ViewH = x, y, w, h
			shapes, err := v.Shapes(nil)
			count = float64(len(slices.DeleteFunc(shapes, func(s world.Shape) bool { return s.ID <= 0 })))
			return err
		}))
		return count
	}
	testkit.Equal(t, "in the whole meadow", drawn(0, 0, 2560, 1440), 12_000)
	const margin = 9
	testkit.Equal(t, "close up", drawn(840+margin, 640+margin, 120-2*margin, 120-2*margin), m.around(900, 700))
}

func TestTheTestsInItsFile(t *testing.T) { check.Rules(t, swarm.Game()) }
