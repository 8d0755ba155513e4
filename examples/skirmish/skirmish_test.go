package skirmish_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/examples/skirmish"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

func TestTheTestsInItsFiles(t *testing.T) {
	t.Parallel()
	check.Rules(t, skirmish.Game())
}

// noWarnings fails on a warning, which check.Test only logs.
type noWarnings struct{ *testing.T }

func (t noWarnings) Log(report ...any) {
	if strings.Contains(fmt.Sprint(report...), "warning") {
		t.Error(report...)
	}
}

// These ticks reach the first fight.
func TestItIsDeterministicAndGetsNoWarning(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	check.Test(noWarnings{t}, skirmish.Game, check.Options{Ticks: 40 * hz})
}

func TestANewcomerWhoOnlyClicksReadyFightsWithinAMinute(t *testing.T) {
	t.Parallel()
	f := newField(t, 1, 3)
	f.run(1, world.Input{Player: 1, Action: "ready"})
	f.playUntil("SELECT count(*) FROM Body WHERE seat = 1 AND hurt_at > 0", 50, 2, 3)
}

func TestABotBeatsAPlayerWhoDoesNothing(t *testing.T) {
	t.Parallel()
	f := newField(t, 1, 2)
	f.run(1, world.Input{Player: 1, Action: "ready"})
	f.playUntil("SELECT phase = 'over' FROM match", 180, 2)
	testkit.Equal(t, "winner", f.number("SELECT winner FROM match"), 2)
	testkit.Equal(t, "kinds that the bot has", f.number("SELECT count(DISTINCT kind) FROM Body WHERE team = 2"), 6)
}

func TestBotsEvenTheTeamsAndStartByThemselves(t *testing.T) {
	t.Parallel()
	f := newField(t, 1, 2)
	f.run(1, world.Input{Player: 2, Action: "team", Data: "1"})
	testkit.Equal(t, "in the red team", f.number("SELECT players FROM roster WHERE id = 2"), 0)
	f.playUntil("SELECT count(DISTINCT team) = 2 FROM seat WHERE has_base", 20, 1, 2)
}

// A rejected input fails its tick, which a host then runs without it. One that is taken must fail no later tick, and no picture.
func TestNoInputStopsTheGame(t *testing.T) {
	t.Parallel()
	f := battle(t)
	local := world.Local{Player: 1}
	everyone := `{"units": [20, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 1e999, [], {}], "target": `
	data := []string{"", "\x00", "tower", "mine", "1", "[", `{"units": {}}`, everyone + "[1]}", everyone + "1e999}", everyone + "21}"}
	places := []world.Input{{NoX: true, NoY: true}, {X: math.MaxFloat64, Y: -math.MaxFloat64}, {X: 2688}, {X: 448, Y: 960}}
	taken := 0
	for _, action := range []string{"order", "build", "train", "team", "ready", "again", "say"} {
		for _, in := range places {
			for _, in.Data = range data {
				in.Player, in.Action = 1, action
				local.Pending = []world.Input{in}
				f.picture(&local)
				if f.Step(t.Context(), in) == nil {
					taken++
				}
				f.run(1)
			}
		}
	}
	testkit.Equal(t, "some were taken, and some not", taken > 0 && taken < 7*len(places)*len(data), true)
}

func TestTheFogHidesTheEnemyFromAPlayerButNotFromASpectator(t *testing.T) {
	t.Parallel()
	f := battle(t)
	f.run(10)
	for player, sees := range []bool{true, false, true} {
		local := world.Local{Player: player}
		f.picture(&local)
		local.LookAt(world.Area{X: 1408, Y: 600, W: 1280, H: 720})
		drawn := slices.ContainsFunc(f.picture(&local), func(s world.Shape) bool { return s.Image == "keep" && !s.Screen })
		testkit.Equal(t, "the red keep is drawn", drawn, sees)
	}
}

func TestNobodyStaysStuckAmongWoodsAndBuildings(t *testing.T) {
	t.Parallel()
	f := newField(t, 1, 1)
	f.exec("UPDATE match SET phase = 'battle'")
	f.run(1)
	f.exec(`
		INSERT INTO spawn(name, seat, x, y, built)
		SELECT 'barracks', 1, 576 + value % 3 * 128, 896 + value / 3 * 128, 1 FROM generate_series(0, 5);
		INSERT INTO spawn(name, seat, x, y, goal_x, goal_y)
		SELECT 'soldier', 1, 12 + 1300 * rand(value, 1), 12 + 1896 * rand(value, 2), 12 + 1300 * rand(value, 3), 12 + 1896 * rand(value, 4)
		FROM generate_series(1, 150);
		CREATE TABLE bound AS SELECT entity_id, goal_x AS to_x, goal_y AS to_y FROM Walker WHERE goal_x NOT NULL`)
	f.playUntil("SELECT count(goal_x) = 0 FROM Walker", 45)
	testkit.Equal(t, "far from a goal in the open", f.number(`
		SELECT count(*) FROM bound JOIN Body AS b USING (entity_id) WHERE hypot(to_x - b.x, to_y - b.y) > 80
			AND NOT EXISTS (SELECT 1 FROM Obstacle AS o WHERE hypot(to_x - o.x, to_y - o.y) < r + 18)`), 0)
}

func TestUnitsWalkOnColumns(t *testing.T) {
	t.Parallel()
	f := battle(t)
	f.run(hz)
	var onColumns []string
	for i, use := range f.ColumnUse() {
		if use.Ran && use.WhyNot == "" {
			onColumns = append(onColumns, f.Game().Systems[i].Name())
		}
	}
	testkit.Equal(t, "steer and walk", slices.Contains(onColumns, "steer") && slices.Contains(onColumns, "walk"), true)
}
