package commands_test

import (
	"flag"
	"net"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var relayCost = flag.Bool("relay-cost", false, "measure the relay's CPU time for each client, which takes Linux and half a minute")

const relaySecret = "TICKBASE_RELAY_SECRET=known to hosts"

// hostBehindRelay returns an invite whose direct address leads nowhere. Peers never probe loopback, so its clients stay relayed.
func hostBehindRelay(t *testing.T, m *harness.Machine, args ...string) (relay, host *harness.Process, invite string) {
	m.Env = []string{relaySecret}
	relay = m.Start("relay", "--listen", "127.0.0.1:0", "--watch", "100ms")
	host, invite = m.Host(append(args, "--relay", relay.Await("event=listening").Text("addr"))...)
	m.Env = nil
	nowhere, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = nowhere.Close() })
	return relay, host, regexp.MustCompile(`127\.0\.0\.1:\d+`).ReplaceAllString(invite, nowhere.LocalAddr().String())
}

func TestAClientWithNoSecretPlaysThroughTheRelayOfItsInvite(t *testing.T) {
	m := newMachine(t)
	relay, host, invite := hostBehindRelay(t, m, "--game", "sumo")
	testkit.Has(t, host.Await("event=notice").Text("message"), "the internet cannot reach the relay", "--public-ip")
	client := m.Client(invite, "--name", "ada")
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
	relay, host, invite := hostBehindRelay(t, m, "--game", "sumo", "--max-players", "16")
	for range clients {
		testkit.Equal(t, "route", m.Client(invite, "--bot").Say("status").Take("event=status").Text("route"), "relayed")
	}
	relayBefore, hostBefore := relay.CPUTime(), host.CPUTime()
	time.Sleep(period)
	relayTime, hostTime := relay.CPUTime()-relayBefore, host.CPUTime()-hostBefore
	each := relayTime / clients / (period / time.Second)
	t.Logf("the relay: %v a second for each client, %.2f times the host's own time", each, float64(relayTime)/float64(hostTime))
}
