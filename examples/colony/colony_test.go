package colony_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/examples/colony"
	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

const plenty = math.MaxFloat64

func TestColonyIsDeterministic(t *testing.T) {
	check.Test(t, colony.Game, check.Options{})
}

func TestAntsForageWithNoInput(t *testing.T) {
	m := start(t, 1, 1)
	m.play(20 * second)
	m.expect("SELECT score FROM Nest", 5, plenty)
}

func TestFoodHatchesAnts(t *testing.T) {
	m := start(t, 1, 1)
	m.play(8 * second)
	m.exec("DELETE FROM entity WHERE name = 'berries'; UPDATE Ant SET cargo = 0; UPDATE Nest SET larder = 10")
	before := m.number("SELECT count(*) FROM Ant")
	m.play(second)
	m.expect("SELECT count(*) FROM Ant", before+3, before+3)
	m.expect("SELECT larder FROM Nest", 1, 1)
}

func TestFoodGrowsAndThenSpoils(t *testing.T) {
	const amount = "SELECT amount FROM Food WHERE x = 100"
	m := start(t, 1, 0)
	m.exec("INSERT INTO new_food VALUES (100, 100, 1); UPDATE Expiry SET lifetime = 25")
	m.play(13 * second)
	m.expect(amount, 50, 56)
	m.play(10 * second)
	m.expect(amount, 1, 20)
	m.play(3 * second)
	m.expect("SELECT count(*) FROM Food WHERE x = 100", 0, 0)
}

func TestABeaconLeadsAntsUntilItExpires(t *testing.T) {
	m := start(t, 1, 1)
	m.play(second)
	m.send(world.Input{Player: 1, Action: "beacon", X: 640, Y: 360})
	m.play(12 * second)
	m.expect("SELECT avg(hypot(x - 640, y - 360) < 120 OR cargo) FROM Position JOIN Ant USING (entity_id)", 0.7, 1)
	m.play(9 * second)
	m.expect("SELECT count(*) FROM Beacon", 0, 0)
}

func TestAPlayerHasThreeBeaconsAndRecallsTheNearest(t *testing.T) {
	m := start(t, 1, 2)
	m.play(second)
	for _, x := range []float64{100, 200, 300, 400, 405} {
		m.send(world.Input{Player: 1, Action: "beacon", X: x, Y: 300})
	}
	m.expect("SELECT sum(x) FROM Beacon", 905, 905)
	m.send(world.Input{Player: 2, Action: "recall", X: 200, Y: 300}, world.Input{Player: 1, Action: "recall", X: 310, Y: 300})
	m.expect("SELECT sum(x) FROM Beacon", 605, 605)
}

func TestTheLargerBandWinsAFight(t *testing.T) {
	m := start(t, 1, 0)
	m.exec(`INSERT INTO new_ant SELECT value, 640, 360, key FROM json_each('[1, 1, 1, 1, 1, 1, 2, 2]')`)
	m.play(2 * second)
	m.expect("SELECT count(*) FROM Ant WHERE player_id = 1", 4, 6)
	m.expect("SELECT count(*) FROM Ant WHERE player_id = 2", 0, 0)
	m.expect("SELECT count(*) FROM Remains WHERE player_id = 2", 2, 2)
}

func TestARaidTakesFromARivalsScore(t *testing.T) {
	m := start(t, 1, 2)
	m.play(second)
	m.exec(`UPDATE Nest SET score = 100 WHERE player_id = 2;
		UPDATE Position SET (x, y) = (SELECT x + 30, y FROM Nest WHERE player_id = 2);
		DELETE FROM entity WHERE id IN (SELECT entity_id FROM Ant WHERE player_id = 2)`)
	m.click(1, "Nest WHERE player_id = 2")
	m.play(2 * second)
	m.expect("SELECT score FROM Nest WHERE player_id = 2", 90, 99)
	m.expect("SELECT total(cargo) FROM Ant WHERE player_id = 1", 1, plenty)
}

func TestABotBeatsAnIdlePlayerWithFewInputs(t *testing.T) {
	m := start(t, 1, 2, 2)
	m.play(35 * second)
	m.expect("SELECT score FROM Nest WHERE player_id = 2", 1.5*m.number("SELECT score FROM Nest WHERE player_id = 1"), plenty)
	if m.botInputs < 3 || m.botInputs > 25 {
		t.Fatalf("the bot sent %d inputs in 35 s", m.botInputs)
	}
}

func TestAWinnerIsNamedAndANewRoundStarts(t *testing.T) {
	for name, ending := range map[string]string{
		"at the goal":  "UPDATE Nest SET score = (SELECT goal FROM round) WHERE player_id = 2",
		"at full time": "UPDATE Nest SET score = 50 WHERE player_id = 2; UPDATE round SET seconds = 1",
	} {
		t.Run(name, func(t *testing.T) {
			m := start(t, 1, 2)
			m.play(second)
			m.exec(ending)
			m.play(second)
			m.exec("UPDATE round SET seconds = 180")
			testkit.Has(t, m.screen(1), "p2 wins!", "won 1")
			testkit.Has(t, m.screen(2), "You win!")
			last := m.number("SELECT max(id) FROM entity")
			m.play(6 * second)
			testkit.Has(t, m.screen(1), "Round 2 ·", "won 1", "Click food")
			m.expect("SELECT min(id) FROM entity", last+1, plenty)
			m.expect("SELECT count(*) FROM Nest WHERE score = 0", 2, 2)
		})
	}
}

func TestALateJoinerGetsANestAndALeaverLosesItAfterTheRound(t *testing.T) {
	m := start(t, 1, 1)
	m.play(3 * second)
	m.send(join(2), world.Input{Kind: world.Leave, Player: 1})
	m.play(2 * second)
	m.expect("SELECT count(*) FROM Ant WHERE player_id = 2", 5, plenty)
	m.expect("SELECT count(*) FROM Nest", 2, 2)
	testkit.Has(t, m.screen(2), "|you|")
	m.exec("UPDATE round SET ended = -10")
	m.play(second)
	m.expect("SELECT sum(player_id) FROM Nest", 2, 2)
}

func TestRoundsGoOnWithNobodyPlaying(t *testing.T) {
	m := start(t, 1, 0)
	m.exec("UPDATE round SET seconds = 1")
	m.play(8 * second)
	testkit.Has(t, m.screen(0), "Round 2 ·")
}

func TestPlayersBeyondTheSitesWait(t *testing.T) {
	m := start(t, 1, 256, 1, 256)
	m.play(4 * second)
	m.expect("SELECT count(*) FROM Nest", 18, 18)
	m.expect("SELECT count(*) FROM Ant", 18, 400)
	waiting := int(m.number("SELECT min(id) FROM player WHERE id NOT IN (SELECT player_id FROM Nest)"))
	testkit.Has(t, m.screen(waiting), "Waiting for a free nest")
}

func TestJunkInputsDoNoHarm(t *testing.T) {
	m := start(t, 1, 2, 2)
	m.play(second)
	for _, action := range []string{"recall", "unheard_of", "beacon"} {
		for _, in := range []world.Input{
			{NoX: true, NoY: true}, {NoX: true, Y: 5}, {X: math.MaxFloat64, Y: -math.MaxFloat64},
			{X: 5e-324, Y: 1e300, Data: "\xff\x00", Blob: true}, {Data: strings.Repeat("'", world.MaxDataBytes)},
		} {
			in.Player, in.Action = 1, action
			m.send(in, in)
		}
	}
	m.play(10 * second)
	m.expect("SELECT sum(x BETWEEN 0 AND 1280 AND y BETWEEN 0 AND 720) FROM Beacon WHERE player_id = 1", 3, 3)
	m.expect("SELECT avg(ifnull(x BETWEEN -60 AND 1340 AND y BETWEEN -60 AND 780, 0)) FROM Position", 1, 1)
	testkit.Has(t, m.screen(1), "|you|")
}

// BenchmarkMidRound times a tick and a picture a minute into a round of three.
func BenchmarkMidRound(b *testing.B) {
	m := start(b, 1, 3, 1, 2, 3)
	m.exec("UPDATE round SET goal = 1e9, seconds = 1e9")
	m.play(60 * second)
	b.Run("tick", func(b *testing.B) {
		for b.Loop() {
			m.play(1)
		}
		b.ReportMetric(m.number("SELECT count(*) FROM Ant"), "ants")
	})
	b.Run("tick and picture", func(b *testing.B) {
		var shapes []world.Shape
		for b.Loop() {
			m.play(1)
			m.view(1, func(v *world.View) (err error) {
				shapes, err = v.Shapes(shapes[:0])
				return err
			})
		}
		b.ReportMetric(float64(len(shapes)), "shapes")
	})
}

func TestTheTestsInItsFile(t *testing.T) { check.Rules(t, colony.Game()) }
