package commands_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// pod is a machine whose hosts find a stand-in for Agones's sidecar. Their public port is not the one that they listen on.
type pod struct {
	*harness.Machine
	*testkit.Sidecar
	port *harness.PublicPort
}

func newPod(t *testing.T) pod {
	p := pod{Machine: newMachine(t), Sidecar: testkit.NewSidecar(t), port: harness.NewPublicPort(t)}
	p.Env = []string{p.ServeOnLoopback()}
	return p
}

func (p pod) schedule() {
	p.Schedule("127.0.0.1", testkit.GamePort{Name: "metrics", Port: 9464}, testkit.GamePort{Name: "game", Port: p.port.Number()})
}

// host returns the host with its first invite.
func (p pod) host(args ...string) (*harness.Process, string) {
	host := p.Start("host", append(args, "--agones", "--game", "sumo", "--listen", "127.0.0.1:0")...)
	listening := host.Await("event=listening")
	p.port.ForwardTo(listening.Text("addr"))
	return host, listening.Text("invite")
}

func (p pod) awaitPlayers(count int64) {
	p.Await(fmt.Sprint(count, " players"), func(now testkit.SidecarState) bool { return now.Players() == count })
}

func (p pod) awaitMoreCalls(path string, more int) {
	want := p.Now().Calls[path] + more
	p.Await("more calls of "+path, func(now testkit.SidecarState) bool { return now.Calls[path] >= want })
}

func TestAHostLivesItsWholeLifeInAFleet(t *testing.T) {
	testkit.Long(t)
	p := newPod(t)
	p.schedule()
	began := time.Now()
	host, printed := p.host("--empty-timeout", "1s", "--bots", "1")
	mayHaveGivenUp := time.Since(began) >= 2*time.Second // on a very busy machine
	invite := p.AwaitState("Ready").InviteAtReady
	testkit.Has(t, invite, fmt.Sprintf("tickbase://127.0.0.1:%d/", p.port.Number()))
	testkit.Equal(t, "the first invite is the public one", printed == invite || mayHaveGivenUp, true)
	// The first player comes before the allocation, so that a slow machine cannot run into the timeout.
	ada := p.Client(invite, "--name", "ada")
	bob := p.Client(p.Allocate(), "--name", "bob", "--bot")
	p.Client(invite, "--spectate")
	bob.Await("event=applied")
	p.awaitPlayers(3)
	testkit.Equal(t, "clients that came by the public port", p.port.Senders(), 3)

	host.Say("pause").Await("event=paused")
	p.awaitMoreCalls("/health", 2)
	bob.Say("quit")
	p.awaitPlayers(2)
	testkit.Equal(t, "the state", p.Now().State, "Allocated")

	ada.Say("quit")
	testkit.Has(t, host.Await("event=notice").Text("message"), "no player has been here for 1s")
	testkit.Equal(t, "exit status", host.Exit(), 0)
	testkit.Equal(t, "the last event", host.Last().Text("event"), "ended")
	testkit.Equal(t, "errors", host.Count("event=error"), 0)
	testkit.Equal(t, "the state", p.Now().State, "Shutdown")
	testkit.Equal(t, "calls of Ready", p.Now().Calls["/ready"], 1)
	testkit.Equal(t, "calls of Shutdown", p.Now().Calls["/shutdown"], 1)
}

func TestTicksGoOnWhileTheSidecarIsLateSlowOrGone(t *testing.T) {
	testkit.Long(t)
	p := newPod(t)
	p.Fail("", testkit.HangUp)
	host, private := p.host()
	ada := p.Client(private, "--name", "ada", "--bot")
	// An input is applied only by a tick.
	plays := func() {
		tick := host.Say("status").Take("event=status").Int("tick")
		for goal := tick + 10; tick < goal; {
			tick = ada.Await("event=applied").Int("tick")
		}
	}
	plays()
	testkit.Has(t, host.Await("event=notice").Text("message"), "waiting for Agones's sidecar")

	p.schedule()
	p.Fail("", nil)
	testkit.Equal(t, "the invite", p.AwaitState("Ready").InviteAtReady, host.Await("event=listening").Text("invite"))
	p.Client(p.Allocate(), "--name", "bob")
	testkit.Equal(t, "clients that came by the public port", p.port.Senders(), 1)
	p.awaitPlayers(2)

	p.Fail("", testkit.Stall)
	p.awaitMoreCalls("/health", 1)
	plays()
	p.Fail("", testkit.HangUp)
	testkit.Has(t, host.Await("event=error").Text("message"), "does not answer")
	plays()

	host.Signal(syscall.SIGTERM)
	testkit.Equal(t, "exit status", host.Exit(), 0)
	testkit.Has(t, host.Unread()[len(host.Unread())-2].Text("message"), "not told of the shutdown")
	testkit.Equal(t, "the client's exit status", ada.Exit(), 0)
	testkit.Equal(t, "last hash", ada.Last().Text("hash"), host.Last().Text("hash"))
}

func TestEveryEndOfAHostShutsItsServerDown(t *testing.T) {
	for name, run := range map[string]func(pod) *harness.Process{
		"ticks": func(p pod) *harness.Process {
			host, _ := p.host("--wait", "0", "--ticks", "5")
			return host
		},
		"quit": func(p pod) *harness.Process {
			host, _ := p.host()
			return host.Say("quit")
		},
		"a signal before it has an address": func(p pod) *harness.Process {
			p.Schedule("")
			host := p.Start("host", "--agones", "--listen", "127.0.0.1:0")
			p.awaitMoreCalls("/gameserver", 1)
			host.Signal(syscall.SIGTERM)
			return host
		},
		"a handover": func(p pod) *harness.Process {
			host, _ := p.host("--succession")
			p.AwaitState("Ready")
			ada := p.Client(p.Allocate(), "--name", "ada")
			for !strings.Contains(fmt.Sprint(host.Say("status").Take("event=status")["successors"]), "ada") {
				ada.Say("status").Take("event=status")
			}
			host.Say("handover ada")
			ada.Await("event=host_changed name=ada")
			return host
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPod(t)
			p.schedule()
			testkit.Equal(t, "exit status", run(p).Exit(), 0)
			testkit.Equal(t, "the state", p.Now().State, "Shutdown")
		})
	}
}

func TestAHostInAFleetSaysWhyItCannotStart(t *testing.T) {
	p := newPod(t)
	fails := func(want, program string, args ...string) {
		t.Helper()
		host := p.StartPlain(program, append(args, "--listen", "127.0.0.1:0")...)
		testkit.Equal(t, "exit status", host.Exit(), 2)
		testkit.Has(t, host.Stderr(), want)
	}
	fails("add --agones", "host", "--empty-timeout", "1m")
	fails("out of range", "host", "--agones", "--empty-timeout=-1s")
	fails("unknown flag --agones", "client", "--headless", "--agones")
	testkit.Equal(t, "paths called", len(p.Now().Calls), 0)
	fails("missing.sql", "host", "--agones", "--game", "missing.sql")
	testkit.Equal(t, "shutdowns, which would delete the log", p.Now().Calls["/shutdown"], 0)
	fails("is a variable unset", "host", "--public-addr=")
	p.Env = []string{"AGONES_SDK_HTTP_PORT=http"}
	fails(`AGONES_SDK_HTTP_PORT is "http"`, "host", "--agones")
}
