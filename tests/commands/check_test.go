package commands_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestCheckNetEndsOnOneHash(t *testing.T) {
	report := newMachine(t).Check(0, "net", sparks, "--peers", "3", "--rtt", "60ms", "--loss", "5", "--ticks", "90")
	if !report.Has("event=checked ok=true tick=90 peers=3") || report.Int("median_delay_ns") < 60e6 {
		t.Fatal(report)
	}
}

func TestCheckRunRejectsOnlyTheInputsThatFailAndWarns(t *testing.T) {
	testkit.Long(t)
	const gameUpToItsBot = `
-- @setup
CREATE TABLE gift(player, amount CHECK (amount > 0));
-- @on give
INSERT INTO gift VALUES (:player, :x);
-- @bot
`
	m := newMachine(t)
	runWith := func(bot string) harness.Event {
		m.WriteFile("gifts.sql", gameUpToItsBot+bot)
		return m.Check(0, "run", "gifts.sql", "--players", "3", "--ticks", "20")
	}
	secondFails := runWith("SELECT 'give' AS action, iif(:player = 2, -1, 1) AS x, 0 AS y;")
	secondIsIdle := runWith("SELECT 'give' AS action, 1 AS x, 0 AS y WHERE :player != 2;")
	allAreIdle := runWith("SELECT 'give' AS action WHERE false;")

	testkit.Has(t, fmt.Sprint(secondFails["warnings"]), "a host would reject them", "CHECK constraint failed")
	testkit.Equal(t, "warnings when no input fails", secondIsIdle["warnings"], nil)
	testkit.Equal(t, "the hash without the second player's inputs", secondFails.Text("hash"), secondIsIdle.Text("hash"))
	testkit.Equal(t, "the others' inputs left no trace", secondFails.Text("hash") == allAreIdle.Text("hash"), false)
}

func TestCheckRunAndBenchWarnOfAGameThatIsMostlyIdle(t *testing.T) {
	testkit.Long(t)
	const (
		setup = "-- @setup\nCREATE TABLE t(n);\nINSERT INTO t VALUES (0);\n"
		busy  = "-- @system count\nUPDATE t SET n = n + 1;\n"
		brief = "-- @system start\nUPDATE t SET n = 1;\n"
		fight = "-- @system fight\nDELETE FROM t WHERE n < 0;\n"
		score = "-- @system score\nDELETE FROM t WHERE n < -1;\n"
	)
	m := newMachine(t)
	for systems, idle := range map[string]string{
		busy + fight + score: "fight, score",
		brief + fight:        "fight", // the world stands still
		busy + fight:         "",      // it may wait for something rare
	} {
		m.WriteFile("lobby.sql", setup+systems)
		for _, command := range []string{"run", "bench"} {
			warnings := m.Check(0, command, "lobby.sql", "--ticks", "20")["warnings"]
			if idle == "" {
				testkit.Equal(t, systems, warnings, nil)
			} else {
				testkit.Has(t, fmt.Sprint(warnings), "changed no row in 20 ticks", "of them: "+idle+";")
			}
		}
	}
}
