//go:build linux

package nat_test

// A session whose players send inputs all the while, for the tests of relays and routes.

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const (
	relaySecret = "known-to-hosts"
	chatGame    = `-- @setup
CREATE TABLE said(player, number);
-- @on say
INSERT INTO said VALUES (:player, :x);
`
)

// relay starts Tickbase's on a server.
func (m *machine) relay(args ...string) *harness.Process {
	m.Env = []string{"TICKBASE_RELAY_SECRET=" + relaySecret}
	p := m.Start("relay", args...)
	p.Take("event=listening")
	return p
}

// coturn starts Debian's, with no more than a shared secret needs.
func (m *machine) coturn() (stop func()) {
	stop = m.daemon("turnserver", "-n", "--use-auth-secret", "--static-auth-secret", relaySecret, "--realm", "example",
		"--listening-ip", m.ip.String(), "--no-cli", "--log-file", "stdout", "--pidfile", "", "--userdb", m.Dir+"/turndb")
	m.awaitPort(3478)
	return stop
}

type session struct {
	t       *testing.T
	host    *harness.Process
	invite  string
	players []*player
}

type player struct {
	*harness.Process
	seat, said int64
}

// hostChat hosts a game that keeps every input.
func (m *machine) hostChat(args ...string) *session {
	m.Env = []string{"TICKBASE_RELAY_SECRET=" + relaySecret}
	m.WriteFile("chat.sql", chatGame)
	s := &session{t: m.t}
	s.host, s.invite = m.Host(append(args, "--game", "chat.sql")...)
	return s
}

func (s *session) join(m *machine) *player {
	s.t.Helper()
	p := &player{Process: m.Start("client", s.invite, "--headless")}
	p.seat = p.Take("event=ready").Int("player")
	s.players = append(s.players, p)
	return p
}

// chat has every player send one more input.
func (s *session) chat() {
	for _, p := range s.players {
		p.said++
		p.Say(fmt.Sprint("input say ", p.said, " 0"))
	}
}

// chatUntil waits until both ends of a player's connection are on a route.
func (s *session) chatUntil(p *player, route string) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint("player ", p.seat, " is ", route), func() bool {
		s.chat()
		status := p.Say("status").Take("event=status")
		for _, peer := range status["peers"].([]any) {
			if harness.Event(peer.(map[string]any)).Has(fmt.Sprint("player=", p.seat, " relayed=", route == "relayed")) {
				return status.Has("route=" + route)
			}
		}
		return false
	})
}

// chatFor goes on for that many of the host's ticks.
func (s *session) chatFor(ticks int64) {
	s.t.Helper()
	tick := func() int64 { return s.host.Say("status").Take("event=status").Int("tick") }
	end := tick() + ticks
	eventually(s.t, "the ticks have run", func() bool {
		s.chat()
		return tick() >= end
	})
}

// checkUnbroken is checkInputsAndHash, and demands that every player is on its first connection.
func (s *session) checkUnbroken() {
	s.t.Helper()
	s.checkInputsAndHash()
	for _, p := range s.players {
		testkit.Equal(s.t, "reconnections", p.Count("event=reconnected"), 0)
	}
}

// checkInputsAndHash demands each input once and in order, and one hash. The host may be among the players.
func (s *session) checkInputsAndHash() {
	s.t.Helper()
	const query = `SELECT count(*), sum(number = place) FROM (SELECT *, row_number() OVER (ORDER BY rowid) place FROM said WHERE player = %d)`
	for _, p := range s.players {
		for p.Count("event=applied") < int(p.said) {
			p.Take("event=applied")
		}
		testkit.Equal(s.t, "inputs, and those in their place", s.host.SQL(fmt.Sprintf(query, p.seat)), fmt.Sprintf("[[%d %[1]d]]", p.said))
	}
	paused := s.host.Say("pause").Await("event=paused")
	for _, p := range s.players {
		if p.Process != s.host {
			testkit.Equal(s.t, "hash", p.Await(fmt.Sprint("event=paused tick=", paused["tick"])).Text("hash"), paused.Text("hash"))
		}
	}
}
