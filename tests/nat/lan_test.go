//go:build linux

package nat_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var sparksFile = harness.Path("tests/commands/testdata/sparks.sql")

// list runs client --list, and returns its found events.
func (m *machine) list() []harness.Event {
	m.t.Helper()
	p := m.Start("client", "--list")
	testkit.Equal(m.t, "exit status of --list", p.Exit(), 0)
	return slices.DeleteFunc(p.Unread(), func(e harness.Event) bool { return !e.Has("event=found") })
}

// awaitList lists until the sessions are just those that have the fields, in that order.
func (m *machine) awaitList(fields ...string) (found []harness.Event) {
	m.t.Helper()
	eventually(m.t, fmt.Sprintf("the list is %q", fields), func() bool {
		found = m.list()
		m.t.Log("listed:", found)
		return slices.EqualFunc(found, fields, harness.Event.Has)
	})
	return found
}

func (m *machine) listInWords() string {
	m.t.Helper()
	p := m.StartPiped("client", "--list")
	text, err := io.ReadAll(p.Stdout)
	must(m.t, err)
	testkit.Equal(m.t, "exit status of --list", p.Exit(), 0)
	return string(text)
}

func TestOnlyAnOpenSessionCanBeJoinedFromTheList(t *testing.T) {
	home := newLab(t).router(homeNAT)
	desk, laptop := home.machine(), home.machine()
	hostAsAda := []string{"--headless", "--lan", "--game", sparksFile, "--name", "ada"}
	open := desk.Start("client", append(hostAsAda, "--open")...)
	desk.Start("client", append(hostAsAda, "--listen", desk.ip.String()+":7778")...)
	desk.Host("--listen", ":7779", "--open") // not announced

	both := []string{
		fmt.Sprintf("game=sparks name=ada addr=%s:7777 players=1 open=true", desk.ip),
		fmt.Sprintf("game=sparks name=ada addr=%s:7778 players=1 open=false", desk.ip),
	}
	found := laptop.awaitList(both...)
	desk.awaitList(both...)
	testkit.Has(t, laptop.listInWords(), "sparks, hosted by ada", "run client with "+found[0].Text("addr"), "ask its host for the invite")

	laptop.Client(found[0].Text("addr"), "--name", "bob")
	open.Await("event=joined name=bob")
	refused := laptop.Start("client", found[1].Text("addr"), "--headless")
	testkit.Has(t, refused.Await("event=error").Text("message"), "invite")
}

func TestTheListFollowsPlayersAndHosts(t *testing.T) {
	home := newLab(t).router(homeNAT)
	desk, laptop := home.machine(), home.machine()
	ending, invite := desk.Host("--lan", "--game", sparksFile)
	killed, _ := home.machine().Host("--lan", "--game", "colony")
	laptop.awaitList("game=colony", "game=sparks players=0")

	player := laptop.Client(invite)
	laptop.Client(invite, "--spectate")
	laptop.awaitList("game=colony", "game=sparks players=1")

	player.Say("quit")
	killed.Signal(os.Kill)
	laptop.awaitList("game=sparks players=0")

	testkit.Equal(t, "exit status of the host", ending.Say("quit").Exit(), 0)
	testkit.Has(t, laptop.listInWords(), "no session was found")
}

func TestAHostThatCannotBeAnnouncedSaysSoAndServes(t *testing.T) {
	desk := newLab(t).router(homeNAT).machine()
	host, invite := desk.Host("--lan", "--listen", "127.0.0.1:0")
	testkit.Has(t, host.Take("event=notice").Text("message"), "cannot be announced", "only on loopback")
	desk.Client(invite)
	testkit.Equal(t, "sessions listed", len(desk.list()), 0)
}

func TestAHostIsAnnouncedOnceItsMachineHasANetwork(t *testing.T) {
	home := newLab(t).router(homeNAT)
	desk := home.machine()
	desk.configure("address flush dev wan")
	host, _ := desk.Host("--lan")
	testkit.Has(t, host.Take("event=notice").Text("message"), "cannot be announced", "no local network")
	listing := desk.Start("client", "--list")
	testkit.Has(t, listing.Await("event=error").Text("message"), "cannot look for sessions", "no local network")

	desk.configure("address add %s/24 dev wan", desk.ip)
	home.machine().awaitList(fmt.Sprintf("addr=%s:7777", desk.ip))
}

func TestAvahiSeesASessionComeAndGo(t *testing.T) {
	desk := newLab(t).router(homeNAT).machine()
	desk.WriteFile("avahi.conf", "[server]\nuse-ipv6=no\n[wide-area]\nenable-wide-area=no\n")
	must(t, os.MkdirAll("/run/dbus", 0o755))
	desk.daemon("dbus-daemon", "--system", "--nofork", "--nopidfile")
	eventually(t, "D-Bus listens", func() bool { return strings.Contains(desk.run("ss", "--unix", "--listening"), "system_bus_socket") })
	desk.daemon("avahi-daemon", "--no-drop-root", "--no-chroot", "--no-rlimits", "--file", desk.Dir+"/avahi.conf")
	desk.awaitPort(5353)
	browser := desk.StartPiped("/usr/bin/avahi-browse", "--parsable", "--resolve", "--no-fail", "_tickbase._udp")

	// The host shares its machine, and so the port of multicast DNS, with Avahi.
	host, _ := desk.Host("--lan", "--open", "--game", sparksFile)
	testkit.Has(t, browser.Line("=;wan;"), fmt.Sprintf(";%s;7777;", desk.ip), `"game=sparks"`, `"players=0"`, `"open=true"`)
	desk.awaitList("game=sparks")
	host.Say("quit")
	browser.Line("-;wan;")
}
