package statedir

// A folder of saves has a state folder for each of the latest sessions, named by when it began.

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
)

const (
	saveLayout = "2006-01-02-150405"

	// The latest minSaves stay however large they are.
	minSaves     = 2
	maxSaves     = 20
	maxSaveBytes = 2 << 30
)

// NewSave opens a new state folder in a folder of saves. Once that has a recording, the saves that were
// used longest ago make room. If it never gets one, Close deletes it.
func NewSave(root string, now time.Time) (*Folder, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	for ; ; now = now.Add(time.Second) {
		dir := filename.Join(root, now.Format(saveLayout))
		err := os.Mkdir(dir, 0o700)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		f, err := Open(dir)
		if err != nil {
			_ = os.Remove(dir)
			return nil, err
		}
		f.root = root
		return f, nil
	}
}

// MarkUsed puts the save that holds a recording among the last used, so that going on from it does not push it out.
// It leaves the recording as it is, and does nothing for one that is in no state folder.
func MarkUsed(recording string, now time.Time) {
	_ = os.Chtimes(filename.Join(filename.Dir(recording), lockName), now, now)
}

// save is the outline of one.
type save struct {
	dir    string
	bytes  int64
	usedAt time.Time
}

func trimSaves(root string) {
	var bytes int64
	for i, s := range listSaves(root) {
		bytes += s.bytes
		if i < minSaves || i < maxSaves && bytes <= maxSaveBytes {
			continue
		}
		if f, err := Open(s.dir); err == nil { // else a host is using it
			f.remove()
		}
	}
}

// listSaves puts the last used first.
func listSaves(root string) (saves []save) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		s := save{dir: filename.Join(root, entry.Name())}
		_, nameErr := time.Parse(saveLayout, entry.Name())
		if _, err := os.Stat(filename.Join(s.dir, lockName)); err == nil && nameErr == nil && entry.IsDir() {
			s.measure()
			saves = append(saves, s)
		}
	}
	slices.SortFunc(saves, func(a, b save) int { return b.usedAt.Compare(a.usedAt) })
	return saves
}

func (s *save) measure() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		s.bytes += info.Size()
		if info.ModTime().After(s.usedAt) {
			s.usedAt = info.ModTime()
		}
	}
}

// remove deletes the folder's own files and unlocks it. The folder goes too, unless it holds others.
func (f *Folder) remove() {
	f.removeDrafts()
	paths, _ := f.Recordings()
	for _, path := range append(paths, f.lost()...) {
		removeRecording(path)
	}
	_ = os.Remove(f.KeyFile())
	_ = os.Remove(f.path(portName))
	_ = f.lock.Close() // Windows deletes no open file
	_ = os.Remove(f.path(lockName))
	_ = os.Remove(f.Dir)
}
