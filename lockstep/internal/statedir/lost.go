package statedir

// A recording whose play a host could not reproduce leaves the series, so that later starts do not delete it.

import (
	"os"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/newfile"
)

const (
	lostFormat = "lost-%06d.tick"
	maxLost    = 3
)

// move is a rename that is still to come.
type move struct{ from, to string }

// SetAside returns the name that one of the folder's recordings will get. That happens only once
// a new recording opens, since until then the folder needs it. Call it before Record.
func (f *Folder) SetAside(path string) (newPath string) {
	numbers, _ := listNumbered(f.Dir, lostFormat)
	f.aside = &move{from: path, to: f.numbered(lostFormat, slices.Max(append(numbers, 0))+1)}
	return f.aside.to
}

func (f *Folder) moveAside() {
	if f.aside != nil && os.Rename(f.aside.from, f.aside.to) == nil {
		_ = os.Remove(f.aside.from + newfile.JournalSuffix) // the resume has applied all that it held
		f.aside = nil
	}
}

// lost are the paths of the recordings that were set aside, oldest first.
func (f *Folder) lost() []string {
	paths, _ := f.paths(lostFormat)
	return paths
}
