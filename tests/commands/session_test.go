package commands_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestHostJoinPauseStepAndFastForward(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", sparks, "--paused")
	ada := m.Client(invite, "--name", "ada", "--bot")
	ada.Say("speed 64", "step 500").Await("event=paused tick=500 by=ada")
	late := m.Client(invite)
	late.Await("event=joined tick=500 player=2")
	ada.CloseInput() // the end of the input ends nothing
	late.Say("step").Await("event=paused tick=501")
	late.Say("resume").Await("event=resumed")
	ada.Await("event=resumed")
	ada.Await("event=applied action=spark")
	paused := late.Say("pause").Await("event=paused by=player2")
	same := fmt.Sprint("tick=", paused["tick"], " hash=", paused["hash"])
	for _, p := range []*harness.Process{host, ada} {
		p.Await("event=paused " + same)
	}
	status := host.Say("status").Await("event=status paused=true speed=64 " + same)
	testkit.Equal(t, "peers", len(status["peers"].([]any)), 2)

	ada.Signal(os.Interrupt)
	host.Await("event=left name=ada reason=quit")
	host.Signal(syscall.SIGTERM)
	for _, p := range []*harness.Process{host, ada, late} {
		testkit.Equal(t, "exit status", p.Exit(), 0)
		testkit.Equal(t, fmt.Sprint("last line ", p.Last()), p.Last().Has("event=ended "+same), true)
		testkit.Equal(t, "standard error", p.Stderr(), "")
	}
}

func TestTheConsole(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", sparks, "--paused")
	ada := m.Client(invite, "--name", "ada")
	for command, want := range map[string]string{
		"dance":                    "unknown command",
		"speed 65":                 "out of range",
		"speed NaN":                "out of range",
		"step 0":                   "out of range",
		"step x":                   "write step [N]",
		"pause now":                "write pause",
		"input a 1":                "write input",
		"input a inf 1":            "finite",
		"sql DELETE FROM note":     "only read",
		"sql SELEC":                "syntax error",
		"kick ada":                 "only the host",
		"corrupt DELETE FROM note": "--debug",
		"save /no/such/folder":     "cannot create",
		strings.Repeat("x", 3<<20): "a line may have",
	} {
		testkit.Has(t, ada.Say(command).Await("event=error").Text("message"), want)
	}
	testkit.Has(t, host.Say("input a").Await("event=error").Text("message"), "seat")
	ada.Say("input big 0 0 " + strings.Repeat("x", 70000)).Await("event=rejected action=big")
	ada.Say("", "  INPUT say 1 2 it's  \u009b text\r", "hold charge", "step 11").Await("event=paused tick=11")
	ada.Say("release charge", "step 20").Await("event=paused tick=31")
	testkit.Equal(t, "notes", ada.SQL("SELECT action, data FROM note"), "[[say it's  \u009b text] [charge <nil>] [fire <nil>]]")
	testkit.Equal(t, "values", ada.SQL("SELECT charged, 0.1 + 0.2, 1.0, 9007199254740993, x'00ff', 9e999 FROM tally"),
		"[[2 0.30000000000000004 1.0 9007199254740993 map[blob:00ff] map[real:+Inf]]]")
	host.Say("kick ada")
	testkit.Equal(t, "exit status", ada.Exit(), 3)
	testkit.Equal(t, "exit status on a return", m.Start("client", invite, "--headless", "--name", "ada").Exit(), 3)
}

func TestSeatsFollowNames(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", sparks)
	first := m.Client(invite, "--name", "../ada é")
	m.Client(invite).Await("event=joined player=2")
	m.Client(invite).Await("event=joined player=3")
	first.Signal(os.Kill)
	m.Start("client", invite, "--headless", "--name", "../ada é").Await("event=ready player=1")
	host.Await("event=joined player=3")
	host.Await("event=joined player=1")
}

func TestNetworkFailuresGiveOneLineAndTheirExitStatus(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", sparks)
	addr := strings.Split(invite, "/")[2]
	fails := func(p *harness.Process, status int, want string) {
		t.Helper()
		testkit.Equal(t, "exit status", p.Exit(), status)
		testkit.Has(t, p.Stderr(), want)
		testkit.Equal(t, "lines in "+p.Stderr(), strings.Count(p.Stderr(), "\n"), 1)
	}
	fails(m.Start("host", "--listen", addr), 2, "address already in use")
	fails(m.Start("client", addr, "--headless"), 3, "needs an invite")
	fails(m.Start("client", invite, "--headless", "--game", "colony"), 3, "name is colony here and sparks there")
	fails(m.Start("client", invite), 2, "--headless")
	ada := m.Client(invite, "--host-timeout", "2s")
	host.Signal(os.Kill)
	fails(m.Start("client", invite, "--headless", "--host-timeout", "1s"), 3, "cannot reach the host at "+addr)
	fails(ada, 3, "lost the host")
	testkit.Equal(t, "last event", ada.Last()["event"], "ended")
}

func TestWithNoDisplayTheDemoPlaysInTheTerminal(t *testing.T) {
	m := newMachine(t)
	demo := m.Start("client", "--listen", "127.0.0.1:0", "--bots", "2", "--or-headless")
	testkit.Has(t, demo.Await("event=notice").Text("message"), "no display")
	demo.Await("event=joined player=3")
	testkit.Equal(t, "peers", len(demo.Await("event=status")["peers"].([]any)), 3)
	testkit.Equal(t, "exit status", demo.Say("quit").Exit(), 0)
}
