//go:build unix

package harness

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Terminal is an interactive shell, with job control, on a pseudo-terminal. The built programs are on its PATH.
type Terminal struct {
	t        testing.TB
	patience time.Duration
	shell    *exec.Cmd
	screen   *os.File
	unread   []byte
}

// NewTerminal opens one. It is closed when the test ends.
func (m *Machine) NewTerminal() *Terminal {
	m.t.Helper()
	allowHangups()
	shell := m.command("/bin/sh", "-i")
	shell.Env = append(shell.Env, "ENV=", "TERM=dumb", "PATH="+m.binDir+":"+os.Getenv("PATH"))
	blocking, err := pty.StartWithSize(shell, &pty.Winsize{Rows: 50, Cols: 500})
	testkit.Must(m.t, err)
	defer blocking.Close()
	// Only a file that starts out non-blocking has deadlines.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	testkit.Must(m.t, err)
	testkit.Must(m.t, unix.SetNonblock(fd, true))
	term := &Terminal{t: m.t, patience: m.Patience, shell: shell, screen: os.NewFile(uintptr(fd), "terminal")}
	m.t.Cleanup(term.Close)
	return term
}

// allowHangups keeps a test run under nohup from passing that on: a signal that is caught here is not ignored in a child.
func allowHangups() {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
}

// Type presses keys.
func (term *Terminal) Type(keys string) *Terminal {
	term.t.Helper()
	_, err := io.WriteString(term.screen, keys)
	testkit.Must(term.t, err)
	return term
}

// Run types a command line that starts with a program, which is killed when the test ends.
func (term *Terminal) Run(line string) *Terminal {
	term.t.Helper()
	const tellPID = `sh -c '(trap "" TTOU; echo "pid $$."); exec "$@"' sh ` // also in the background, under stty tostop
	pid, err := strconv.Atoi(term.Type(tellPID + line + "\n").Await(`pid (\d+)\.`))
	testkit.Must(term.t, err)
	job, err := os.FindProcess(pid)
	testkit.Must(term.t, err)
	term.t.Cleanup(func() { _ = job.Kill() })
	return term
}

// Await reads the screen up to a pattern, and returns its last group or else the whole match. What was typed shows there too.
func (term *Terminal) Await(pattern string) string {
	term.t.Helper()
	wanted := regexp.MustCompile(pattern)
	testkit.Must(term.t, term.screen.SetReadDeadline(time.Now().Add(term.patience)))
	for {
		if at := wanted.FindSubmatchIndex(term.unread); at != nil {
			found := term.unread[at[len(at)-2]:at[len(at)-1]]
			term.unread = term.unread[at[1]:]
			return string(found)
		}
		var more [4096]byte
		n, err := term.screen.Read(more[:])
		if err != nil {
			term.t.Fatalf("no %s on the terminal (%v); it shows:\n%s", pattern, err, term.unread)
		}
		term.unread = append(term.unread, more[:n]...)
	}
}

// Close does what closing a terminal's window does, and waits until the shell has gone.
func (term *Terminal) Close() {
	timer := time.AfterFunc(term.patience, func() { _ = term.shell.Process.Kill() })
	defer timer.Stop()
	_ = term.screen.Close()
	_ = term.shell.Wait()
}
