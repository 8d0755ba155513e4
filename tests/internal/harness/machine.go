package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Machine is where a test's processes run. Its fields apply to those started after they are set.
type Machine struct {
	// Dir is the home, config, cache and working folder.
	Dir string
	// Env adds to the environment, which has no display unless this gives one.
	Env []string
	// Wrap, if set, goes before each command line.
	Wrap []string
	// Patience bounds each wait. Only a failing test waits that long.
	Patience time.Duration

	t      testing.TB
	binDir string
}

// NewMachine makes a machine with an empty folder. Its processes are killed when the test ends.
func (p *Programs) NewMachine(t testing.TB) *Machine {
	return &Machine{Dir: t.TempDir(), Patience: time.Minute, t: t, binDir: p.Dir}
}

// WriteFile puts a file in the machine's folder.
func (m *Machine) WriteFile(name, text string) {
	m.t.Helper()
	path := filepath.Join(m.Dir, name)
	testkit.Must(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(m.t, os.WriteFile(path, []byte(text), 0o600))
}

// Start runs a program with --json. The program is a built one's name, or an absolute path.
func (m *Machine) Start(program string, args ...string) *Process {
	m.t.Helper()
	return m.StartPlain(program, slices.Concat(args, []string{"--json"})...)
}

// StartPlain is Start without --json.
func (m *Machine) StartPlain(program string, args ...string) *Process {
	m.t.Helper()
	return start(m.t, m.command(program, args...), m.Patience)
}

func (m *Machine) command(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(m.binDir, program)
	}
	line := slices.Concat(m.Wrap, []string{program}, args)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = m.Dir
	cache := filepath.Join(m.Dir, ".cache")
	folders := []string{"HOME=" + m.Dir, "XDG_CONFIG_HOME=" + m.Dir, "XDG_CACHE_HOME=" + cache, "LocalAppData=" + cache}
	cmd.Env = slices.Concat(os.Environ(), folders, []string{"DISPLAY=", "WAYLAND_DISPLAY="}, m.Env)
	return cmd
}

// Host starts the host command on loopback, and returns it with its invite.
func (m *Machine) Host(args ...string) (*Process, string) {
	m.t.Helper()
	p := m.Start("host", append([]string{"--listen", "127.0.0.1:0"}, args...)...)
	return p, p.Await("event=listening").Text("invite")
}

// Client joins with no window, and returns once it has the world.
func (m *Machine) Client(invite string, args ...string) *Process {
	m.t.Helper()
	p := m.Start("client", append([]string{invite, "--headless"}, args...)...)
	p.Await("event=ready")
	return p
}

// Check runs the check command to its end, insists on an exit status, and returns its one event.
func (m *Machine) Check(status int, args ...string) Event {
	m.t.Helper()
	p := m.Start("check", args...)
	testkit.Equal(m.t, fmt.Sprint("exit status of check ", args), p.Exit(), status)
	return p.Last()
}
