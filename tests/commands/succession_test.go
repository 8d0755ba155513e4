package commands_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestASessionOutlivesTwoHostsThatAreKilledAndTheFirstReturnsToItsSeat(t *testing.T) {
	g := newGroup(t, "ada", "bob", "cy", "dee")
	for range 2 {
		g.chatFor(30)
		killedAt := time.Now()
		g.kill(g.host)
		g.awaitNewHost()
		g.chatFor(1)
		t.Logf("%s hosts, and all play on %v after the kill", g.host.name, time.Since(killedAt).Round(time.Millisecond))
		g.awaitSuccessors()
	}
	g.chatFor(30)
	g.checkUnbroken()

	g.host.Say("resume")
	ada := g.m.Start("client", g.invite, "--headless", "--name", "ada")
	testkit.Equal(t, "the first host's seat", ada.Take("event=ready").Int("player"), 1)
	ada.Say("input say 0 0").Take("event=applied")
	testkit.Equal(t, "the seats", g.host.SQL("SELECT id, name FROM player"), "[[1 ada] [2 bob] [3 cy] [4 dee]]")
	g.endAndCheckRecordings()
}

func TestAHostHandsOverByTheConsoleByQuittingAndOnASignal(t *testing.T) {
	g := newGroup(t, "ada", "bob", "cy")
	ada, bob, cy := g.present[0], g.present[1], g.present[2]
	testkit.Has(t, ada.refusal("handover nobody"), "nobody")
	testkit.Has(t, bob.refusal("handover"), "host")
	testkit.Has(t, bob.refusal("takeover"), "host")
	testkit.Has(t, bob.refusal("quit all"), "the session goes on")
	testkit.Has(t, bob.refusal("quit now"), "write quit [all]")

	g.chat()
	ada.Say("handover cy")
	g.awaitNewHost()
	testkit.Equal(t, "the host", g.host.name, "cy")
	testkit.Has(t, ada.refusal("reload"), "host")
	g.m.WriteFile("chat.sql", chatGame+"-- a save, which ada's --reload must pass over\n")
	cy.Say("reload chat.sql")
	ada.Take("event=reloaded")
	g.awaitSuccessors()

	leaver := g.drop(cy)
	leaver.Say("quit")
	g.awaitNewHost()
	testkit.Equal(t, "exit status after quit", leaver.Exit(), 0)
	g.awaitSuccessors()

	leaver = g.drop(g.host)
	leaver.Signal(syscall.SIGTERM)
	g.awaitNewHost()
	testkit.Equal(t, "exit status after a signal", leaver.Exit(), 0)
	g.checkUnbroken()
	g.endAndCheckRecordings()
	testkit.Equal(t, "ada's errors, of which two are refusals", ada.Count("event=error"), 2)
	for _, p := range g.all {
		testkit.Equal(t, p.name+"'s snapshots after its first", p.Count("event=resynced"), 0)
	}
}

func TestTheLastOfTwoPlayersTakesOverOnlyOnItsUsersWord(t *testing.T) {
	g := newGroup(t, "ada", "bob")
	g.chatFor(10)
	g.kill(g.host)
	bob := g.present[0]
	g.chatUntil("bob may take over", func() bool { return bob.status().Has("can_take_over=true") })
	testkit.Equal(t, "changes of host so far", bob.Count("event=host_changed"), 0)
	bob.Say("takeover")
	g.awaitNewHost()
	g.checkUnbroken()
	g.endAndCheckRecordings()
}

func TestAHostWithAStateFolderComesBackAsItsSuccessorsClient(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("chat.sql", chatGame)
	line := []string{"--game", "chat.sql", "--state", "kept", "--succession", "--wait", "0"}
	host, invite := m.Host(line...)
	g := &group{t: t, m: m, host: &member{Process: host}, invite: invite}
	for _, name := range []string{"ada", "bob"} {
		g.add(name, invite)
	}
	g.chatUntil("both are in line", func() bool { return g.host.countSuccessors() == 2 })
	g.chatFor(ticksPerSecond + 1) // by when the folder knows of them
	kill(host)
	g.awaitNewHost()

	back := &member{Process: m.Start("host", append(line, "--listen", "127.0.0.1:0")...)}
	g.chatUntil("the old host follows the new", func() bool { return back.status().Has("hosting=false phase=playing host=" + g.host.name) })
	g.checkUnbroken()
}

func TestAHostWithAStateFolderAndNoMajorityGoesOnByResume(t *testing.T) {
	g := &group{t: t, m: newMachine(t)}
	g.m.WriteFile("chat.sql", chatGame)
	line := []string{"--game", "chat.sql", "--state", "kept", "--succession"}
	host, invite := g.m.Host(line...)
	g.host = &member{Process: host}
	ada := g.add("ada", invite)
	g.chatUntil("ada is in line", func() bool { return g.host.countSuccessors() == 1 })
	g.chatFor(ticksPerSecond + 1)
	kill(host)
	g.kill(ada)

	g.host.Process, _ = g.m.Host(line...)
	testkit.Equal(t, "it waits", g.host.status().Has("paused=true no_majority=true"), true)
	g.host.Say("resume").Await("event=resumed")
	g.chatFor(1)
}

func TestAChangeOfHostIsToldInWordsAndTheOldHostsBotsStay(t *testing.T) {
	m := newMachine(t)
	first := m.StartPiped("host", "--listen", "127.0.0.1:0", "--game", "sumo", "--succession", "--bots", "1")
	bob := m.Client(strings.TrimSpace(first.Line("tickbase://")), "--name", "bob")
	g := &group{t: t, m: m}
	g.chatUntil("bob is in line", func() bool {
		first.Say("status")
		return strings.Contains(first.Line("hosted by"), "(this peer); next in line: bob")
	})
	g.chatUntil("the bot is in", func() bool { return bob.SQL("SELECT count(*) FROM player WHERE connected") == "[[2]]" })
	first.Say("handover")
	first.Line("bob is the host now")
	bob.Take("event=listening")
	g.chatUntil("the bot follows", func() bool {
		peers := (&member{Process: bob}).status()["peers"].([]any)
		return slices.ContainsFunc(peers, func(p any) bool {
			return harness.Event(p.(map[string]any)).Has("name=bot1 silent=false loading=false")
		})
	})
	testkit.Equal(t, "players who have left", bob.Count("event=left"), 0)
	bob.Say("quit all")
	first.Line("ended at tick")
	testkit.Equal(t, "exit statuses", fmt.Sprint(first.Exit(), bob.Exit()), "0 0")
}

func TestWithoutSuccessionTheConsoleNamesTheFlag(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", "sumo")
	bob := m.Client(invite)
	testkit.Has(t, host.Say("handover").Take("event=error").Text("message"), "--succession")
	testkit.Has(t, bob.Say("takeover").Take("event=error").Text("message"), "--succession", "--resume")
	testkit.Equal(t, "exit statuses", fmt.Sprint(host.Say("quit all").Exit(), bob.Exit()), "0 0")
}
