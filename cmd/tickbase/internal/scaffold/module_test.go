package scaffold

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestAGoGameBuildsOnTheTickbaseThatItsMakerCameFrom(t *testing.T) {
	clone, gone := t.TempDir(), filepath.Join(t.TempDir(), "gone")
	testkit.Must(t, os.WriteFile(filepath.Join(clone, "go.mod"), []byte("module "+module), 0o666))
	published, ofClone := dependency{Version: "v1.2.3"}, dependency{Version: "v0.0.0", Dir: modfile.AutoQuote(clone)}
	for name, c := range map[string]struct {
		version, sum, builtIn, source string
		want                          dependency
		refusal                       string
	}{
		"go install":                  {version: "v1.2.3", sum: "h1:x", builtIn: clone, want: published},
		"an archive":                  {version: "v1.2.3", builtIn: gone, want: published},
		"make build":                  {version: "v1.2.3", builtIn: clone, want: ofClone},
		"a clone is named":            {version: "v1.2.3", sum: "h1:x", source: clone, want: ofClone},
		"another folder is named":     {version: "v1.2.3", builtIn: clone, source: gone, refusal: "not in " + gone},
		"an archive of changed files": {version: "v1.2.3+dirty", builtIn: gone, refusal: "--source"},
		"a build with no history":     {version: "(devel)", builtIn: gone, refusal: "--source"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := program{Module: debug.Module{Version: c.version, Sum: c.sum}, dir: c.builtIn}.findTickbase(c.source)
			if c.refusal != "" {
				testkit.ErrorHas(t, err, c.refusal)
				return
			}
			testkit.Must(t, err)
			testkit.Equal(t, "the dependency", *got, c.want)
		})
	}
}
