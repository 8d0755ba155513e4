package harness

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// PeakBytes is the most memory that a running process has had so far. It needs Linux.
func (p *Process) PeakBytes() int64 { return p.memory("VmHWM:") }

// OwnBytes is the memory that a running process has now, less the program's code, which all its copies share. It needs Linux.
func (p *Process) OwnBytes() int64 { return p.memory("RssAnon:") }

func (p *Process) memory(field string) int64 {
	p.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	testkit.Must(p.t, err)
	_, value, _ := strings.Cut(string(status), field)
	var kibibytes int64
	_, err = fmt.Sscan(value, &kibibytes)
	testkit.Must(p.t, err)
	return kibibytes << 10
}

// CPUTime is how long a running process has had a core so far, in its own code and in the kernel. It needs Linux.
func (p *Process) CPUTime() time.Duration {
	p.t.Helper()
	const userField, clockTick = 11, 10 * time.Millisecond // counted from the field after the program's name
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
	testkit.Must(p.t, err)
	_, numbers, _ := strings.Cut(string(stat), ") ")
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(numbers)[userField:], " "), &user, &system)
	testkit.Must(p.t, err)
	return (user + system) * clockTick
}
