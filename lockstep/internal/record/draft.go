package record

// A recording gets its name only once it opens, so a killed writer leaves nothing that blocks the name or passes for a save.

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/filename"
)

var draftName = regexp.MustCompile(`^(.+)\.[a-z2-7]{6}\.part$`)

// DraftOf returns the name that a draft was to get, if this is the name of one.
func DraftOf(name string) (final string, isDraft bool) {
	match := draftName.FindStringSubmatch(name)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// WriteNew makes a file that appears whole or not at all, and never overwrites one.
func WriteNew(path string, write func(io.Writer) error) error {
	d, err := newDraft(path)
	if err != nil {
		return err
	}
	defer d.discard()
	file, err := os.OpenFile(d.path, os.O_WRONLY, 0)
	if err == nil {
		err = cmp.Or(write(file), file.Sync(), file.Close())
	}
	if err != nil {
		return d.explain(err)
	}
	return d.publish()
}

// draft is a new file under a name of its own.
type draft struct {
	// path is where it is written.
	path string
	// named is the name to come as the user gave it, and final the same from any working folder.
	named, final string
}

// newDraft makes an empty draft of a file that must not exist.
func newDraft(path string) (draft, error) {
	final, err := filename.Abs(path)
	d := draft{path: fmt.Sprintf("%s.%s.part", final, strings.ToLower(rand.Text()[:6])), named: path, final: final}
	if err == nil {
		err = d.checkFree()
	}
	if err != nil {
		return d, d.explain(err)
	}
	file, err := os.OpenFile(d.path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err == nil {
		err = file.Close()
	}
	return d, d.explain(err)
}

func (d draft) checkFree() error {
	_, err := os.Lstat(d.final)
	if errors.Is(err, fs.ErrNotExist) {
		return checkJournalNames(d.final)
	} else if err == nil {
		return fs.ErrExist
	}
	return err
}

func (d draft) explain(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w: choose another name, or delete it first", d.named, fs.ErrExist)
	} else if err != nil {
		return fmt.Errorf("cannot create %s: %w", d.named, withoutPath(err))
	}
	return nil
}

// publish gives a closed draft its name, and never overwrites a file.
func (d draft) publish() error {
	if err := d.checkFree(); err != nil {
		return d.explain(err)
	}
	// SQLite would apply these to the new file, though they were left by a deleted one of the same name.
	for _, suffix := range journalSuffixes {
		if err := os.Remove(d.final + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return d.explain(err)
		}
	}
	err := os.Link(d.path, d.final)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = os.Rename(d.path, d.final) // a file system without links
	}
	if err != nil {
		return d.explain(err)
	}
	d.discard()
	if dir, err := os.Open(filename.Dir(d.final)); err == nil {
		_ = dir.Sync() // so that the name outlives a power cut; not every system can
		_ = dir.Close()
	}
	return nil
}

// discard deletes a closed draft.
func (d draft) discard() { _ = os.Remove(d.path) }
