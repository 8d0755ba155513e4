package assetcache_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/assetcache"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world/asset"
)

func TestTheFilesUsedLongestAgoGoFirstAndOtherFilesNever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const fileBytes = 4 * 100 * 100
		cache := &assetcache.Cache{Dir: t.TempDir(), MaxBytes: fileBytes * 5 / 2, OnFail: func(err error) { t.Error(err) }}
		foreign, leftOver := filepath.Join(cache.Dir, "notes.txt"), filepath.Join(cache.Dir, strings.Repeat("a", 64)+".1.part")
		for _, path := range []string{foreign, leftOver} {
			testkit.Must(t, os.WriteFile(path, make([]byte, fileBytes), 0o600))
			testkit.Must(t, os.Chtimes(path, time.Time{}, time.Now()))
		}
		write := func(seed byte) manifest.Item {
			time.Sleep(time.Minute)
			a, err := asset.Image("a", "a.png").WithContent(testkit.NoisePNG(seed, 100))
			testkit.Must(t, err)
			cache.Write(a.Content)
			cache.Trim()
			return manifest.Item{Asset: asset.Image("a", "a.png"), Sum: a.Content.Sum(), Size: len(a.Content.Bytes())}
		}
		has := func(item manifest.Item) bool {
			time.Sleep(time.Minute)
			_, found := cache.Read(item)
			return found
		}
		first, second := write(1), write(2)
		testkit.Equal(t, "has the first", has(first), true)
		third := write(3)
		testkit.Equal(t, "what it has", [3]bool{has(first), has(second), has(third)}, [3]bool{true, false, true})
		_, err := os.Stat(foreign)
		testkit.Must(t, err)
		_, err = os.Stat(leftOver)
		testkit.Equal(t, "a killed writer's file is gone", os.IsNotExist(err), true)
	})
}
