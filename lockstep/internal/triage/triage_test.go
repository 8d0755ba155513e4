package triage_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/world"
)

var game = world.Game{
	Name:  "g",
	Setup: "CREATE TABLE claim(cell UNIQUE CHECK (cell != 'bad')); CREATE TABLE fuse(n)",
	Systems: []world.System{
		world.On("claim", "INSERT INTO claim VALUES (:data)"),
		world.On("spin", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"),
		world.SQL("fragile", "SELECT abs(n) FROM fuse"),
	},
}

func newWorld(t *testing.T) *world.World {
	w, err := world.New(t.Context(), game, world.Options{Limits: world.Limits{TickSteps: 1e6}})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	return w
}

func claim(player int, cell string) world.Input {
	return world.Input{Player: player, Action: "claim", Data: cell}
}

func sort(t *testing.T, w *world.World, inputs ...world.Input) ([]triage.Rejection, error) {
	before := w.Hash()
	failure := w.Step(t.Context(), inputs...)
	testkit.ErrorHas(t, failure, "tick 1")
	rejections, err := triage.Sort(t.Context(), w, inputs, failure)
	testkit.Equal(t, "the hash after the trials", w.Hash(), before)
	return rejections, err
}

func places(rejections []triage.Rejection) string {
	var list []int
	for _, r := range rejections {
		list = append(list, r.Place)
	}
	return fmt.Sprint(list)
}

func TestOnlyTheFailingInputsAreRejected(t *testing.T) {
	rejections, err := sort(t, newWorld(t), claim(1, "a"), claim(2, "bad"), claim(2, "b"), claim(3, "c"), claim(1, "bad"))
	testkit.Must(t, err)
	testkit.Equal(t, "places", places(rejections), "[1 4]")
	testkit.ErrorHas(t, rejections[0].Reason, "CHECK")
}

func TestOfTwoInputsThatClashTheEarlierSendersIsKept(t *testing.T) {
	rejections, err := sort(t, newWorld(t), claim(2, "a"), claim(1, "a"))
	testkit.Must(t, err)
	testkit.Equal(t, "places", places(rejections), "[1]")
	testkit.ErrorHas(t, rejections[0].Reason, "UNIQUE")
}

func TestARunawayIsRejectedForItsLimit(t *testing.T) {
	rejections, err := sort(t, newWorld(t), claim(1, "a"), world.Input{Player: 2, Action: "spin"})
	testkit.Must(t, err)
	testkit.Equal(t, "places", places(rejections), "[1]")
	testkit.Equal(t, "a limit", errors.Is(rejections[0].Reason, world.ErrLimit), true)
}

func TestAFloodCostsNoOtherSenderAndNoJoinOrRelease(t *testing.T) {
	inputs := []world.Input{{Kind: world.Join, Player: 1}, {Kind: world.Release, Player: 1, Action: "up"}}
	const flood = 500
	for range flood {
		inputs = append(inputs, claim(1, "bad"))
	}
	rejections, err := sort(t, newWorld(t), append(inputs, claim(2, "bad"), claim(2, "a"), claim(3, "b"))...)
	testkit.Must(t, err)
	testkit.Equal(t, "rejections", len(rejections), flood+1)
	testkit.Equal(t, "the first and the last", fmt.Sprint(rejections[0].Place, rejections[flood].Place), fmt.Sprint(2, flood+2))
}

func TestATickThatFailsWithoutInputsBlamesNone(t *testing.T) {
	for _, inputs := range [][]world.Input{nil, {claim(1, "a")}} {
		w := newWorld(t)
		testkit.Must(t, w.Exec(t.Context(), "INSERT INTO fuse VALUES (-9223372036854775807 - 1)"))
		rejections, err := sort(t, w, inputs...)
		testkit.ErrorHas(t, err, `system "fragile"`)
		testkit.Equal(t, "rejections", len(rejections), 0)
	}
}
