package asset

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Read returns the asset with its file as its content. An error names the asset and the file.
func (a Asset) Read(files fs.FS) (Asset, error) {
	data, err := readFile(files, a.File)
	if err != nil {
		return Asset{}, fmt.Errorf("%v: %w", a, err)
	}
	return a.WithContent(data)
}

func readFile(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file; a path is from the game's folder")
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return nil, errors.New("that is not a file")
	case info.Size() > MaxFileBytes:
		return nil, errTooLarge
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, withoutPath(err)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	return data, withoutPath(errors.Join(err, file.Close()))
}

var errTooLarge = fmt.Errorf("the file has over %d MiB, which is the limit", MaxFileBytes>>20)

func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}
