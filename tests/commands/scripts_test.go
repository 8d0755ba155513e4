package commands_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", pathWithPrograms())
			env.Setenv("SPARKS", sparks)
			env.Setenv("RECORDINGS", recordings)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": runWithStatus},
	})
}

// runWithStatus is a script's "status N COMMAND…". It insists on the exit status and, above 1, on one line of error: no stack trace.
func runWithStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, failed := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); failed {
		got = exit.ExitCode()
	}
	if stderr := ts.ReadFile("stderr"); fmt.Sprint(got) != args[0] || got > 1 && strings.Count(stderr, "\n") != 1 {
		ts.Fatalf("exit status %d, want %s with one line", got, args[0])
	}
}
