//go:build unix

package commands_test

import (
	"database/sql"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestARecordingThatIsOutOfReachIsNotCalledDamaged(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "tickbase-") // a test's own folder is closed to other users
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(os.Chmod(dir, 0o700), os.RemoveAll(dir))) })
	put := func(name, from string, mode os.FileMode) {
		path := filepath.Join(dir, name)
		must(t, errors.Join(os.WriteFile(path, []byte(readDoc(t, from)), mode), os.Chmod(path, mode)))
	}
	live := filepath.Join(dir, "live.tick")
	put("check", filepath.Join(programs.Dir, "check"), 0o755)
	put("live.tick", filepath.Join(recordings, "sparks.tick"), 0o644)
	put("secret.tick", live, 0)
	put("plain.tick", live, 0o444)

	// A transaction that outgrows its cache leaves on the disk what a killed writer would.
	db, err := sql.Open("sqlite3", live)
	must(t, err)
	_, err = db.Exec("PRAGMA cache_size = 1; BEGIN; UPDATE log SET entries = zeroblob(200000)")
	must(t, err)
	for name, mode := range map[string]os.FileMode{"read-only.tick": 0o444, "writable.tick": 0o666} {
		put(name, live, mode)
		put(name+"-journal", live+"-journal", mode)
	}
	must(t, errors.Join(db.Close(), os.Chmod(dir, 0o555)))

	for name, want := range map[string]string{
		"plain.tick":     "reproduces",
		"secret.tick":    "secret.tick: permission denied",
		"read-only.tick": "read-only.tick-journal, which cannot be applied here",
		"writable.tick":  "copy both files to a folder that you can write",
	} {
		cmd := exec.Command(filepath.Join(dir, "check"), "replay", name)
		cmd.Dir = dir
		if os.Getuid() == 0 { // nothing is out of root's reach
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		output, _ := cmd.CombinedOutput()
		testkit.Has(t, string(output), want)
		testkit.Equal(t, name+" is called damaged", strings.Contains(string(output), "damaged"), false)
	}
}
