package released_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestAReleasedKeyGivesTheSameInviteAndItJoins(t *testing.T) {
	m := newMachine(t)
	_, invite := m.Host("--game", "ledger.sql", "--key", "host.key")
	released := withAddr(readLines(t, "testdata/invite.txt")[0], addrOf(invite))
	testkit.Equal(t, "the invite", invite, released)
	m.Client(released)
}

// A seat belongs to a key, so ada gets hers back only if her name still leads to the same file.
func TestAReleasedConfigFolderGivesANameItsSeatBack(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("XDG_CONFIG_HOME names the config folder only on Linux")
	}
	m := newMachine(t)
	m.Env = []string{"XDG_CONFIG_HOME=" + filepath.Join(m.Dir, "config")}
	_, invite := m.Host("--resume", "save.tick")
	ready := m.Start("client", invite, "--headless", "--name", "ada").Await("event=ready")
	testkit.Equal(t, "ada's seat", ready.Int("player"), 2)
}

func TestAReleasedSaveResumes(t *testing.T) {
	m := newMachine(t)
	host, _ := m.Host("--resume", "save.tick")
	ready := host.Await("event=ready tick=20")
	testkit.Equal(t, "the hash", ready.Text("hash"), releasedHash(t, "save.tick"))
	host.Say("step 5").Await("event=paused tick=25")
	testkit.Equal(t, "the world", host.SQL("SELECT player, amount, ticks FROM gift, tally"), "[[2 5.0 25]]")
}

func TestAReleasedDumpShowsItsDesync(t *testing.T) {
	m := newMachine(t)
	report := m.Check(1, "diff", "dump.tick")
	testkit.Equal(t, "the tick", report.Int("tick"), 21)
	testkit.Has(t, fmt.Sprint(report["diffs"]), "table:tally", "rowid:1", "column:mark", "host:0", "peer:7")
	peersWorld := m.Check(0, "sql", "dump.tick", "SELECT mark FROM tally", "--peer")
	testkit.Equal(t, "the peer's world", fmt.Sprint(peersWorld["rows"]), "[[7]]")
}
