package menu

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/filename"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/statedir"
	"github.com/tickbase/tickbase/world"
)

const (
	// MaxListedSaves bounds the files that are opened for a list. The newest are taken.
	MaxListedSaves = 500

	saveExtension = ".tick"
	saveLayout    = "2006-01-02-150405"
)

// Save is a recording in the folder of saves.
type Save struct {
	Path string
	// Automatic marks the latest recording of a state folder. Any other is a file that the user made or put there.
	Automatic bool
	// At is when it was last written.
	At time.Time
	// Game and Tick, which is the last, are unknown if Err is set.
	Game string
	Tick int64
	Err  error
}

// SavesFolder is where hosting windows keep their sessions, and where any window saves.
func SavesFolder() (string, error) { return inConfigFolder("saves") }

// ListSaves puts the newest first. A folder that is missing has none.
func ListSaves(ctx context.Context, dir string) ([]Save, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var saves []Save
	for _, entry := range entries {
		save := Save{Path: filename.Join(dir, entry.Name()), Automatic: entry.IsDir()}
		if save.Automatic {
			save.Path = statedir.Newest(save.Path)
		}
		if info, err := os.Stat(save.Path); err == nil && filepath.Ext(save.Path) == saveExtension {
			save.At = info.ModTime()
			saves = append(saves, save)
		}
	}
	slices.SortStableFunc(saves, func(a, b Save) int { return b.At.Compare(a.At) })
	saves = saves[:min(len(saves), MaxListedSaves)]
	for i := range saves {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		saves[i].read()
	}
	return saves, nil
}

func (s *Save) read() {
	file, err := record.Open(s.Path, world.Limits{})
	if err != nil {
		s.Err = err
		return
	}
	defer file.Close()
	s.Game, s.Tick = file.Offer.Name, file.Last()
}

// SaveSession writes a new file, named by the time, and returns the tick that it holds. Nothing ever deletes such a file.
func SaveSession(ctx context.Context, session *lockstep.Session, dir string, now time.Time) (tick int64, err error) {
	if dir == "" {
		return 0, errors.New("this user has no config folder to keep saves in")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return 0, err
	}
	stem := filename.Join(dir, now.Format(saveLayout))
	path := stem + saveExtension
	for n := 2; exists(path); n++ {
		path = fmt.Sprint(stem, "-", n, saveExtension)
	}
	return session.Save(ctx, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
