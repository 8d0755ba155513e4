package gamefile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/tickbase/tickbase/world"
)

// MaxBytes is the size of the largest game file.
const MaxBytes = 4 << 20

// Load reads the game in a file.
func Load(path string) (world.Game, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
		err = errors.Join(err, file.Close())
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return world.Game{}, &world.Error{File: path, Err: cause.Err}
	}
	return Parse(path, data)
}
