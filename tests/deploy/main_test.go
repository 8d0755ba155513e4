// Package deploy_test holds the files in deploy/ to the programs, and to each other. It has no container engine and no cluster.
package deploy_test

import (
	"flag"
	"net"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var (
	withTools = flag.Bool("deploy", false, "also run what needs Linux, root, systemd-analyze and Prometheus")
	asRoot    = flag.String("as-root", "", "the command that runs another as root, such as sudo")

	must     = testkit.Must
	programs = harness.Programs{Packages: []string{"./cmd/host", "./cmd/relay"}}
)

func TestMain(m *testing.M) { programs.Main(m) }

func needTools(t *testing.T) {
	if !*withTools {
		t.Skip("needs -deploy")
	}
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(harness.Path("deploy/" + name))
	must(t, err)
	return string(text)
}

// linesAfter returns the rest of each line that has a prefix. It joins lines that a backslash continues.
func linesAfter(t *testing.T, name, prefix string) (rests []string) {
	t.Helper()
	text := strings.ReplaceAll(read(t, name), "\\\n", " ")
	for _, match := range regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(prefix)+`(.*)$`).FindAllStringSubmatch(text, -1) {
		rests = append(rests, match[1])
	}
	if len(rests) == 0 {
		t.Fatalf("%s has no line that starts with %q", name, prefix)
	}
	return rests
}

// Where the programs are, in the image and beside the units.
const imageFolder, unitsFolder = "/usr/local/bin", "/usr/local/libexec/tickbase"

// commandLine is a program's path and its flags, each as one word.
type commandLine []string

func (c commandLine) value(flag string) string {
	for _, word := range c {
		if value, found := strings.CutPrefix(word, flag+"="); found {
			return value
		}
	}
	return ""
}

func (c commandLine) port(flag string) string {
	_, port, _ := net.SplitHostPort(c.value(flag))
	return port
}

// start runs the built program with these flags, but on loopback. It returns once that listens.
func (c commandLine) start(t *testing.T, m *harness.Machine, folder string) (*harness.Process, harness.Event) {
	t.Helper()
	testkit.Equal(t, "the program's folder", path.Dir(c[0]), folder)
	testkit.Equal(t, "has --listen=ADDR", c.port("--listen") != "", true)
	args := slices.Clone(c[1:])
	for i, word := range args {
		if name, _, _ := strings.Cut(word, "="); name == "--listen" || name == "--metrics" {
			args[i] = name + "=127.0.0.1:0"
		}
	}
	p := m.StartPlain(path.Base(c[0]), args...)
	return p, p.Await("event=listening")
}
