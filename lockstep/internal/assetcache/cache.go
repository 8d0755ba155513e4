// Package assetcache keeps the assets that came from hosts, in a folder of files that are named by their sums.
// Several programs may use one folder at once.
package assetcache

import (
	"cmp"
	"encoding/hex"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/world/asset"
)

// DefaultMaxBytes has room for a few of the largest games.
const DefaultMaxBytes = 1 << 30

// ours matches the files of a cache, and those that a killed writer has left. Nothing else is ever deleted.
var ours = regexp.MustCompile(`^[0-9a-f]{64}(\.\d+\.part)?$`)

// Cache is safe for concurrent use. Without a Dir, it keeps nothing.
type Cache struct {
	Dir      string
	MaxBytes int64
	// OnFail hears of the first file that cannot be written.
	OnFail func(error)

	failed sync.Once
}

func (c *Cache) path(sum asset.Sum) string { return filename.Join(c.Dir, hex.EncodeToString(sum[:])) }

// Read passes over a file that is damaged, which the next Write then replaces.
func (c *Cache) Read(item manifest.Item) (a asset.Asset, found bool) {
	if c.Dir == "" {
		return a, false
	}
	path := c.path(item.Sum)
	if info, err := os.Stat(path); err != nil || info.Size() != int64(item.Size) {
		return a, false
	}
	data, err := os.ReadFile(path)
	if err == nil {
		a, err = item.WithContent(data)
	}
	if err == nil {
		markUsed(path)
	}
	return a, err == nil
}

func markUsed(path string) {
	_ = os.Chtimes(path, time.Time{}, time.Now()) // a failure only makes it go sooner
}

// Write adds a file, which appears whole or not at all. Call Trim after the last.
func (c *Cache) Write(content *asset.Content) {
	if c.Dir == "" {
		return
	}
	if err := c.write(content); err != nil {
		c.failed.Do(func() { c.OnFail(err) })
	}
}

// write does not sync, since Read finds whatever a crash has damaged.
func (c *Cache) write(content *asset.Content) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	sum := content.Sum()
	draft, err := os.CreateTemp(c.Dir, hex.EncodeToString(sum[:])+".*.part")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // it is gone if all went well
	_, err = draft.Write(content.Bytes())
	if err := cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	markUsed(draft.Name())
	return os.Rename(draft.Name(), c.path(sum))
}

// Trim deletes the files that were used longest ago, until the rest fit.
func (c *Cache) Trim() {
	if c.Dir == "" {
		return
	}
	entries, _ := os.ReadDir(c.Dir) // Write has told of a folder that is out of reach
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && ours.MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var bytes int64
	for _, file := range files {
		const blockBytes = 4 << 10 // what the smallest file takes
		bytes += max(file.Size(), blockBytes)
		if bytes > c.MaxBytes {
			_ = os.Remove(filename.Join(c.Dir, file.Name())) // another program may have been quicker
		}
	}
}
