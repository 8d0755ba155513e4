package commands_test

// Named players who send inputs all the while, for the tests of a change of host.

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const (
	chatGame = `-- @setup
CREATE TABLE said(player, number);
-- @on say
INSERT INTO said VALUES (:player, :x);
`
	chatEvery = 25 * time.Millisecond
)

type group struct {
	t *testing.T
	m *harness.Machine
	// all includes those who have gone.
	all, present []*member
	host         *member
	invite       string
	changes      int
}

type member struct {
	*harness.Process
	name       string
	seat, said int64
}

func (p *member) status() harness.Event { return p.Say("status").Take("event=status") }

func (p *member) refusal(line string) string { return p.Say(line).Take("event=error").Text("message") }

func (p *member) countSuccessors() int {
	names, _ := p.status()["successors"].([]any)
	return len(names)
}

// newGroup has the first player host, and returns once all the others could take over.
func newGroup(t *testing.T, names ...string) *group {
	g := &group{t: t, m: newMachine(t)}
	g.m.WriteFile("chat.sql", chatGame)
	g.host = g.add(names[0], "--listen", "127.0.0.1:0", "--game", "chat.sql", "--succession", "--reload")
	g.invite = g.host.Take("event=listening").Text("invite")
	for _, name := range names[1:] {
		g.add(name, g.invite)
	}
	g.awaitSuccessors()
	return g
}

func (g *group) add(name string, args ...string) *member {
	p := &member{name: name, Process: g.m.Start("client", append(args, "--headless", "--name", name, "--record", name+".tick")...)}
	p.seat = p.Take("event=ready").Int("player")
	g.all, g.present = append(g.all, p), append(g.present, p)
	return p
}

// drop expects nothing more of a player.
func (g *group) drop(p *member) *member {
	g.present = slices.DeleteFunc(g.present, func(other *member) bool { return other == p })
	return p
}

func (g *group) kill(p *member) { kill(g.drop(p).Process) }

// chat has every player send one more input.
func (g *group) chat() {
	for _, p := range g.present {
		p.said++
		p.Say(fmt.Sprint("input say ", p.said, " 0"))
	}
}

func (g *group) chatUntil(what string, done func() bool) {
	g.t.Helper()
	pace := time.NewTicker(chatEvery)
	defer pace.Stop()
	for deadline := time.Now().Add(g.m.Patience); ; <-pace.C {
		g.chat()
		if done() {
			return
		}
		if time.Now().After(deadline) {
			g.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// chatFor goes on until every peer has run that many ticks more than the host has now.
func (g *group) chatFor(ticks int64) {
	g.t.Helper()
	end := g.host.status().Int("tick") + ticks
	isBehind := func(p *member) bool { return p.status().Int("tick") < end }
	g.chatUntil("the ticks have run", func() bool { return !isBehind(g.host) && !slices.ContainsFunc(g.present, isBehind) })
}

// awaitSuccessors waits until every player knows that all but the host are in line.
func (g *group) awaitSuccessors() {
	g.t.Helper()
	isUnaware := func(p *member) bool { return p.countSuccessors() != len(g.present)-1 }
	g.chatUntil("all are in line", func() bool { return !slices.ContainsFunc(g.present, isUnaware) })
}

// awaitNewHost demands that all name the same one, and keep their seats.
func (g *group) awaitNewHost() {
	g.t.Helper()
	g.changes++
	isUnaware := func(p *member) bool {
		return !p.status().Has("phase=playing") || p.Count("event=host_changed") < g.changes
	}
	g.chatUntil("all have a new host", func() bool { return !slices.ContainsFunc(g.present, isUnaware) })
	name := g.present[0].status().Text("host")
	for _, p := range g.present {
		testkit.Equal(g.t, "the new host, to "+p.name, p.Take("event=host_changed").Text("name"), name)
		testkit.Equal(g.t, p.name+"'s seat", p.status().Int("player"), p.seat)
		if p.name == name {
			g.host, g.invite = p, p.Take("event=listening").Text("invite")
		}
	}
}

// checkUnbroken demands each input once and in order, and one hash. It leaves the session paused.
func (g *group) checkUnbroken() {
	g.t.Helper()
	const query = `SELECT count(*), sum(number = place) FROM (SELECT *, row_number() OVER (ORDER BY rowid) place FROM said WHERE player = %d)`
	for _, p := range g.present {
		for range p.said {
			p.Take("event=applied")
		}
	}
	paused := g.host.Say("pause").Take("event=paused by=" + g.host.name)
	for _, p := range g.present {
		if p != g.host {
			p.Take(fmt.Sprint("event=paused tick=", paused["tick"], " hash=", paused["hash"]))
		}
		testkit.Equal(g.t, p.name+"'s inputs, and those in their place", p.SQL(fmt.Sprintf(query, p.seat)), fmt.Sprintf("[[%d %[1]d]]", p.said))
		testkit.Equal(g.t, p.name+"'s applied events", int64(p.Count("event=applied")), p.said)
		testkit.Equal(g.t, p.name+"'s desyncs and rejections", p.Count("event=desync")+p.Count("event=rejected"), 0)
	}
}

// endAndCheckRecordings also checks those of the peers who have gone.
func (g *group) endAndCheckRecordings() {
	g.t.Helper()
	end := g.host.Say("quit all").Take("event=ended")
	for _, p := range g.present {
		testkit.Equal(g.t, p.name+"'s exit status", p.Exit(), 0)
	}
	for _, p := range g.all {
		checked := g.m.Check(0, "replay", p.name+".tick")
		if slices.Contains(g.present, p) {
			testkit.Equal(g.t, "the last tick in "+p.name+"'s recording", checked.Int("tick"), end.Int("tick"))
			testkit.Equal(g.t, "its hash", checked.Text("hash"), end.Text("hash"))
		}
	}
}
