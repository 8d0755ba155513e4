//go:build unix

package shell

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// foregroundPoll is how often a job in the background tries its terminal: "fg" sends a running job no signal.
const foregroundPoll = 100 * time.Millisecond

// KeepRunning keeps the standard streams from stopping or killing the process. In the background,
// a read of the terminal then fails and a write goes through; a write to a closed pipe fails.
func KeepRunning() {
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // Ignore would pass on to child processes
}

// ShowConsole has work to do only on Windows.
func ShowConsole() {}

// onHangup listens for good, since a terminal that closes can send two: one through the shell and one from the kernel.
func onHangup(do func()) {
	if signal.Ignored(syscall.SIGHUP) { // by nohup, which listening would undo
		return
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		<-hangups
		do()
	}()
}

// InBackground reports whether a file is this process's terminal, and another job has it.
func InBackground(terminal *os.File) bool {
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && foreground != own
}

// Input is standard input. While the process is in the background, a read of its terminal waits.
func Input() io.Reader { return foregroundReader{file: os.Stdin} }

type foregroundReader struct{ file *os.File }

func (r foregroundReader) Read(p []byte) (int, error) {
	for {
		n, err := r.file.Read(p)
		if !errors.Is(err, syscall.EIO) || !term.IsTerminal(int(r.file.Fd())) { // one that has closed is no terminal
			return n, err
		}
		time.Sleep(foregroundPoll)
	}
}
