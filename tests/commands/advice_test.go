package commands_test

import (
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// hungry takes 5 MB on its first tick, and over a million steps on its second.
const hungry = `-- @setup
CREATE TABLE t(v);
-- @system grow
INSERT INTO t SELECT zeroblob(5000000) FROM time WHERE tick = 1;
-- @system work
WITH RECURSIVE n(i) AS (SELECT 1 FROM time WHERE tick = 2 UNION ALL SELECT i + 1 FROM n LIMIT 100000) INSERT INTO t SELECT i FROM n;
`

func TestAPeerOrAReplayThatIsOverItsOwnLimitNamesTheFlag(t *testing.T) {
	testkit.Long(t)
	m := newMachine(t)
	m.WriteFile("hungry.sql", hungry)
	names := func(p *harness.Process, parts ...string) {
		t.Helper()
		testkit.Equal(t, "exit status", p.Exit(), 2)
		testkit.Has(t, p.Stderr(), parts...)
		testkit.Equal(t, "times that it says "+p.Stderr(), strings.Count(p.Stderr(), "raise --"), 1)
	}
	const size, work = "raise --max-world-mb", "raise --max-steps or --max-tick-time"
	host, invite := m.Host("--game", "hungry.sql", "--paused", "--record", "all.tick")
	small, weak := m.Client(invite, "--max-world-mb", "1"), m.Client(invite, "--max-steps", "2000")
	host.Say("step 2").Await("event=paused tick=2")
	names(small, "tick 1", size)
	names(weak, "tick 2", work)
	names(m.Start("client", invite, "--headless", "--max-world-mb", "1"), "cannot take the host's world", size)
	m.Client(invite, "--max-steps", "2000") // checking a world is no tick

	host.Say("save end.tick").Await("event=saved")
	testkit.Equal(t, "the host's exit status", host.Say("quit").Exit(), 0)
	names(m.Start("check", "replay", "all.tick", "--max-world-mb", "1"), "tick 1", size)
	names(m.Start("check", "replay", "all.tick", "--max-steps", "2000"), "tick 2", work)
	resume := func(limit ...string) *harness.Process {
		return m.Start("host", append([]string{"--listen", "127.0.0.1:0", "--resume", "end.tick"}, limit...)...)
	}
	names(resume("--max-world-mb", "4"), size) // a replay would allow it, but not a host
	names(resume("--max-world-mb", "1"), size)
	resume("--max-steps", "2000").Await("event=ready tick=2")
	names(m.Start("check", "sql", "end.tick", "SELECT 1", "--max-world-mb", "1"), size)

	query := m.Start("check", "sql", "end.tick", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")
	testkit.Equal(t, "a runaway query's exit status", query.Exit(), 2)
	testkit.Equal(t, "it names a flag, which would not help", strings.Contains(query.Stderr(), "--max"), false)
}
