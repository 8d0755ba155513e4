//go:build unix

package harness

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Piped is a running command whose output is read only when the test does so.
type Piped struct {
	// Stdout and Stderr are the ends to read, or to close.
	Stdout, Stderr *os.File

	t        testing.TB
	patience time.Duration
	cmd      *exec.Cmd
	stdin    io.Writer
	lines    *bufio.Reader
}

// StartPiped runs a program with a pipe for each standard stream.
func (m *Machine) StartPiped(program string, args ...string) *Piped {
	m.t.Helper()
	allowHangups()
	p := &Piped{t: m.t, patience: m.Patience, cmd: m.command(program, args...)}
	var stdout, stderr *os.File
	var err error
	p.Stdout, stdout = p.pipe()
	defer stdout.Close()
	p.Stderr, stderr = p.pipe()
	defer stderr.Close()
	p.cmd.Stdout, p.cmd.Stderr = stdout, stderr
	p.lines = bufio.NewReader(p.Stdout)
	p.stdin, err = p.cmd.StdinPipe()
	testkit.Must(m.t, err)
	testkit.Must(m.t, p.cmd.Start())
	m.t.Cleanup(func() {
		p.Signal(os.Kill)
		p.Exit()
	})
	return p
}

func (p *Piped) pipe() (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	testkit.Must(p.t, err)
	p.t.Cleanup(func() { reader.Close() })
	return reader, writer
}

// Line reads standard output up to a line that has some text, and returns that line.
func (p *Piped) Line(having string) string {
	p.t.Helper()
	testkit.Must(p.t, p.Stdout.SetReadDeadline(time.Now().Add(p.patience)))
	for {
		line, err := p.lines.ReadString('\n')
		if err != nil {
			p.t.Fatalf("no line has %s: %v", having, err)
		}
		if strings.Contains(line, having) {
			return line
		}
	}
}

// Say types lines on the console.
func (p *Piped) Say(lines ...string) {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, strings.Join(lines, "\n")+"\n")
	testkit.Must(p.t, err)
}

// Signal sends a signal, unless the process has gone.
func (p *Piped) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Exit waits for the process to end, and returns its status: -1 if it was killed.
func (p *Piped) Exit() int {
	timer := time.AfterFunc(p.patience, func() { p.Signal(os.Kill) })
	defer timer.Stop()
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}
