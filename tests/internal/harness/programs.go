// Package harness builds the real programs and runs them for tests: it types on
// their consoles and waits for their events.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Path makes a path from the module's folder absolute. Tests run in tests/NAME.
func Path(fromRoot string) string {
	path, err := filepath.Abs(filepath.Join("../..", fromRoot))
	if err != nil {
		panic(err)
	}
	return path
}

// Programs are those that a package's tests run.
type Programs struct {
	// Packages are patterns for go build, from the module's folder.
	Packages []string
	// Dir holds the built programs while the tests run.
	Dir string
}

// Main is a package's whole TestMain. It builds the programs, runs the tests, and removes the programs.
func (p *Programs) Main(m *testing.M) {
	testkit.Main(runFunc(func() int {
		err := p.build()
		defer os.RemoveAll(p.Dir)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return m.Run()
	}))
}

type runFunc func() int

func (run runFunc) Run() int { return run() }

func (p *Programs) build() (err error) {
	p.Dir, err = os.MkdirTemp("", "tickbase-bin-")
	if err != nil {
		return err
	}
	return Go(nil, append([]string{"build", "-ldflags=-w", "-o", p.Dir}, p.Packages...)...)
}

// Go runs the go tool in the module's folder, with more variables in its environment.
func Go(env []string, args ...string) error {
	cmd := exec.Command("go", args...)
	cmd.Dir = Path(".")
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %v: %w\n%s", args, err, output)
	}
	return nil
}
