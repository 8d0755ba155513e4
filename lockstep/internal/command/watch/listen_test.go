package watch

// These tests put in the changes that fsnotify reports on Windows, so that any system can run them.

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tickbase/tickbase/internal/testkit"
)

func following(t *testing.T) (w *Watcher, file string) {
	w, err := New()
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	file = filepath.Join(resolved(t.TempDir()), "g.sql")
	testkit.Must(t, w.Follow([]string{file}))
	return w, file
}

func reportWrite(t *testing.T, w *Watcher, path string) {
	select {
	case w.folders.Events <- fsnotify.Event{Name: path, Op: fsnotify.Write}:
	case <-time.After(10 * time.Second):
		t.Fatal("nobody takes the change, so Follow would wait for good")
	}
}

func sees(t *testing.T, w *Watcher, within time.Duration) bool {
	ctx, cancel := context.WithTimeout(t.Context(), within)
	defer cancel()
	return w.Await(ctx)
}

func TestChangesAreTakenWhileNobodyWaitsAndNoSaveIsLost(t *testing.T) {
	w, file := following(t)
	for range 100 {
		reportWrite(t, w, file)
		reportWrite(t, w, file+".swp")
	}
	testkit.Equal(t, "the save is seen", sees(t, w, time.Minute), true)
}

func TestAWriteToAFolderIsNoSave(t *testing.T) {
	w, file := following(t)
	reportWrite(t, w, filepath.Dir(file))
	testkit.Equal(t, "it is seen", sees(t, w, 3*quietFor), false)
}
