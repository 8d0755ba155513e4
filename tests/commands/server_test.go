package commands_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// The fused game's program is a dedicated server, as a user would write one.
func TestADedicatedServerHostsByDefaultAndChecks(t *testing.T) {
	m := newMachine(t)
	for _, command := range [][]string{nil, {"host"}} {
		host := m.Start("fused", append(command, "--listen", "127.0.0.1:0", "--wait", "0", "--ticks", "2")...)
		host.Await("event=ready player=0")
		host.Await("event=ended tick=2")
		testkit.Equal(t, "exit status", host.Exit(), 0)
	}
	m.Start("fused", "check", "bench", "fused", "--ticks", "2").Await("event=bench")
	testkit.Equal(t, "exit status as a client", m.Start("fused", "client", "--listen", "127.0.0.1:0").Exit(), 2)
}
