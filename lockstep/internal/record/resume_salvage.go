package record

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"

	"github.com/tickbase/tickbase/world"
)

// salvage opens what is left of a file that [Open] finds damaged. Older are those of the same session before it.
func salvage(path string, older []string, limits world.Limits) (*File, error) {
	f, err := newFile(path, limits)
	if err != nil {
		return nil, err
	}
	err = f.readHeader()
	if isDamage(err) {
		f.Close()
		f, err = openCutShort(path, limits)
		if err != nil {
			return nil, err
		}
		err = f.readHeader()
	}
	if err == nil {
		err = f.readOutline()
	}
	if len(f.segments) > 0 && (err == nil || isDamage(err)) {
		err = f.readGames()
	}
	if isDamage(err) {
		f.borrowGames(older)
	}
	if err != nil && (!isDamage(err) || len(f.segments) == 0) {
		f.Close()
		return nil, err
	}
	return f, nil
}

// borrowGames takes the games that it lacks from other recordings of the session.
func (f *File) borrowGames(paths []string) {
	for _, path := range paths {
		if other, err := Open(path, f.limits); err == nil {
			maps.Copy(f.games, other.games)
			other.Close()
		}
	}
}

// openCutShort reads a copy whose header states no size, since SQLite refuses a file that is shorter than that.
func openCutShort(path string, limits world.Limits) (*File, error) {
	temporary, err := os.CreateTemp("", "tickbase-*.tick")
	if err == nil {
		err = cmp.Or(copyWithoutSize(temporary, path), temporary.Close())
	}
	var f *File
	if err == nil {
		f, err = newFile(temporary.Name(), limits)
	}
	if err != nil {
		if temporary != nil {
			_ = os.Remove(temporary.Name())
		}
		return nil, unreadable(path, fmt.Errorf("it is damaged, and no copy can be made to mend: %w", err))
	}
	f.Path, f.copy = path, temporary.Name()
	return f, nil
}

func copyWithoutSize(to *os.File, path string) error {
	const sizeOffset, sizeBytes = 28, 4
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	if _, err := io.Copy(to, from); err != nil {
		return err
	}
	_, err = to.WriteAt(make([]byte, sizeBytes), sizeOffset)
	return err
}
