package scaffold

// What a Go game needs to build: a Tickbase to depend on, and the sums of all that it requires.

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

const module = "github.com/tickbase/tickbase"

// dependency is the Tickbase that a new module requires: a published version, or a clone.
type dependency struct {
	Version string
	// Dir is the clone, as go.mod writes a path.
	Dir string
}

// program is where the running one came from.
type program struct {
	debug.Module
	// dir is its source, if that is still on this machine.
	dir string
}

func thisProgram() (p program) {
	if info, known := debug.ReadBuildInfo(); known {
		p.Module = info.Main
	}
	_, file, _, _ := runtime.Caller(0)
	p.dir = strings.TrimSuffix(file, "/cmd/tickbase/internal/scaffold/module.go")
	return p
}

// findTickbase takes the given clone, or else the Tickbase that the program was built from.
func (p program) findTickbase(source string) (*dependency, error) {
	downloaded := p.Sum != "" // its source is in Go's cache, at a path that no other machine has
	switch {
	case isClone(source):
		return onClone(source)
	case source != "":
		return nil, fmt.Errorf("a Go game builds on Tickbase's source, and that is not in %s: name your clone with --source DIR", source)
	case isClone(p.dir) && !downloaded:
		return onClone(p.dir)
	case semver.IsValid(p.Version) && semver.Build(p.Version) == "": // and not one with changes, which is "+dirty"
		return &dependency{Version: p.Version}, nil
	}
	return nil, errors.New("this program is of no published version of Tickbase, for a Go game to build on: name your clone with --source DIR")
}

func isClone(dir string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return dir != "" && modfile.ModulePath(text) == module
}

func onClone(dir string) (*dependency, error) {
	dir, err := filepath.Abs(dir)
	return &dependency{Version: "v0.0.0", Dir: modfile.AutoQuote(dir)}, err
}

func tidy(folder string) error {
	cmd := exec.Command("go", "mod", "tidy")
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		reason := strings.Join(strings.Fields(string(output)), " ")
		return fmt.Errorf(`the files are in %s, but "go mod tidy" failed there, so run it yourself: %w %.500s`, folder, err, reason)
	}
	return nil
}
