package commands_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestHostJoinPauseStepAndFastForward(t *testing.T) {
	m := newMachine(t)
	host, invite := m.host("--game", sparks, "--paused")
	ada := m.client(invite, "--name", "ada", "--bot")
	ada.say("speed 64", "step 500").await("event=paused tick=500 by=ada")
	late := m.client(invite)
	late.await("event=joined tick=500 player=2")
	must(t, ada.stdin.Close()) // the end of the input ends nothing
	late.say("step").await("event=paused tick=501")
	late.say("resume").await("event=resumed")
	ada.await("event=resumed")
	ada.await("event=applied action=spark")
	paused := late.say("pause").await("event=paused by=player2")
	same := fmt.Sprint("tick=", paused["tick"], " hash=", paused["hash"])
	for _, p := range []*process{host, ada} {
		p.await("event=paused " + same)
	}
	status := host.say("status").await("event=status paused=true speed=64 " + same)
	testkit.Equal(t, "peers", len(status["peers"].([]any)), 2)

	must(t, ada.cmd.Process.Signal(os.Interrupt))
	host.await("event=left name=ada reason=quit")
	must(t, host.cmd.Process.Signal(syscall.SIGTERM))
	for _, p := range []*process{host, ada, late} {
		testkit.Equal(t, "exit status", p.exit(), 0)
		testkit.Equal(t, fmt.Sprint("last line ", p.last), p.last.is("event=ended "+same), true)
		testkit.Equal(t, "standard error", p.stderr.String(), "")
	}
}

func TestTheConsole(t *testing.T) {
	m := newMachine(t)
	host, invite := m.host("--game", sparks, "--paused")
	ada := m.client(invite, "--name", "ada")
	for command, want := range map[string]string{
		"dance": "unknown command", "speed 65": "out of range", "speed NaN": "out of range", "step 0": "out of range", "step x": "write step [N]",
		"pause now": "write pause", "input a 1": "write input", "input a inf 1": "finite", "sql DELETE FROM note": "only read", "sql SELEC": "syntax error",
		"kick ada": "only the host", "corrupt DELETE FROM note": "--debug", "save /no/such/folder": "cannot create", strings.Repeat("x", 3<<20): "a line may have",
	} {
		testkit.Has(t, ada.say(command).await("event=error")["message"].(string), want)
	}
	testkit.Has(t, host.say("input a").await("event=error")["message"].(string), "seat")
	ada.say("input big 0 0 " + strings.Repeat("x", 70000)).await("event=rejected action=big")
	ada.say("", "  INPUT say 1 2 it's  \u009b text\r", "hold charge", "step 11").await("event=paused tick=11")
	ada.say("release charge", "step 20").await("event=paused tick=31")
	testkit.Equal(t, "notes", ada.ask("SELECT action, data FROM note"), "[[say it's  \u009b text] [charge <nil>] [fire <nil>]]")
	testkit.Equal(t, "values", ada.ask("SELECT charged, 0.1 + 0.2, 1.0, 9007199254740993, x'00ff', 9e999 FROM tally"),
		"[[2 0.30000000000000004 1.0 9007199254740993 map[blob:00ff] map[real:+Inf]]]")
	host.say("kick ada")
	testkit.Equal(t, "exit status", ada.exit(), 3)
	testkit.Equal(t, "exit status on a return", m.start("client", invite, "--headless", "--name", "ada").exit(), 3)
}

func TestSeatsFollowNames(t *testing.T) {
	m := newMachine(t)
	host, invite := m.host("--game", sparks)
	first := m.client(invite, "--name", "../ada é")
	m.client(invite).await("event=joined player=2")
	m.client(invite).await("event=joined player=3")
	must(t, first.cmd.Process.Kill())
	m.start("client", invite, "--headless", "--name", "../ada é").await("event=ready player=1")
	host.await("event=joined player=3")
	host.await("event=joined player=1")
}

func TestNetworkFailuresGiveOneLineAndTheirExitStatus(t *testing.T) {
	m := newMachine(t)
	host, invite := m.host("--game", sparks)
	addr := strings.Split(invite, "/")[2]
	fails := func(p *process, status int, want string) {
		t.Helper()
		testkit.Equal(t, "exit status", p.exit(), status)
		testkit.Has(t, p.stderr.String(), want)
		testkit.Equal(t, "lines in "+p.stderr.String(), strings.Count(p.stderr.String(), "\n"), 1)
	}
	fails(m.start("host", "--listen", addr), 2, "address already in use")
	fails(m.start("client", addr, "--headless"), 3, "needs an invite")
	fails(m.start("client", invite, "--headless", "--game", "colony"), 3, "name is colony here and sparks there")
	fails(m.start("client", invite), 2, "--headless")
	ada := m.client(invite, "--host-timeout", "2s")
	must(t, host.cmd.Process.Kill())
	fails(m.start("client", invite, "--headless", "--host-timeout", "1s"), 3, "cannot reach the host at "+addr)
	fails(ada, 3, "lost the host")
	testkit.Equal(t, "last event", ada.last["event"], "ended")
}

func TestWithNoDisplayTheDemoPlaysInTheTerminal(t *testing.T) {
	m := newMachine(t)
	demo := m.start("client", "--listen", "127.0.0.1:0", "--bots", "2", "--or-headless")
	testkit.Has(t, demo.await("event=notice")["message"].(string), "no display")
	demo.await("event=joined player=3")
	testkit.Equal(t, "peers", len(demo.await("event=status")["peers"].([]any)), 3)
	testkit.Equal(t, "exit status", demo.say("quit").exit(), 0)
}

func TestCheckNetEndsOnOneHash(t *testing.T) {
	report := newMachine(t).check(0, "net", sparks, "--peers", "3", "--rtt", "60ms", "--loss", "5", "--ticks", "90")
	if !report.is("event=checked ok=true tick=90 peers=3") || report.number("median_delay_ns") < 60e6 {
		t.Fatal(report)
	}
}
