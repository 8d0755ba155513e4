package deploy_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

const hostUnit, relayUnit = "tickbase-host.service", "tickbase-relay.service"

func unitsCommand(t *testing.T, unit string) commandLine {
	return strings.Fields(linesAfter(t, unit, "ExecStart=")[0])
}

func TestTheHostsUnitGoesOnWithTheSameInvite(t *testing.T) {
	folder := "/var/lib/" + linesAfter(t, hostUnit, "StateDirectory=")[0]
	testkit.Equal(t, "the working folder", linesAfter(t, hostUnit, "WorkingDirectory=")[0], folder)
	m := programs.NewMachine(t)
	var tokens [2]string
	for i := range tokens {
		host, listening := unitsCommand(t, hostUnit).start(t, m, unitsFolder)
		tokens[i] = strings.Split(listening.Text("invite"), "/")[3] // the test's port may change, unlike the unit's
		host.Signal(syscall.SIGTERM)
		testkit.Equal(t, "exit status", host.Exit(), 0)
	}
	testkit.Equal(t, "the invite's token", tokens[1], tokens[0])
	recordings, _ := filepath.Glob(filepath.Join(m.Dir, "state-*.tick"))
	testkit.Equal(t, "recordings in the working folder", len(recordings), 2)
}

func TestTheRelaysUnitRunsBesideTheHosts(t *testing.T) {
	m := programs.NewMachine(t)
	m.Env = []string{"TICKBASE_RELAY_SECRET=known to hosts"}
	command := unitsCommand(t, relayUnit)
	relay, _ := command.start(t, m, unitsFolder)
	relay.Signal(syscall.SIGTERM)
	testkit.Equal(t, "exit status", relay.Exit(), 0)
	testkit.Equal(t, "one port for both units' metrics", command.port("--metrics") == unitsCommand(t, hostUnit).port("--metrics"), false)
}

func TestSystemdFindsNoFaultInTheUnitsAndLittleExposed(t *testing.T) {
	needTools(t)
	m := programs.NewMachine(t)
	for _, unit := range []string{hostUnit, relayUnit} {
		m.WriteFile(unit, strings.ReplaceAll(read(t, unit), unitsFolder, programs.Dir)) // the program must exist
		path := filepath.Join(m.Dir, unit)
		must(t, os.Chmod(path, 0o644))
		// A setting that it does not know gets only a warning, which names the unit.
		if output, err := exec.Command("systemd-analyze", "verify", path).CombinedOutput(); err != nil || bytes.Contains(output, []byte(unit)) {
			t.Errorf("%s: %v\n%s", unit, err, output)
		}
		// The threshold is in tenths, of a scale that ends at 10.
		if output, err := exec.Command("systemd-analyze", "security", "--offline=true", "--threshold=20", path).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", unit, err, output)
		}
	}
}
