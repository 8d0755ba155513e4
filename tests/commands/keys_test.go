package commands_test

import (
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// A console's release sends the action that the game binds to it, which shows whose bindings a peer has.
func TestJoinersAndAResumeTakeTheHostsKeysUnlessAGameIsNamed(t *testing.T) {
	m := newMachine(t)
	sumo := readDoc(t, harness.Path("examples/sumo/sumo.sql"))
	m.WriteFile("mine.sql", strings.Replace(sumo, "@bind X dash", "@bind Q dash taunt", 1))
	hasHostsKeys := func(p *harness.Process) bool {
		p.Say("hold dash", "release dash", "input last", "resume").Await("event=applied action=last")
		return p.Count("event=applied action=taunt") == 1
	}
	host, invite := m.Host("--game", "mine.sql", "--paused")
	host.Say("save night.tick").Await("event=saved")
	testkit.Equal(t, "a joiner has the host's keys", hasHostsKeys(m.Client(invite)), true)
	testkit.Equal(t, "one with --game has them", hasHostsKeys(m.Client(invite, "--game", "sumo")), false)

	_, invite = m.Host("--resume", "night.tick")
	testkit.Equal(t, "a joiner has them after a resume", hasHostsKeys(m.Client(invite)), true)
	_, invite = m.Host("--resume", "night.tick", "--game", "sumo")
	testkit.Equal(t, "one has them after a resume with --game", hasHostsKeys(m.Client(invite)), false)
}
