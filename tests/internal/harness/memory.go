package harness

import (
	"fmt"
	"os"
	"strings"

	"github.com/tickbase/tickbase/internal/testkit"
)

// PeakBytes is the most memory that a running process has had so far. It needs Linux.
func (p *Process) PeakBytes() int64 {
	p.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	testkit.Must(p.t, err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(peak, &kibibytes)
	testkit.Must(p.t, err)
	return kibibytes << 10
}
