package released_test

import (
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// Each line ends in --help, which exits with 0 only once all before it has been parsed.
func TestEveryReleasedFlagIsAccepted(t *testing.T) {
	m := newMachine(t)
	for _, line := range append(readLines(t, "testdata/flags.txt"), readLines(t, "testdata/flags2.txt")...) {
		words := strings.Fields(line)
		p := m.StartPlain(words[0], words[1:]...)
		testkit.Equal(t, "exit status of "+line, p.Exit(), 0)
	}
	testkit.Equal(t, "exit status with an unknown flag", m.StartPlain("host", "--no-such-flag", "--help").Exit(), 2)

	// The parser checks a flag's choices only after --help has had its turn.
	for _, control := range []string{"anyone", "host", "slowest"} {
		host, _ := m.Host("--game", "ledger.sql", "--control", control, "--wait", "0", "--ticks", "1")
		testkit.Equal(t, "exit status with --control "+control, host.Exit(), 0)
	}
}

func TestEveryReleasedConsoleCommandWorks(t *testing.T) {
	m := newMachine(t)
	host, invite := hostWithASeat(m, "ledger.sql", "--debug")
	m.Client(invite, "--name", "bob")
	followConsole(t, host, "testdata/console.txt")
}

// followConsole says each command of a file, of which the last ends the session.
func followConsole(t *testing.T, host *harness.Process, path string) {
	for _, line := range readLines(t, path) {
		command, answer, _ := strings.Cut(line, " =>")
		host.Say(command)
		if answer != "" {
			host.Await(answer)
		}
	}
	testkit.Equal(t, "exit status", host.Exit(), 0)
	testkit.Equal(t, "error events", host.Count("event=error"), 0)
}

// The frozen ownloop needs a window, so it is only built, by TestMain.
func TestTheReleasedStarterHostsJoinsAndChecks(t *testing.T) {
	m := newMachine(t)
	host := m.Start("starter", strings.Fields("host --listen 127.0.0.1:0 --wait 2 --speed 64 --ticks 120 --record starter.tick")...)
	invite := host.Await("event=listening").Text("invite")
	named := m.Start("starter", "client", invite, "--headless", "--bot")
	byDefault := m.Start("starter", invite, "--headless", "--bot")
	end := "tick=120 hash=" + host.Await("event=ended").Text("hash")
	for _, p := range []*harness.Process{named, byDefault} {
		p.Await("event=ended " + end)
		testkit.Equal(t, "a client's exit status", p.Exit(), 0)
	}
	testkit.Equal(t, "the host's exit status", host.Exit(), 0)
	m.Start("starter", "check", "replay", "starter.tick").Await("event=checked ok=true " + end)
	m.Start("starter", "check", "run", "starter", "--ticks", "30").Await("event=checked ok=true tick=30")
}
