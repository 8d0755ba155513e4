package structure_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Ebitengine's hideconsole closes the console of a program that was started by a double click.
func TestHostAndCheckKeepTheirConsoleOnWindows(t *testing.T) {
	for program, hides := range map[string]bool{"cmd/client": true, "cmd/host": false, "cmd/check": false, "lockstep/server": false} {
		list := exec.Command("go", "list", "-deps", module+program)
		list.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=1")
		linked, err := list.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, linked)
		}
		testkit.Equal(t, program+" links hideconsole", strings.Contains(string(linked), "hideconsole"), hides)
	}
}
