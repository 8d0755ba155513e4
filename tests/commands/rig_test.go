// Package commands_test runs the real host, client and check programs, on loopback.
package commands_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tickbase/tickbase/internal/testkit"
)

// patience bounds the wait for one event; only a failing test waits that long.
const patience = time.Minute

var (
	must = testkit.Must
	// binDir holds the built commands, and root is the module's folder.
	binDir, root, sparks string
)

type withCommands struct{ *testing.M }

func (m withCommands) Run() int {
	var err error
	if binDir, err = os.MkdirTemp("", "tickbase-bin-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	root, _ = filepath.Abs("../..")
	sparks = filepath.Join(root, "tests/commands/testdata/sparks.sql")
	if output, err := exec.Command("go", "build", "-o", binDir, root+"/cmd/...").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	return m.M.Run()
}

func TestMain(m *testing.M) { testkit.Main(withCommands{m}) }

// Scripts have "status N COMMAND…", which also insists on an exit status and on no stack trace.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binDir+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("SPARKS", sparks)
			env.Setenv("RECORDINGS", filepath.Join(root, "tests/commands/testdata/recordings"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if exit, failed := ts.Exec(args[1], args[2:]...).(*exec.ExitError); failed { //nolint:errorlint // Exec does not wrap
					got = exit.ExitCode()
				}
				if stderr := ts.ReadFile("stderr"); fmt.Sprint(got) != args[0] || got > 1 && strings.Count(stderr, "\n") != 1 {
					ts.Fatalf("exit status %d, want %s with one line", got, args[0])
				}
			},
		},
	})
}

type object map[string]any

// is compares fields by their printed values.
func (o object) is(fields string) bool {
	for field := range strings.FieldsSeq(fields) {
		name, value, _ := strings.Cut(field, "=")
		if fmt.Sprint(o[name]) != value {
			return false
		}
	}
	return true
}

func (o object) number(name string) int64 {
	n, _ := o[name].(json.Number).Int64()
	return n
}

// process is a command run with --json.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr bytes.Buffer
	events chan object
	last   object
	// count holds how many events of each kind await has seen.
	count map[any]int
}

// machine is a home and a working folder for a test's processes.
type machine struct {
	*testing.T
	dir string
	// wrap, if set, goes before each command.
	wrap []string
}

func newMachine(t *testing.T) *machine {
	t.Parallel()
	return &machine{T: t, dir: t.TempDir()}
}

func (m *machine) start(program string, args ...string) *process {
	m.Helper()
	if !filepath.IsAbs(program) {
		program = filepath.Join(binDir, program)
	}
	line := slices.Concat(m.wrap, []string{program}, args, []string{"--json"})
	p := &process{t: m.T, cmd: exec.Command(line[0], line[1:]...), events: make(chan object, 1<<16), count: map[any]int{}}
	p.cmd.Dir, p.cmd.Stderr = m.dir, &p.stderr
	p.cmd.Env = append(os.Environ(), "HOME="+m.dir, "XDG_CONFIG_HOME="+m.dir, "DISPLAY=", "WAYLAND_DISPLAY=")
	var err error
	p.stdin, err = p.cmd.StdinPipe()
	must(m, err)
	stdout, err := p.cmd.StdoutPipe()
	must(m, err)
	must(m, p.cmd.Start())
	go func() {
		defer close(p.events)
		for decoder := json.NewDecoder(bufio.NewReader(stdout)); ; {
			var e object
			if decoder.UseNumber(); decoder.Decode(&e) != nil {
				return
			}
			p.events <- e
		}
	}()
	m.Cleanup(func() {
		_ = p.cmd.Process.Kill()
		p.exit()
	})
	return p
}

// host returns a host and its invite.
func (m *machine) host(args ...string) (*process, string) {
	m.Helper()
	p := m.start("host", append([]string{"--listen", "127.0.0.1:0"}, args...)...)
	return p, p.await("event=listening")["invite"].(string)
}

func (m *machine) client(invite string, args ...string) *process {
	m.Helper()
	p := m.start("client", append([]string{invite, "--headless"}, args...)...)
	p.await("event=ready")
	return p
}

// check runs the check command to its end, and returns its one event.
func (m *machine) check(status int, args ...string) object {
	m.Helper()
	p := m.start("check", args...)
	testkit.Equal(m, fmt.Sprint("exit status of check ", args), p.exit(), status)
	return p.last
}

func (p *process) say(lines ...string) *process {
	_, err := io.WriteString(p.stdin, strings.Join(lines, "\n")+"\n")
	must(p.t, err)
	return p
}

// await skips events until one has the given fields.
func (p *process) await(fields string) object {
	p.t.Helper()
	for deadline := time.After(patience); ; {
		select {
		case e, open := <-p.events:
			if !open {
				p.t.Fatalf("exit status %d before %s; last %v; stderr %s", p.exit(), fields, p.last, &p.stderr)
			}
			p.count[e["event"]]++
			if p.last = e; e.is(fields) {
				return e
			}
		case <-deadline:
			p.t.Fatalf("no %s; last %v", fields, p.last)
		}
	}
}

func (p *process) ask(sql string) string {
	p.t.Helper()
	return fmt.Sprint(p.say("sql " + sql).await("event=rows")["rows"])
}

// exit waits for the process to end.
func (p *process) exit() int {
	timer := time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() })
	defer timer.Stop()
	for e := range p.events {
		p.last = e
	}
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}
