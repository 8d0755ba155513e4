//go:build unix

package commands_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const (
	hostLine      = "host --listen 127.0.0.1:0 --game sumo --paused"
	invitePattern = `tickbase://[^/]+/\w{56}`
	// bigAnswer is more than a pipe holds.
	bigAnswer = "sql SELECT hex(zeroblob(100000)) || 'end'"
)

// takesAStep shows that a paused host is alive.
func takesAStep(client *harness.Process, toTick int) {
	client.Say("step").Await(fmt.Sprint("event=paused tick=", toTick))
}

func hearsGoodbye(t *testing.T, client *harness.Process) {
	t.Helper()
	client.Await("event=ended")
	testkit.Equal(t, "the client's exit status", client.Exit(), 0)
}

func TestAHostInTheBackgroundServesAndFgGivesItsConsoleBack(t *testing.T) {
	for _, mode := range []string{"-tostop", "tostop"} {
		t.Run(mode, func(t *testing.T) {
			m := newMachine(t)
			term := m.NewTerminal().Type("stty " + mode + `; echo "set $?"` + "\n")
			term.Await("set 0")
			ada := m.Client(term.Run(hostLine+" &").Await(invitePattern), "--name", "ada")
			takesAStep(ada, 1)
			term.Await("tick 1: paused by ada")
			term.Type("echo $((6 * 7)) for the shell\n").Await("42 for the shell")

			term.Type("fg\nstep\n")
			ada.Await("event=paused tick=2")
			term.Type("\x1a").Await("Stopped|Suspended") // Ctrl-Z
			term.Type("bg\n")
			takesAStep(ada, 3)
			term.Type("fg\nquit\n")
			hearsGoodbye(t, ada)
		})
	}
}

func TestAClientAndACheckRunInTheBackground(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", "sumo")
	term := m.NewTerminal().Type("stty tostop\n")
	term.Type("check run sumo --ticks 5 &\n").Await("ok: sumo")
	term.Type("check run absent.sql &\n").Await("no such file")
	term.Run("client " + invite + " --headless --name ada &").Await("ready at tick")
	host.Say("pause")
	term.Await("paused by")
}

func TestClosingTheTerminalSaysGoodbye(t *testing.T) {
	m := newMachine(t)
	hosts, bobs := m.NewTerminal(), m.NewTerminal()
	invite := hosts.Run(hostLine).Await(invitePattern)
	ada := m.Client(invite)
	bobs.Run("client " + invite + " --headless --name bob").Await("ready at tick")
	takesAStep(ada, 1)
	bobs.Close()
	testkit.Equal(t, "why bob left", ada.Await("event=left name=bob").Text("reason"), "quit")
	hosts.Close()
	hearsGoodbye(t, ada)
}

func TestAHostUnderNohupOutlivesItsTerminal(t *testing.T) {
	m := newMachine(t)
	term := m.NewTerminal()
	invite := term.Run("nohup " + hostLine + " | cat").Await(invitePattern)
	term.Close()
	takesAStep(m.Client(invite), 1)
}

func pipedHost(m *harness.Machine, args ...string) (host *harness.Piped, invite string) {
	host = m.StartPiped("host", slices.Concat(strings.Fields(hostLine)[1:], args)...)
	return host, regexp.MustCompile(invitePattern).FindString(host.Line("tickbase://"))
}

func TestPeersPlayOnWhenTheirOutputIsClosed(t *testing.T) {
	m := newMachine(t)
	host, invite := pipedHost(m, "--json")
	bob := m.StartPiped("client", invite, "--headless")
	bob.Line("ready")
	ada := m.Client(invite)
	for tick, peer := range []*harness.Piped{host, bob} {
		must(t, peer.Stdout.Close())
		must(t, peer.Stderr.Close())
		peer.Say("help", "nonsense", "status", "step")
		ada.Await(fmt.Sprint("event=paused tick=", tick+1))
	}
	host.Say("quit")
	hearsGoodbye(t, ada)
	testkit.Equal(t, "the host's exit status", host.Exit(), 0)
	testkit.Equal(t, "bob's exit status", bob.Exit(), 0)
}

func TestACheckKeepsItsExitStatusWhenItsOutputIsClosed(t *testing.T) {
	check := newMachine(t).StartPiped("check", "sql", recordings+"/sumo.tick", strings.TrimPrefix(bigAnswer, "sql "))
	must(t, check.Stdout.Close())
	testkit.Equal(t, "exit status", check.Exit(), 0)
}

func TestOutputThatIsNeverReadHoldsUpNeitherTheConsoleNorASignal(t *testing.T) {
	for name, c := range map[string]struct {
		flood  []string
		signal os.Signal
	}{
		"standard output": {flood: []string{bigAnswer}, signal: syscall.SIGTERM},
		"standard error":  {flood: slices.Repeat([]string{"help"}, 200), signal: os.Interrupt},
		"a hangup":        {flood: []string{bigAnswer}, signal: syscall.SIGHUP},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			host, invite := pipedHost(m, "--json")
			ada := m.Client(invite)
			host.Say(append(c.flood, "step")...)
			ada.Await("event=paused tick=1")
			host.Signal(c.signal)
			ada.Await("event=ended")
			host.Signal(syscall.SIGHUP) // unlike a second SIGINT, it must not cut the ending short
			testkit.Equal(t, "the host's exit status", host.Exit(), 0)
			testkit.Equal(t, "the client's exit status", ada.Exit(), 0)
		})
	}
}

func TestASignalThatIsRepeatedAtOnceCountsOnceAndALaterOneKills(t *testing.T) {
	m := newMachine(t)
	// Unread output keeps a host alive for a second after the first signal.
	statusAfterSignalsFor := func(d time.Duration) int {
		host, invite := pipedHost(m, "--json")
		ada := m.Client(invite)
		host.Say(bigAnswer, "step")
		ada.Await("event=paused tick=1")
		for began := time.Now(); time.Since(began) < d; time.Sleep(time.Millisecond) {
			host.Signal(syscall.SIGTERM)
		}
		return host.Exit()
	}
	testkit.Equal(t, "exit status after a burst", statusAfterSignalsFor(50*time.Millisecond), 0)
	testkit.Equal(t, "a later one kills", statusAfterSignalsFor(900*time.Millisecond) != 0, true)
}

func TestAHostThatHasEndedWaitsForALateReaderOrASignal(t *testing.T) {
	m := newMachine(t)
	endUnread := func() *harness.Piped {
		host, invite := pipedHost(m, "--json")
		ada := m.Client(invite)
		host.Say(bigAnswer, "quit")
		hearsGoodbye(t, ada)
		return host
	}
	read, signalled := endUnread(), endUnread()
	signalled.Signal(syscall.SIGTERM)
	testkit.Equal(t, "exit status on a signal", signalled.Exit(), 0)
	read.Line(`00end"`)
	read.Line(`"event":"ended"`)
	testkit.Equal(t, "exit status once read", read.Exit(), 0)
}

func TestAPastedInviteJoins(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", "sumo")
	m.Client("\u00a0(“"+invite+"”),", "--name", "ada")
	host.Await("event=joined name=ada")
}
