// Package commands_test runs the real host, client and check programs, on loopback.
package commands_test

import (
	"os"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var (
	must       = testkit.Must
	programs   = harness.Programs{Packages: []string{"./cmd/...", "./tests/fused"}}
	sparks     = harness.Path("tests/commands/testdata/sparks.sql")
	recordings = harness.Path("tests/commands/testdata/recordings")
)

func TestMain(m *testing.M) { programs.Main(m) }

// newMachine also makes the test parallel.
func newMachine(t *testing.T) *harness.Machine {
	t.Parallel()
	return programs.NewMachine(t)
}

// pathWithPrograms is a PATH on which a script finds the commands.
func pathWithPrograms() string {
	return programs.Dir + string(os.PathListSeparator) + os.Getenv("PATH")
}
