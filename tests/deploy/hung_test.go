package deploy_test

import (
	"net/http"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// It takes the half minute after which a host counts as hung.
func TestAHungHostSaysSoFailsItsProbesAndLetsItselfBeReplaced(t *testing.T) {
	needTools(t)
	t.Parallel()
	m := programs.NewMachine(t)
	program := filepath.Join(m.Dir, "hanging")
	must(t, harness.Go(nil, "build", "-o", program, "./tests/deploy/hanging"))
	sidecar := testkit.NewSidecar(t)
	sidecar.Schedule("127.0.0.1", testkit.GamePort{Name: "game", Port: 7031})
	m.Env = []string{sidecar.ServeOnLoopback()}
	args := []string{"--listen=127.0.0.1:0", "--wait=0", "--max-tick-time=1s", "--metrics=127.0.0.1:0"}
	inFleet := m.Start(program, append(args, "--agones")...)
	asService := m.Start(program, append(args, "--state=state")...)

	addr := inFleet.Await("event=listening").Text("metrics")
	testkit.Equal(t, "healthy at first", m.AwaitMetric(addr, "tickbase_tick", 9)["tickbase_healthy"], 1)
	testkit.Has(t, inFleet.Await("event=error").Text("message"), "hung", "after tick 9")
	status, _ := m.Get(addr, "/healthz")
	testkit.Equal(t, "/healthz", status, http.StatusServiceUnavailable)
	testkit.Has(t, inFleet.Await("event=error").Text("message"), "sends no health")
	inFleet.Signal(syscall.SIGTERM)
	testkit.Equal(t, "exit status after SIGTERM", inFleet.Exit(), 3)

	testkit.Equal(t, "exit status with a state folder", asService.Exit(), 3)
	m.Start(program, append(args, "--state=state")...).Await("event=ready tick=9")
}
