package shell

import (
	"io"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/windows"
)

var (
	kernel32              = windows.NewLazySystemDLL("kernel32.dll")
	allocConsole          = kernel32.NewProc("AllocConsole")
	setConsoleCtrlHandler = kernel32.NewProc("SetConsoleCtrlHandler")

	// replaced keeps the old streams from being collected, which would close handles that are others' by now.
	replaced []*os.File
	// hangUp is what the new console's first Ctrl-C, or its closing, does. Without it they kill the process.
	hangUp atomic.Pointer[func()]
)

// KeepRunning has work to do only where there are job control and SIGPIPE.
func KeepRunning() {}

// InBackground is never so on Windows.
func InBackground(*os.File) bool { return false }

// Input is standard input.
func Input() io.Reader { return os.Stdin }

func onHangup(do func()) { hangUp.Store(&do) }

// ShowConsole opens a console in place of the one that Ebitengine closes, before main,
// in any program that links it and was started by a double click or a shortcut.
func ShowConsole() {
	if !slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, wasClosed) {
		return
	}
	// Judged first, since the new console may be given the numbers of the old handles.
	keepInput, keepOutput, keepErrors := isRedirected(os.Stdin), isRedirected(os.Stdout), isRedirected(os.Stderr)
	if allocated, _, _ := allocConsole.Call(); allocated == 0 {
		return
	}
	if !keepInput {
		reopen(&os.Stdin, "CONIN$")
	}
	if !keepOutput {
		reopen(&os.Stdout, "CONOUT$")
	}
	if !keepErrors {
		reopen(&os.Stderr, "CONOUT$")
	}
	// A new console has forgotten the handler behind package signal.
	_, _, _ = setConsoleCtrlHandler.Call(windows.NewCallback(onControl), 1)
}

// wasClosed is false for a service or a detached process, which never had the handle.
func wasClosed(stream *os.File) bool {
	handle := windows.Handle(stream.Fd())
	kind, _ := windows.GetFileType(handle)
	return handle != 0 && handle != windows.InvalidHandle && kind == windows.FILE_TYPE_UNKNOWN
}

func isRedirected(stream *os.File) bool {
	kind, _ := windows.GetFileType(windows.Handle(stream.Fd()))
	return kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE
}

func reopen(stream **os.File, device string) {
	if file, err := os.OpenFile(device, os.O_RDWR, 0); err == nil {
		replaced = append(replaced, *stream)
		*stream = file
	}
}

func onControl(kind uintptr) (handled uintptr) {
	do := hangUp.Swap(nil)
	if do == nil {
		return 0
	}
	(*do)()
	if kind := uint32(kind); kind != windows.CTRL_C_EVENT && kind != windows.CTRL_BREAK_EVENT {
		windows.SleepEx(windows.INFINITE, false) // Windows ends the process as soon as this returns
	}
	return 1
}
