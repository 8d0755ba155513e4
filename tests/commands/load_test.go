package commands_test

import (
	"os"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

const countingGame = `-- @hz 20
-- @setup
CREATE TABLE heard(player, action);
-- @system count
INSERT INTO heard SELECT player_id, action FROM input WHERE action IN ('check load', 'hum');
-- @bot
SELECT 'hum' AS action FROM time WHERE tick % 10 = 0;
`

// With this many, the host also reads its packets together.
func TestALoadJoinsItsBotsAndEachSendsItsInputs(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("counting.sql", countingGame)
	host, invite := m.Host("--game", "counting.sql", "--wait", "33")
	report := m.Check(0, "load", invite, "--peers", "33", "--ticks", "60")
	testkit.Equal(t, "the report", report.Has("event=checked ok=true peers=33 rejected=0"), true)
	testkit.Equal(t, "it played its ticks", report.Int("tick") >= 60, true)
	testkit.Equal(t, "it measured a delay", report.Int("inputs") > 0 && report.Int("median_delay_ns") > 0, true)
	for range 33 {
		host.Await("event=left reason=quit")
	}
	testkit.Equal(t, "players heard", host.SQL("SELECT action, count(DISTINCT player) FROM heard GROUP BY 1"), "[[check load 33] [hum 33]]")
}

func TestALoadSaysWhyItCannotGoOn(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("counting.sql", countingGame)
	host, invite := m.Host("--game", "counting.sql", "--max-players", "3", "--wait", "3")
	testkit.Has(t, m.Check(2, "load", invite, "--peers", "1025").Text("message"), "--peers 1025 is out of range")
	testkit.Has(t, m.Check(2, "load", invite[:len(invite)-3]).Text("message"), "cut short")

	few := m.Start("check", "load", invite, "--peers", "2")
	testkit.Has(t, few.Await("event=notice").Text("message"), "until 3 have joined")
	few.Signal(os.Interrupt)
	testkit.Equal(t, "exit status with nothing measured", few.Exit(), 2)
	host.Await("event=left")
	host.Await("event=left")

	testkit.Has(t, m.Check(3, "load", invite, "--peers", "4").Text("message"), "of 4 could not join", "full")
}

func TestALoadReportsAPeerThatIsPutOutAndEndsWithItsSession(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("counting.sql", countingGame)
	for ending, status := range map[string]int{"quit": 0, "kick load2": 3} {
		host, invite := m.Host("--game", "counting.sql", "--wait", "2", "--watch", "50ms")
		load := m.Start("check", "load", invite, "--peers", "2", "--ticks", "1000000")
		for host.SQL("SELECT count(*) > 0 FROM heard WHERE action = 'check load'") != "[[1]]" {
			host.Await("event=status")
		}
		host.Say(ending)
		testkit.Equal(t, "exit status after "+ending, load.Exit(), status)
		testkit.Equal(t, "ok after "+ending, load.Await("event=checked")["ok"], any(status == 0))
	}
}
