package commands_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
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
	testkit.Long(t)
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
	testkit.Long(t)
	m := newMachine(t)
	m.WriteFile("counting.sql", countingGame)
	host, invite := m.Host("--game", "counting.sql", "--max-players", "3", "--wait", "3")
	testkit.Has(t, m.Check(2, "load", invite, "--peers", "1025").Text("message"), "--peers 1025 is out of range")
	testkit.Has(t, m.Check(2, "load", invite[:len(invite)-3]).Text("message"), "cut short")
	testkit.Has(t, m.Check(2, "load", invite, "--input-rate", "101").Text("message"), "--input-rate 101 is out of range")
	testkit.Has(t, m.Check(2, "load", "sumo").Text("message"), "takes an invite")

	few := m.Start("check", "load", invite, "--peers", "2")
	testkit.Has(t, few.Await("event=notice").Text("message"), "until 3 have joined")
	few.Signal(os.Interrupt)
	testkit.Equal(t, "exit status with nothing measured", few.Exit(), 2)
	host.Await("event=left")
	host.Await("event=left")

	testkit.Has(t, m.Check(3, "load", invite, "--peers", "4").Text("message"), "of 4 could not join", "full")
}

func TestALoadThatIsCutShortSaysWhy(t *testing.T) {
	for name, c := range map[string]struct {
		hostFlag string
		cut      func(host, load *harness.Process)
		status   int
		says     string
	}{
		"the host quits":     {cut: func(host, _ *harness.Process) { host.Say("quit") }, says: "ended before its 1000000 ticks"},
		"a peer is kicked":   {cut: func(host, _ *harness.Process) { host.Say("kick load2") }, status: 3, says: "kicked"},
		"a peer takes over":  {hostFlag: "--succession", cut: func(host, _ *harness.Process) { kill(host) }, status: 3, says: "has taken over"},
		"its world is wrong": {hostFlag: "--debug", cut: corrupts("INSERT INTO heard VALUES (0, 0)"), status: 1, says: "out of step"},
		"the game fails":     {hostFlag: "--debug", cut: corrupts("DROP TABLE heard"), status: 2, says: "the game failed"},
		"the host is killed": {status: 3, says: "it is silent", cut: func(host, load *harness.Process) {
			kill(host)
			for !strings.Contains(load.Await("event=notice").Text("message"), "the host is silent") {
			}
			load.Signal(os.Interrupt)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.WriteFile("counting.sql", countingGame)
			host, invite := m.Host(strings.Fields("--game counting.sql --wait 3 --watch 50ms " + c.hostFlag)...)
			load := m.Start("check", "load", invite, "--peers", "3", "--ticks", "1000000")
			for host.SQL("SELECT count(*) > 3 FROM heard WHERE action = 'check load'") != "[[1]]" {
				host.Await("event=status")
			}
			c.cut(host, load)
			testkit.Equal(t, "exit status", load.Exit(), c.status)
			testkit.Equal(t, "ok", load.Count("event=checked ok=true") == 1, c.status == 0)
			testkit.Has(t, fmt.Sprint(load.Unread()), c.says)
		})
	}
}

func corrupts(sql string) func(host, _ *harness.Process) {
	return func(host, _ *harness.Process) { host.Say("corrupt " + sql) }
}
