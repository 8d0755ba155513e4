//go:build unix

package statedir_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/diskfault"
)

func TestAFullDiskCostsTheOldestRecordingOnlyIfANewerOneIsWhole(t *testing.T) {
	defer diskfault.Heal()
	for name, c := range map[string]struct {
		cause   syscall.Errno
		damaged bool
		left    int
	}{
		"a full disk":          {cause: syscall.ENOSPC, left: 1},
		"a quota":              {cause: syscall.EDQUOT, left: 1},
		"another failure":      {cause: syscall.EIO, left: 2},
		"the newer is damaged": {cause: syscall.ENOSPC, damaged: true, left: 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			runIn(t, open(t, dir), 10)
			runIn(t, open(t, dir), 10)
			newer := filepath.Join(dir, "state-000002.tick")
			if c.damaged {
				damageLastWorld(t, newer)
			}
			for range 3 {
				diskfault.Fail(1, 1000, c.cause)
				h := startIn(t, open(t, dir))
				testkit.ErrorHas(t, h.play(0), "cannot write")
				h.stop()
				diskfault.Heal()
			}
			testkit.Equal(t, "recordings after "+name, len(recordingsIn(t, dir)), c.left)
			_, err := os.Stat(newer)
			must(t, err)
		})
	}
}
