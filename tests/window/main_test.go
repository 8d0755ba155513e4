// Package window_test plays in real windows on a virtual X server, with real key and mouse events.
package window_test

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	_ "github.com/tickbase/tickbase/lockstep/cli" // so that a change to the client makes cached results stale
)

const (
	patience  = 20 * time.Second
	pollEvery = 20 * time.Millisecond
)

var binDir string

var build = sync.OnceValue(func() error {
	out, err := exec.Command("go", "build", "-o", binDir, "../../cmd/client", "../../examples/ownloop", "./testdata/owndraw").CombinedOutput()
	if err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
})

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "tickbase-window"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// until polls for what has no event, such as a pixel. The check says what is still wrong, or nothing.
func until(t *testing.T, check func() (wrong string)) {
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
