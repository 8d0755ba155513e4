// Package window_test plays in real windows on a virtual X server, with real key and mouse events.
package window_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "github.com/tickbase/tickbase/lockstep/cli" // so that a change to the client makes cached results stale
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const (
	patience  = 20 * time.Second
	pollEvery = 20 * time.Millisecond
)

var programs = harness.Programs{Packages: []string{
	"./cmd/client", "./cmd/tickbase", "./examples/ownloop", "./tests/window/testdata/owndraw", "./tests/window/testdata/frametime",
	"./tests/window/testdata/keytime",
}}

func TestMain(m *testing.M) { programs.Main(m) }

// machineOn makes a machine that uses a display, or none if that is empty.
func machineOn(t testing.TB, display string) *harness.Machine {
	m := programs.NewMachine(t)
	m.Patience = patience
	m.Env = []string{"DISPLAY=" + display, "MESA_SHADER_CACHE_DIR=" + filepath.Join(programs.Dir, "shaders")}
	m.Env = append(m.Env, "PULSE_SERVER=", "ALSA_CONFIG_PATH="+os.DevNull) // so that no test is heard
	return m
}

// hostPad starts a client that hosts the pad game.
func hostPad(t *testing.T, display, program string, args ...string) *harness.Process {
	hosting := []string{"--name", "ada", "--listen", "127.0.0.1:0", "--game", harness.Path("tests/window/testdata/pad.sql")}
	return machineOn(t, display).Start(program, append(hosting, args...)...)
}

// until polls for what has no event, such as a pixel. The check says what is still wrong, or nothing.
func until(t testing.TB, check func() (wrong string)) {
	t.Helper()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for deadline := time.Now().Add(patience); ; <-poll.C {
		wrong := check()
		if wrong == "" {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(wrong)
		}
	}
}
