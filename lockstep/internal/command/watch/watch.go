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
	"sync/atomic"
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
	// paths are the files, what they link to, and their folders that are still missing.
	paths atomic.Pointer[[]string]
	// changed holds how long to wait for quiet, after the latest change that Await has not heard of.
	changed chan time.Duration
}

// New returns a watcher of no files.
func New() (*Watcher, error) {
	folders, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{folders: folders, changed: make(chan time.Duration, 1)}
	w.paths.Store(new([]string))
	go w.listen()
	return w, nil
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
	var watched, folders []string
	for _, path := range paths {
		way := upToAFolder(path)
		watched, folders = append(watched, way...), append(folders, way[len(way)-1])
	}
	w.paths.Store(&watched)
	for _, folder := range folders {
		errs = append(errs, w.folders.Add(folder))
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

// upToAFolder lists a path and its folders, up to the first that exists. That is listed too, since its removal ends its watch.
func upToAFolder(path string) []string {
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && folder != path {
		return append([]string{path}, upToAFolder(folder)...)
	}
	return []string{path, folder}
}

// listen runs until Close. It never rests, since on Windows a new watch waits behind the changes that nobody has taken.
func (w *Watcher) listen() {
	for {
		select {
		case change, open := <-w.folders.Events:
			if !open {
				return
			}
			w.judge(change)
		case err := <-w.folders.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // changes were lost
				w.tell(quietFor)
			}
		}
	}
}

func (w *Watcher) judge(change fsnotify.Event) {
	if change.Op == fsnotify.Chmod || !slices.Contains(*w.paths.Load(), filepath.Clean(change.Name)) {
		return
	}
	info, err := os.Stat(change.Name)
	switch {
	case err == nil && info.IsDir() && change.Op == fsnotify.Write: // how Windows and macOS tell of any file in it
	case err == nil && !info.IsDir() && info.Size() == 0:
		w.tell(quietIfEmpty)
	default:
		w.tell(quietFor)
	}
}

func (w *Watcher) tell(patience time.Duration) {
	select {
	case <-w.changed:
	default:
	}
	w.changed <- patience
}

// Await waits until a file has changed, and then until all are quiet. It is false if the context ends first.
func (w *Watcher) Await(ctx context.Context) bool {
	var quiet <-chan time.Time
	for {
		select {
		case patience := <-w.changed:
			quiet = time.After(patience)
		case <-quiet:
			return true
		case <-ctx.Done():
			return false
		}
	}
}
