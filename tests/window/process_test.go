package window_test

import (
	"bytes"
	"context"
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

	"github.com/tickbase/tickbase/internal/testkit"
)

// maxUnreadEvents is more than any test causes.
const maxUnreadEvents = 4096

type event map[string]any

// process is a running command, with its console and its events.
type process struct {
	t       *testing.T
	command *exec.Cmd
	stop    context.CancelFunc
	console io.Writer
	stderr  bytes.Buffer
	// events is closed once the process has gone. skipped are those that nobody has asked for yet.
	events  chan event
	skipped []event
}

func start(t *testing.T, display, program string, args ...string) *process {
	t.Helper()
	testkit.Must(t, build())
	ctx, stop := context.WithCancel(t.Context())
	p := &process{t: t, stop: stop, command: exec.CommandContext(ctx, filepath.Join(binDir, program), args...), events: make(chan event, maxUnreadEvents)}
	home := t.TempDir()
	p.command.Env = append(os.Environ(), "DISPLAY="+display, "HOME="+home, "XDG_CONFIG_HOME="+home, "MESA_SHADER_CACHE_DIR="+filepath.Join(binDir, "shaders"))
	p.command.Stderr = &p.stderr
	var err error
	p.console, err = p.command.StdinPipe()
	testkit.Must(t, err)
	out, err := p.command.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, p.command.Start())
	go func() {
		defer close(p.events)
		for lines := json.NewDecoder(out); ; {
			var e event
			if lines.Decode(&e) != nil {
				break
			}
			p.events <- e
		}
		_, _ = io.Copy(io.Discard, out)
		_ = p.command.Wait()
	}()
	t.Cleanup(func() {
		if p.exit(); t.Failed() {
			t.Logf("%v said:\n%s", p.command.Args, &p.stderr)
		}
	})
	return p
}

// hostPad starts a client that hosts the pad game.
func hostPad(t *testing.T, display, program string, args ...string) *process {
	return start(t, display, program, append(strings.Fields("--json --name ada --listen 127.0.0.1:0 --game testdata/pad.sql"), args...)...)
}

// expect takes the oldest event of a kind that has all the fields, each given as name=value.
func (p *process) expect(kind string, fields ...string) event {
	p.t.Helper()
	matches := func(e event) bool {
		return e["event"] == kind && !slices.ContainsFunc(fields, func(field string) bool {
			name, value, _ := strings.Cut(field, "=")
			return fmt.Sprint(e[name]) != value
		})
	}
	for timeout := time.After(patience); ; {
		if i := slices.IndexFunc(p.skipped, matches); i >= 0 {
			found := p.skipped[i]
			p.skipped = slices.Delete(p.skipped, i, i+1)
			return found
		}
		select {
		case e, running := <-p.events:
			if !running {
				p.t.Fatalf("it ended without %s %v, after %v", kind, fields, p.skipped)
			}
			p.skipped = append(p.skipped, e)
		case <-timeout:
			p.t.Fatalf("no %s %v, only %v", kind, fields, p.skipped)
		}
	}
}

func (p *process) say(line string) {
	_, err := fmt.Fprintln(p.console, line)
	testkit.Must(p.t, err)
}

func (p *process) sql(query string) string {
	p.t.Helper()
	p.say("sql " + query)
	return fmt.Sprint(p.expect("rows")["rows"])
}

func (p *process) untilSQL(query, want string) {
	p.t.Helper()
	until(p.t, func() (wrong string) {
		if got := p.sql(query); got != want {
			return fmt.Sprintf("%s: got %s, want %s", query, got, want)
		}
		return ""
	})
}

// exit waits for the process to end, and returns its status: -1 if it had to be killed.
func (p *process) exit() int {
	defer time.AfterFunc(patience, p.stop).Stop()
	for e := range p.events {
		p.skipped = append(p.skipped, e)
	}
	return p.command.ProcessState.ExitCode()
}
