package released_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// move is an input, and how many ticks to run after it.
type move struct {
	input string
	ticks int
}

var plays = map[string][]move{
	"sumo.sql":  {{input: "hold right", ticks: 220}, {input: "input dash", ticks: 30}, {input: "release right", ticks: 200}},
	"paint.sql": {{input: "input paint 100 100", ticks: 600}, {input: "input paint 900 500", ticks: 700}},
}

// play returns the last hash. The session is paused between moves, so each input lands on a known tick.
func play(m *harness.Machine, game string) (hash string) {
	host, _ := hostWithASeat(m, game, "--name", "ada", "--speed", "64")
	tick := 0
	for _, move := range plays[game] {
		tick += move.ticks
		host.Say(move.input, fmt.Sprint("step ", move.ticks))
		hash = host.Await(fmt.Sprint("event=paused tick=", tick)).Text("hash")
	}
	return hash
}

func TestReleasedGameFilesPlayToTheSameHash(t *testing.T) {
	for game := range plays {
		t.Run(game, func(t *testing.T) {
			testkit.Equal(t, "the hash", play(newMachine(t), game), releasedHash(t, game))
		})
	}
}
