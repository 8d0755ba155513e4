package released_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var frozenFolders = []string{
	"tests/released/starter",
	"tests/released/ownloop",
	"tests/released/glowworms",
	"tests/released/testdata",
	"tests/commands/testdata/recordings",
}

// To edit one of these files would hide a broken promise. frozen.sha256 is as sha256sum writes it, in the module's folder.
func TestFrozenFilesAreNeverEdited(t *testing.T) {
	module := os.DirFS(harness.Path("."))
	listed := map[string]bool{}
	for _, line := range readLines(t, "frozen.sha256") {
		want, file, _ := strings.Cut(line, "  ")
		listed[file] = true
		data, err := fs.ReadFile(module, file)
		testkit.Must(t, err)
		if fmt.Sprintf("%x", sha256.Sum256(data)) != want {
			t.Errorf("%s was edited: restore it, and change the code instead", file)
		}
	}
	for _, folder := range frozenFolders {
		testkit.Must(t, fs.WalkDir(module, folder, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !listed[file] && path.Base(file) != "README.md" {
				t.Errorf("%s is in a frozen folder: add its checksum to tests/released/frozen.sha256", file)
			}
			return err
		}))
	}
}
