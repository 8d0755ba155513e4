package sumo_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/examples/sumo"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

const (
	second    = 60
	countdown = 2*second + 5
)

// ring is a world in which some players are bots.
type ring struct {
	*world.World
	t    *testing.T
	bots []int
}

func start(t *testing.T, players int, bots ...int) ring {
	t.Helper()
	w, err := world.New(t.Context(), sumo.Game(), world.Options{Seed: 1})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	r := ring{World: w, t: t, bots: bots}
	var joins []world.Input
	for player := range players {
		joins = append(joins, join(player+1))
	}
	r.send(joins...)
	return r
}

func join(player int) world.Input {
	return world.Input{Kind: world.Join, Player: player, Data: fmt.Sprint("p", player)}
}

func (r ring) send(inputs ...world.Input) {
	r.t.Helper()
	testkit.Must(r.t, r.Step(r.t.Context(), inputs...))
}

func (r ring) view(player, pending int, read func(*world.View) error) {
	r.t.Helper()
	testkit.Must(r.t, r.View(r.t.Context(), func(v *world.View) error {
		v.Player, v.Pending = player, pending
		return read(v)
	}))
}

func (r ring) botInputs(pending int) (inputs []world.Input) {
	r.t.Helper()
	for _, bot := range r.bots {
		r.view(bot, pending, func(v *world.View) error {
			played, err := v.BotInputs()
			inputs = append(inputs, played...)
			return err
		})
	}
	return inputs
}

func (r ring) play(ticks int) {
	r.t.Helper()
	for range ticks {
		r.send(r.botInputs(0)...)
	}
}

func (r ring) expect(condition string) {
	r.t.Helper()
	r.view(0, 0, func(v *world.View) error {
		holds, err := world.Select[bool](v, "SELECT ("+condition+")")
		if err == nil && !holds[0] {
			err = fmt.Errorf("tick %d: false: %s", v.Tick, condition)
		}
		return err
	})
}

// screen is all the text that a player sees.
func (r ring) screen(player int) string {
	r.t.Helper()
	var text strings.Builder
	r.view(player, 0, func(v *world.View) error {
		shapes, err := v.Shapes(nil)
		for _, s := range shapes {
			text.WriteString(s.Text + "|")
		}
		return err
	})
	return text.String()
}

func TestSumoIsDeterministic(t *testing.T) {
	check.Test(t, sumo.Game, check.Options{Players: 4})
}

func TestAHeldKeyMovesAWrestlerUntilItIsLetGo(t *testing.T) {
	r := start(t, 2)
	r.send(world.Input{Kind: world.Press, Player: 1, Action: "up"})
	r.play(second)
	r.expect("SELECT vy = 0 FROM Wrestler WHERE player_id = 1")
	testkit.Has(t, r.screen(1), "Ready", "|you|", "WASD")
	r.play(second + second/3)
	r.expect("SELECT vy < -100 AND abs(vx) < 1 FROM Wrestler WHERE player_id = 1")
	r.send(world.Input{Kind: world.Release, Player: 1, Action: "up"})
	r.play(2 * second)
	r.expect("SELECT abs(vy) < 5 AND y < -50 FROM Wrestler WHERE player_id = 1")
}

func TestADashNeedsARest(t *testing.T) {
	r := start(t, 2)
	r.play(countdown)
	dash := world.Input{Player: 1, Action: "dash"}
	r.send(dash, dash)
	r.send(dash)
	r.expect("SELECT vx BETWEEN 350 AND 430 FROM Wrestler WHERE player_id = 1")
}

func TestPushingARivalOutWinsAndANewBoutStarts(t *testing.T) {
	r := start(t, 2)
	r.play(countdown)
	r.send(world.Input{Kind: world.Press, Player: 1, Action: "right"})
	r.play(second)
	r.send(world.Input{Kind: world.Release, Player: 1, Action: "right"}, world.Input{Player: 1, Action: "dash"})
	r.play(3 * second / 2)
	testkit.Has(t, r.screen(2), "p1 wins!", "1   p1", "0   p2", "next bout")
	r.play(2 * second)
	r.expect("SELECT clock < 0 AND (SELECT count(*) FROM Wrestler) = 2 FROM bout")
}

func TestTheRingShrinksUntilABoutEnds(t *testing.T) {
	r := start(t, 2)
	r.play(15 * second)
	testkit.Has(t, r.screen(1), "A draw")
}

func TestABotBeatsAnIdlePlayer(t *testing.T) {
	r := start(t, 2, 2)
	r.play(30 * second)
	r.expect("SELECT count(*) = 1 AND player_id = 2 AND wins >= 3 FROM score")
}

func TestABotWaitsForItsPendingInputs(t *testing.T) {
	r := start(t, 2)
	r.play(3*second - 1)
	r.bots = []int{2}
	testkit.Equal(t, "inputs with one pending", len(r.botInputs(1)), 0)
	testkit.Equal(t, "has inputs with none pending", len(r.botInputs(0)) > 0, true)
}

func TestALonePlayerWrestlesADummyUntilAnotherJoins(t *testing.T) {
	r := start(t, 1)
	r.play(3 * second)
	r.expect("SELECT hypot(vx, vy) > 50 FROM Wrestler WHERE player_id = 0")
	r.send(join(2))
	testkit.Has(t, r.screen(2), "next bout")
	r.play(3 * second)
	r.expect("SELECT count(*) = 2 AND min(player_id) = 1 FROM Wrestler")
}

func TestALeaverForfeitsAndAnEmptyRingRunsOn(t *testing.T) {
	r := start(t, 2)
	r.play(countdown)
	r.send(world.Input{Kind: world.Leave, Player: 1})
	testkit.Has(t, r.screen(2), "p2 wins!")
	r.send(world.Input{Kind: world.Leave, Player: 2})
	r.play(5 * second)
	r.expect("SELECT count(*) = 0 FROM entity")
}

func TestACrowdAndJunkInputsDoNoHarm(t *testing.T) {
	r := start(t, 40, 1, 2)
	r.play(countdown)
	for _, action := range []string{"left", "right", "up", "down", "dash", "unheard_of"} {
		r.send(world.Input{Kind: world.Press, Player: 3, Action: action, X: math.MaxFloat64, NoY: true, Data: "\xff", Blob: true})
	}
	r.play(second)
	r.expect("SELECT count(*) > 0 AND count(*) = sum(hypot(x, y) + hypot(vx, vy) < 1e4) FROM Wrestler")
	testkit.Has(t, r.screen(40), "   p1|")
}

func TestTheTestsInItsFile(t *testing.T) { check.Rules(t, sumo.Game()) }
