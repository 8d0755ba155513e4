package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// maxQueuedEvents is more than any test causes, so no process blocks on its output.
const maxQueuedEvents = 1 << 16

// Process is a running command, with its console and its events.
type Process struct {
	t        testing.TB
	patience time.Duration
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	stderr   bytes.Buffer
	// queue is closed once the process has gone.
	queue chan Event
	// received is all that has left the queue, and unread the part of it that Await and Take have not used up.
	received, unread []Event
}

func start(t testing.TB, cmd *exec.Cmd, patience time.Duration) *Process {
	t.Helper()
	stdin, err := cmd.StdinPipe()
	testkit.Must(t, err)
	stdout, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	p := &Process{t: t, patience: patience, cmd: cmd, stdin: stdin, queue: make(chan Event, maxQueuedEvents)}
	cmd.Stderr = &p.stderr
	testkit.Must(t, cmd.Start())
	go p.read(stdout)
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		p.Exit()
		if t.Failed() && p.Stderr() != "" {
			t.Logf("%v said:\n%s", cmd.Args, p.Stderr())
		}
	})
	return p
}

// read queues events up to the first output that is not JSON, and then waits for the process.
func (p *Process) read(stdout io.Reader) {
	defer close(p.queue)
	decoder := json.NewDecoder(stdout)
	decoder.UseNumber()
	for {
		var e Event
		if decoder.Decode(&e) != nil {
			break
		}
		p.queue <- e
	}
	_, _ = io.Copy(io.Discard, stdout)
	_ = p.cmd.Wait()
}

func (p *Process) receive(e Event) {
	p.received = append(p.received, e)
	p.unread = append(p.unread, e)
}

// find waits for an unread event that has the fields, and returns the index of the oldest.
func (p *Process) find(fields string) int {
	p.t.Helper()
	deadline := time.After(p.patience)
	for i := 0; ; i++ {
		if i == len(p.unread) {
			select {
			case e, running := <-p.queue:
				if !running {
					p.t.Fatalf("exit status %d before %s; last %v", p.Exit(), fields, p.recent())
				}
				p.receive(e)
			case <-deadline:
				p.t.Fatalf("no %s; last %v", fields, p.recent())
			}
		}
		if p.unread[i].Has(fields) {
			return i
		}
	}
}

func (p *Process) recent() []Event {
	const shown = 10
	return p.received[max(len(p.received)-shown, 0):]
}

// Await returns the next event that has the fields, and drops those before it. So a series of calls insists on an order.
func (p *Process) Await(fields string) Event {
	p.t.Helper()
	i := p.find(fields)
	found := p.unread[i]
	p.unread = p.unread[i+1:]
	return found
}

// Take is Await, but leaves the events before the one that it returns for later calls.
func (p *Process) Take(fields string) Event {
	p.t.Helper()
	i := p.find(fields)
	found := p.unread[i]
	p.unread = slices.Delete(p.unread, i, i+1)
	return found
}

// Unread returns the events received so far that no call has returned or dropped.
func (p *Process) Unread() []Event { return p.unread }

// Count says how many of the events received so far have the fields.
func (p *Process) Count(fields string) (count int) {
	for _, e := range p.received {
		if e.Has(fields) {
			count++
		}
	}
	return count
}

// Last returns the newest event received, or nil. After Exit it is the last line of the output.
func (p *Process) Last() Event {
	if len(p.received) == 0 {
		return nil
	}
	return p.received[len(p.received)-1]
}

// Say types lines on the console.
func (p *Process) Say(lines ...string) *Process {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, strings.Join(lines, "\n")+"\n")
	testkit.Must(p.t, err)
	return p
}

// SQL asks the console, and returns the rows as fmt prints them.
func (p *Process) SQL(query string) string {
	p.t.Helper()
	return fmt.Sprint(p.Say("sql " + query).Take("event=rows")["rows"])
}

// CloseInput ends the standard input.
func (p *Process) CloseInput() {
	p.t.Helper()
	testkit.Must(p.t, p.stdin.Close())
}

// Signal sends a signal, such as os.Kill.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	testkit.Must(p.t, p.cmd.Process.Signal(signal))
}

// Exit waits for the process to end, and returns its status: -1 if it was killed.
func (p *Process) Exit() int {
	timer := time.AfterFunc(p.patience, func() { _ = p.cmd.Process.Kill() })
	defer timer.Stop()
	for e := range p.queue {
		p.receive(e)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stderr is all that the process wrote to standard error. Call it after Exit.
func (p *Process) Stderr() string { return p.stderr.String() }
