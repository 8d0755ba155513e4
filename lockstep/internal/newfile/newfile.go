// Package newfile makes files that appear whole or not at all, and never in the place of another. Each is written as a
// draft, so a killed writer leaves nothing that blocks the name or passes for a save. The files may be SQLite's.
package newfile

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

// Write makes a file in one go.
func Write(path string, write func(io.Writer) error) error {
	d, err := NewDraft(path)
	if err != nil {
		return err
	}
	defer d.Discard()
	file, err := os.OpenFile(d.Path, os.O_WRONLY, 0)
	if err == nil {
		err = cmp.Or(write(file), file.Sync(), file.Close())
	}
	if err != nil {
		return d.explain(err)
	}
	return d.Publish()
}

// Draft is a new file under a name of its own.
type Draft struct {
	// Path is where it is written.
	Path string
	// Name is the name to come as the user gave it, and Final the same from any working folder.
	Name, Final string
}

// NewDraft makes an empty draft of a file that must not exist.
func NewDraft(path string) (Draft, error) {
	final, err := filename.Abs(path)
	d := Draft{Path: fmt.Sprintf("%s.%s.part", final, strings.ToLower(rand.Text()[:6])), Name: path, Final: final}
	if err == nil {
		err = d.checkFree()
	}
	if err != nil {
		return d, d.explain(err)
	}
	file, err := os.OpenFile(d.Path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err == nil {
		err = file.Close()
	}
	return d, d.explain(err)
}

func (d Draft) checkFree() error {
	_, err := os.Lstat(d.Final)
	if errors.Is(err, fs.ErrNotExist) {
		return checkJournalNames(d.Final)
	} else if err == nil {
		return fs.ErrExist
	}
	return err
}

func (d Draft) explain(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w: choose another name, or delete it first", d.Name, fs.ErrExist)
	} else if err != nil {
		return fmt.Errorf("cannot create %s: %w", d.Name, filename.Cause(err))
	}
	return nil
}

// Publish gives a closed draft its name, and never overwrites a file.
func (d Draft) Publish() error {
	if err := d.checkFree(); err != nil {
		return d.explain(err)
	}
	// SQLite would apply these to the new file, though they were left by a deleted one of the same name.
	for _, suffix := range journalSuffixes {
		if err := os.Remove(d.Final + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return d.explain(err)
		}
	}
	err := os.Link(d.Path, d.Final)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = os.Rename(d.Path, d.Final) // a file system without links
	}
	if err != nil {
		return d.explain(err)
	}
	d.Discard()
	if dir, err := os.Open(filename.Dir(d.Final)); err == nil {
		_ = dir.Sync() // so that the name outlives a power cut; not every system can
		_ = dir.Close()
	}
	return nil
}

// Discard deletes a closed draft.
func (d Draft) Discard() { _ = os.Remove(d.Path) }
