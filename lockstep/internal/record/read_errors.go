package record

import (
	"errors"
	"fmt"
	"os"

	driver "github.com/mattn/go-sqlite3"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/newfile"
	"github.com/tickbase/tickbase/world"
)

// ErrUnreadable is wrapped by every error about a file that is foreign, damaged, too new or out of reach.
var ErrUnreadable = errors.New("cannot read the recording")

// NotAFile is a folder, a device or the like, where a recording should be.
type NotAFile struct{ Path string }

func (*NotAFile) Error() string { return "it is not a file" }

// damage is a fault in a file's own bytes. Only this is ever passed over: any other cause
// can be put right, and then nothing is lost.
type damage struct {
	path, what string
	// foreign is set if nothing shows that the file ever was a recording.
	foreign bool
}

func (d *damage) Error() string { return fmt.Sprintf("%v %s: %s", ErrUnreadable, d.path, d.what) }

func (d *damage) Unwrap() error { return ErrUnreadable }

func isDamage(err error) bool {
	_, is := errors.AsType[*damage](err)
	return is
}

func unreadable(path string, cause error) error {
	return fmt.Errorf("%w %s: %w", ErrUnreadable, path, cause)
}

// explain words a failure to read. It is damage, unless a limit or the machine is to blame.
func (f *File) explain(cause error) error {
	if cause == nil || errors.Is(cause, ErrUnreadable) {
		return cause
	}
	if errors.Is(cause, world.ErrFull) {
		return unreadable(f.Path, cause)
	}
	failure, _ := errors.AsType[driver.Error](cause)
	switch failure.Code {
	case driver.ErrBusy, driver.ErrLocked:
		return unreadable(f.Path, errors.New("another program has locked it"))
	case driver.ErrCantOpen, driver.ErrPerm, driver.ErrReadonly, driver.ErrIoErr, driver.ErrFull, driver.ErrNomem:
		return unreadable(f.Path, obstacle(f.Path, failure))
	}
	return &damage{path: f.Path, what: fmt.Sprintf("it is damaged (%v)", cause)}
}

// obstacle finds what keeps SQLite from a file, which its own words seldom tell.
func obstacle(path string, failure driver.Error) error {
	if failure.Code == driver.ErrCantOpen {
		file, err := os.Open(path)
		if err != nil {
			return filename.Cause(err)
		}
		_ = file.Close()
	}
	if _, err := os.Stat(path + newfile.JournalSuffix); err == nil {
		const text = "its writer was cut off and left %s, which cannot be applied here (%w): copy both files to a folder that you can write"
		return fmt.Errorf(text, path+newfile.JournalSuffix, failure)
	}
	return failure
}
