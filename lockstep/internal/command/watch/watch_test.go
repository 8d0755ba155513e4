package watch_test

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/command/watch"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestEveryWayOfSavingIsSeenAndOtherFilesAreNot(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(path string) error { return os.WriteFile(path, []byte("x"), 0o600) }
	for _, err := range []error{write("g.sql"), os.Mkdir("far", 0o700), write("far/real.sql"), os.Symlink("far/real.sql", "link.sql")} {
		testkit.Must(t, err)
	}
	w, err := watch.New()
	testkit.Must(t, err)
	defer w.Close()
	for _, c := range []struct {
		name string
		save func() error
		seen bool
	}{
		{"in place", func() error { return write("g.sql") }, true},
		{"an editor's own file", func() error { return write("g.sql.swp") }, false},
		{"by renaming", func() error { return os.Rename("g.sql.swp", "g.sql") }, true},
		{"in place, after that", func() error { return write("g.sql") }, true},
		{"emptied, and not yet written", func() error { return os.Truncate("g.sql", 0) }, false},
		{"behind a link", func() error { return write("far/real.sql") }, true},
		{"a folder that was missing", func() error { return os.MkdirAll("new/deep", 0o700) }, true},
		{"a file in it", func() error { return write("new/deep/a.sql") }, true},
		{"the folder goes", func() error { return os.Rename("new/deep", "new/old") }, true},
		{"and is back", func() error { return os.Rename("new/old", "new/deep") }, true},
	} {
		testkit.Must(t, w.Follow([]string{"g.sql", "link.sql", "new/deep/a.sql"}))
		testkit.Must(t, c.save())
		patience := time.Minute
		if !c.seen {
			patience = 300 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		testkit.Equal(t, c.name, w.Await(ctx), c.seen)
		cancel()
	}
}
