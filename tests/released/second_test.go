package released_test

// What the second release added to the commands, to game files and to Go games.

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const moths = "moths/moths.sql"

func TestTheSecondReleasesConsoleCommandsWork(t *testing.T) {
	m := newMachine(t)
	host, invite := hostWithASeat(m, moths, "--succession")
	bob := m.Client(invite, "--name", "bob")
	testkit.Has(t, bob.Say("takeover").Take("event=error").Text("message"), "not lost")
	m.Client(invite, "--name", "cy", "--spectate")
	followConsole(t, host, "testdata/console2.txt")
}

func TestEveryReleasedMetricKeepsItsNameAndType(t *testing.T) {
	m := newMachine(t)
	s := startRelayed(m)
	m.AwaitMetric(s.hostListening.Text("metrics"), "tickbase_round_trip_max_seconds", 0)
	m.AwaitMetric(s.hostListening.Text("metrics"), `tickbase_system_seconds_total{system="flutter"}`, 0)
	pages := map[string]string{}
	for command, listening := range map[string]harness.Event{"host": s.hostListening, "relay": s.relayListening} {
		_, pages[command] = m.Get(listening.Text("metrics"), "/metrics")
		status, _ := m.Get(listening.Text("metrics"), "/healthz")
		testkit.Equal(t, "the health of the "+command, status, http.StatusOK)
	}
	for _, line := range readLines(t, "testdata/metrics.txt") {
		command, nameAndType, _ := strings.Cut(line, " ")
		testkit.Has(t, pages[command], "# TYPE "+nameAndType+"\n")
	}
}

func TestTheSecondReleasesGamesPassTheirChecksAndRunToTheSameHash(t *testing.T) {
	for game, program := range map[string]string{moths: "tickbase", "glowworms": "glowworms"} {
		t.Run(game, func(t *testing.T) {
			m := newMachine(t)
			m.Start(program, "check", "test", game).Await("event=tested ok=true")
			m.Start(program, "check", "run", game, "--ticks", "10").Await("event=checked ok=true")
			host := m.Start(program, strings.Fields("host --listen 127.0.0.1:0 --wait 0 --seed 1 --speed 64 --ticks 60 --game "+game)...)
			has(t, host.Await("event=ended"), "tick=60 hash="+readJSON[map[string]string](t, "hashes2.json")[game])
		})
	}
}

// relayed is a running session whose host has a relay, and a client.
type relayed struct {
	relay, host, client           *harness.Process
	relayListening, hostListening harness.Event
}

func startRelayed(m *harness.Machine) (s relayed) {
	m.Env = []string{"TICKBASE_RELAY_SECRET=known to hosts"}
	local := []string{"--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--watch", "50ms"}
	s.relay = m.Start("relay", local...)
	s.relayListening = s.relay.Take("event=listening")
	s.host = m.Start("host", append(local, "--game", moths, "--state", "state", "--relay", s.relayListening.Text("addr"))...)
	s.hostListening = s.host.Take("event=listening")
	s.client = m.Client(s.hostListening.Text("invite"), "--name", "ada")
	return s
}

func relayScene(_ *testing.T, m *harness.Machine) samples {
	s := startRelayed(m)
	status := s.host.Take("event=status")
	for left := maxStatuses; left > 0 && status["ways"] == nil; left-- {
		status = s.host.Take("event=status")
	}
	return samples{
		"listening of a relay":   s.relayListening,
		"listening with metrics": s.hostListening,
		"usage":                  s.relay.Take("event=usage hosts=1"),
		"status with ways":       status,
		"status with a route":    s.client.Say("status").Take("event=status"),
		"load":                   m.Check(0, "load", s.hostListening.Text("invite"), "--peers", "1", "--ticks", "5"),
	}
}

func changeScene(_ *testing.T, m *harness.Machine) samples {
	s := samples{}
	host, invite := hostWithASeat(m, moths, "--name", "ada", "--succession", "--debug", "--watch", "50ms")
	bob := m.Client(invite, "--name", "bob")
	s["print"] = host.Say("input say 0 0 hello", "step").Take("event=print")
	s["reloaded"] = host.Say("reload").Take("event=reloaded")
	s["status with successors"] = host.Take("event=status successors=[bob]")
	s["host_changed"] = host.Say("handover bob").Take("event=host_changed name=bob")
	s["listening of a new host"] = bob.Take("event=listening")
	return s
}

func newChecksScene(_ *testing.T, m *harness.Machine) samples {
	bench := m.Check(0, "bench", moths, "--ticks", "10")
	rowByRow := harness.Event{}
	for _, system := range bench["systems"].([]any) {
		if harness.Event(system.(map[string]any)).Has("on_columns=false") {
			rowByRow = system.(map[string]any)
		}
	}
	return samples{
		"tested":               m.Start("check", "test", moths).Await("event=tested"),
		"bench":                bench,
		"a system of a bench":  rowByRow,
		"checked with warning": m.Check(0, "replay", "format2/dump.tick"),
	}
}

// typesScene has the events that take a window, a local network or a long wait, as the commands would print them.
func typesScene(t *testing.T, _ *harness.Machine) samples {
	s := samples{}
	for _, e := range []event.Event{
		event.Found{}, event.Resuming{}, event.Saving{}, event.Loading{Assets: true},
		event.Status{FairDelay: 1, Prediction: event.Prediction{Reach: 1}, Peers: []event.Peer{}, Systems: []event.Cost{}},
	} {
		text, err := json.Marshal(e)
		testkit.Must(t, err)
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		fields := harness.Event{"event": e.Kind()}
		testkit.Must(t, decoder.Decode(&fields))
		s[e.Kind()] = fields
	}
	return s
}
