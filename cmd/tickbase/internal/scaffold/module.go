package scaffold

// What a Go game needs to build: a Tickbase to depend on, and the sums of all that it requires.

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"
)

const module = "github.com/tickbase/tickbase"

// dependency is the Tickbase that a new module requires.
type dependency struct {
	// Dir is its source, as go.mod writes a path.
	Dir string
	// GoVersion is the one that it needs.
	GoVersion string
}

// findTickbase takes the given folder, or else the source that this program was built from.
func findTickbase(dir string) (*dependency, error) {
	where := "in " + dir
	if dir == "" {
		where = "where this program was built"
		_, file, _, _ := runtime.Caller(0)
		dir = strings.TrimSuffix(file, "/cmd/tickbase/internal/scaffold/module.go")
	}
	dir, err := filepath.Abs(dir)
	var text []byte
	if err == nil {
		text, err = os.ReadFile(filepath.Join(dir, "go.mod"))
	}
	var parsed *modfile.File
	if err == nil {
		parsed, err = modfile.ParseLax("go.mod", text, nil)
	}
	if err != nil || modfile.ModulePath(text) != module || parsed.Go == nil {
		return nil, fmt.Errorf("a Go game builds on Tickbase's source, and that is not %s: name your clone with --source DIR", where)
	}
	return &dependency{Dir: modfile.AutoQuote(dir), GoVersion: parsed.Go.Version}, nil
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
