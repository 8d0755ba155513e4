package commands_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestAFairHostsInputWaitsForItsPlayersRoundTrip(t *testing.T) {
	m, link := newMachine(t), harness.NewPublicPort(t)
	link.Delay = 50 * time.Millisecond
	host := m.Start("client", "--headless", "--fair", "--game", "sumo", "--wait", "2",
		"--listen", "127.0.0.1:0", "--public-addr", fmt.Sprint("127.0.0.1:", link.Number()), "--watch", "100ms")
	listening := host.Take("event=listening")
	link.ForwardTo(listening.Text("addr"))
	m.Client(listening.Text("invite"), "--no-predict")
	for tries := 0; host.Take("event=status")["fair_delay_ns"] == nil; tries++ {
		testkit.Equal(t, "the host has no delay after a minute", tries == 600, false)
	}
	waited := time.Duration(host.Say("input dash").Take("event=applied").Int("delay_ns"))
	testkit.Equal(t, fmt.Sprint("a wait of ", waited, " is near the round trip or longer"), waited > link.Delay*3/2, true)
}
