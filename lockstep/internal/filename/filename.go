// Package filename builds paths from those that a user gave. Package filepath cleans "link/.." away
// as text, and so names another file than the system would open.
package filename

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Join is the path of a name in a folder.
func Join(dir, name string) string {
	if dir == "" || canClean(dir) && canClean(name) {
		return filepath.Join(dir, name)
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// Abs names the same file from any working folder.
func Abs(path string) (string, error) {
	if runtime.GOOS == "windows" {
		return filepath.Abs(path)
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	dir, err := os.Getwd()
	return Join(dir, path), err
}

// Dir is the folder that holds a file.
func Dir(path string) string {
	if canClean(path) {
		return filepath.Dir(path)
	}
	dir, _ := filepath.Split(path)
	return dir + "."
}

// canClean is always true on Windows, which itself reads ".." as text.
func canClean(path string) bool {
	return runtime.GOOS == "windows" || !slices.Contains(strings.Split(path, "/"), "..")
}

// Cause is an error of package os without its path, for a message that names the file itself.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
