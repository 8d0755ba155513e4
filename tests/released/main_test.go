// Package released_test holds today's code to two promises: a program or script
// written against a release keeps working, and what users stored keeps opening.
// "make api" covers the exported names, and these tests what it cannot see.
package released_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var programs = harness.Programs{Packages: []string{
	"./cmd/...", "./tests/released/starter", "./tests/released/ownloop", "./tests/released/glowworms",
}}

func TestMain(m *testing.M) { programs.Main(m) }

// newMachine has a copy of testdata in its folder, so no command can change the originals. It also makes the test parallel.
func newMachine(t *testing.T) *harness.Machine {
	t.Parallel()
	m := programs.NewMachine(t)
	testkit.Must(t, os.CopyFS(m.Dir, os.DirFS("testdata")))
	return m
}

// readLines leaves out comments and empty lines, and fails if nothing is left.
func readLines(t *testing.T, path string) (lines []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Must(t, err)
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		t.Fatalf("%s is empty", path)
	}
	return lines
}

func readJSON[T any](t *testing.T, name string) (value T) {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", name))
	testkit.Must(t, err)
	defer file.Close()
	decoder := json.NewDecoder(file)
	decoder.UseNumber()
	testkit.Must(t, decoder.Decode(&value))
	return value
}

func releasedHash(t *testing.T, of string) string {
	return readJSON[map[string]string](t, "hashes.json")[of]
}

// hostWithASeat starts a paused session that takes inputs from its console, and returns it with its invite.
func hostWithASeat(m *harness.Machine, game string, args ...string) (*harness.Process, string) {
	hosting := []string{"--headless", "--listen", "127.0.0.1:0", "--paused", "--seed", "1", "--game", game}
	p := m.Start("client", append(hosting, args...)...)
	invite := p.Take("event=listening").Text("invite")
	p.Take("event=paused tick=0")
	return p, invite
}

func addrOf(invite string) string { return strings.Split(invite, "/")[2] }

func withAddr(invite, addr string) string { return strings.Replace(invite, addrOf(invite), addr, 1) }
