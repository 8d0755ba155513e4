package commands_test

import (
	"flag"
	"net"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var relayCost = flag.Bool("relay-cost", false, "measure the relay's CPU time and delay, which takes Linux and half a minute")

const relaySecret = "TICKBASE_RELAY_SECRET=known to hosts"

type relayedSession struct {
	relay, host *harness.Process
	// direct is the host's invite. In relayed its address leads nowhere, and since peers never probe loopback, a client stays relayed.
	direct, relayed string
	// metrics is the address of the relay's.
	metrics string
}

func hostBehindRelay(t *testing.T, m *harness.Machine, args ...string) (s relayedSession) {
	m.Env = []string{relaySecret + "\r"} // as from a file that was written on Windows
	s.relay = m.Start("relay", "--listen", "127.0.0.1:0", "--watch", "100ms", "--metrics", "127.0.0.1:0")
	listening := s.relay.Await("event=listening")
	s.metrics = listening.Text("metrics")
	m.Env = []string{relaySecret}
	s.host, s.direct = m.Host(append(args, "--relay", listening.Text("addr"))...)
	m.Env = nil
	nowhere, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = nowhere.Close() })
	s.relayed = regexp.MustCompile(`127\.0\.0\.1:\d+`).ReplaceAllString(s.direct, nowhere.LocalAddr().String())
	return s
}

func TestAClientWithNoSecretPlaysThroughTheRelayOfItsInvite(t *testing.T) {
	m := newMachine(t)
	s := hostBehindRelay(t, m, "--game", "sumo")
	relay, host := s.relay, s.host
	testkit.Has(t, host.Await("event=notice").Text("message"), "the internet cannot reach it", "--public-ip")
	client := m.Client(s.relayed, "--name", "ada")
	testkit.Equal(t, "route", client.Say("status").Take("event=status").Text("route"), "relayed")
	relay.Await("event=usage hosts=1 allocations=2")
	host.Say("quit")
	testkit.Equal(t, "the client's exit status", client.Exit(), 0)
	testkit.Equal(t, "last hash", client.Last().Text("hash"), host.Await("event=ended").Text("hash"))
	relay.Await("event=usage hosts=0 granted=2")
	relay.Signal(os.Interrupt)
	testkit.Equal(t, "the relay's exit status", relay.Exit(), 0)
}

func TestARelayAndItsHostsSayWhatIsWrongWithTheirFlags(t *testing.T) {
	m := newMachine(t)
	fails := func(want, program string, args ...string) {
		t.Helper()
		p := m.StartPlain(program, append(args, "--listen", "127.0.0.1:0")...)
		testkit.Equal(t, "exit status", p.Exit(), 2)
		testkit.Has(t, p.Stderr(), want)
	}
	m.Env = []string{"TICKBASE_RELAY_SECRET="}
	fails("set TICKBASE_RELAY_SECRET", "relay")
	fails("secret in TICKBASE_RELAY_SECRET", "host", "--relay", "127.0.0.1")
	m.Env = []string{"TICKBASE_RELAY_SECRET=short"}
	fails("characters or more", "tickbase", "relay")
	m.Env = []string{relaySecret}
	fails("not an IPv4 address", "relay", "--public-ip", "relay.example")
	fails("--max-clients 0 is out of range", "relay", "--max-clients", "0")
	fails("not a relay's address", "host", "--relay", "127.0.0.1:none")
}

func TestMeasureTheRelaysCost(t *testing.T) {
	if !*relayCost {
		t.Skip("needs -relay-cost")
	}
	const clients, period = 16, 20 * time.Second
	m := newMachine(t)
	s := hostBehindRelay(t, m, "--game", "sumo", "--max-players", "16")
	relay, host := s.relay, s.host
	for range clients {
		testkit.Equal(t, "route", m.Client(s.relayed, "--bot").Say("status").Take("event=status").Text("route"), "relayed")
	}
	relayBefore, hostBefore := relay.CPUTime(), host.CPUTime()
	time.Sleep(period)
	relayTime, hostTime := relay.CPUTime()-relayBefore, host.CPUTime()-hostBefore
	each := relayTime / clients / (period / time.Second)
	t.Logf("the relay: %v a second for each client, %.2f times the host's own time", each, float64(relayTime)/float64(hostTime))
}

// Virtual time hides the relay's own work, so this times that on loopback.
func TestMeasureTheRelaysDelay(t *testing.T) {
	if !*relayCost {
		t.Skip("needs -relay-cost")
	}
	m := newMachine(t)
	s := hostBehindRelay(t, m, "--game", "sumo")
	clients := map[string]*harness.Process{"relayed": m.Client(s.relayed, "--bot"), "direct": m.Client(s.direct, "--bot")}
	roundTrips := map[string][]int64{}
	for range 100 {
		time.Sleep(100 * time.Millisecond)
		for route, client := range clients {
			roundTrips[route] = append(roundTrips[route], client.Say("status").Take("event=status route="+route).Int("rtt_ns"))
		}
	}
	median := func(route string) time.Duration {
		return time.Duration(slices.Sorted(slices.Values(roundTrips[route]))[50])
	}
	t.Logf("the median round trip: %v relayed, %v direct", median("relayed"), median("direct"))
}
