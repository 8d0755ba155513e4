// Package watch tells when some files have been saved.
//
// Editors save by renaming a new file over the old, which would end a watch on the file itself. So it watches folders.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
)

// quietFor is how long the files must be left alone, since one save is several steps, and may be of several files.
// A file that is empty gets longer, since it may have been opened for writing and no more.
const (
	quietFor     = 100 * time.Millisecond
	quietIfEmpty = 2 * time.Second
)

// Watcher is safe for concurrent use. Close it when done.
type Watcher struct {
	folders *fsnotify.Watcher

	mu sync.Mutex
	// paths are the files, what they link to, and their folders that are still missing.
	paths []string
}

// New returns a watcher of no files.
func New() (*Watcher, error) {
	folders, err := fsnotify.NewWatcher()
	return &Watcher{folders: folders}, err
}

// Close ends the watching.
func (w *Watcher) Close() { _ = w.folders.Close() }

// Follow replaces the files to watch. They need not exist.
func (w *Watcher) Follow(files []string) error {
	var paths []string
	var errs []error
	for _, file := range files {
		path, err := filename.Abs(file)
		errs = append(errs, err)
		paths = append(paths, filepath.Join(resolved(filename.Dir(path)), filepath.Base(path)), resolved(path))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paths = nil
	for _, path := range paths {
		errs = append(errs, w.add(path))
	}
	return errors.Join(errs...)
}

// resolved follows links, since a folder's changes are reported under one name only. A path that is missing stays.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// add watches for a path in its folder or, if that is missing, for the folder.
func (w *Watcher) add(path string) error {
	folder := filepath.Dir(path)
	w.paths = append(w.paths, path, folder) // a folder that is removed takes its watch along
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && folder != path {
		return w.add(folder)
	}
	return w.folders.Add(folder)
}

// Await waits until a file has changed, and then until all are quiet. It is false if the context ends first.
func (w *Watcher) Await(ctx context.Context) bool {
	var quiet <-chan time.Time
	for {
		select {
		case change := <-w.folders.Events:
			if change.Op != fsnotify.Chmod && w.concerns(change.Name) {
				quiet = time.After(patienceFor(change.Name))
			}
		case err := <-w.folders.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // changes were lost
				quiet = time.After(quietFor)
			}
		case <-quiet:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

func patienceFor(path string) time.Duration {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return quietIfEmpty
	}
	return quietFor
}

func (w *Watcher) concerns(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Contains(w.paths, filepath.Clean(path))
}
