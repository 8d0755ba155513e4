// Package structure_test holds the source to the shape that docs/architecture.md gives.
package structure_test

import (
	"go/ast"
	"go/token"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

const module = "github.com/tickbase/tickbase/"

// mayImport lists, for each top-level folder, the others that it may use. Its tests may also use internal/testkit.
var mayImport = map[string][]string{
	"internal": {},
	"clock":    {},
	"proto":    {"clock"},
	"world":    {"clock"},
	"lockstep": {"clock", "proto", "world"},
	"examples": {"clock", "world", "lockstep"},
	"cmd":      {"world", "lockstep", "examples"},
	"tests":    {"internal", "clock", "proto", "world", "lockstep", "examples"},
}

func eachImport(t *testing.T, visit func(file, imported string)) {
	eachFile(t, func(path string, file *ast.File, _ *token.FileSet) {
		for _, spec := range file.Imports {
			visit(path, strings.Trim(spec.Path.Value, `"`))
		}
	})
}

func topFolder(path string) string {
	folder, _, _ := strings.Cut(path, "/")
	return folder
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func TestTopLevelFoldersImportOneWay(t *testing.T) {
	crossings := 0
	eachImport(t, func(file, imported string) {
		imported, ours := strings.CutPrefix(imported, module)
		from, to := topFolder(file), topFolder(imported)
		if !ours || from == to || isTest(file) && imported == "internal/testkit" {
			return
		}
		crossings++
		if !slices.Contains(mayImport[from], to) {
			t.Errorf("%s imports %s, but %s may use only %v", file, imported, from, mayImport[from])
		}
	})
	testkit.Equal(t, "any import crosses folders", crossings > 0, true)
}

// The simulator can repeat a run from its seed only while the protocol reaches nothing outside itself.
func TestTheProtocolDoesNoIOAndKnowsNoPictures(t *testing.T) {
	protocol := []string{"lockstep/internal/replication/", "lockstep/internal/replica/", "lockstep/internal/triage/"} // and all beneath them
	outside := []string{
		"os", "net", "sync", "math/rand/v2", "crypto/rand", "database/sql",
		module + "lockstep/internal/transport", module + "lockstep/internal/record", module + "lockstep/internal/present",
	}
	seen := map[string]bool{}
	eachImport(t, func(file, imported string) {
		i := slices.IndexFunc(protocol, func(folder string) bool { return strings.HasPrefix(file, folder) })
		if i < 0 || isTest(file) {
			return
		}
		seen[protocol[i]] = true
		if slices.Contains(outside, imported) {
			t.Errorf("%s imports %s", file, imported)
		}
	})
	testkit.Equal(t, "packages of the protocol found", len(seen), len(protocol))
}

func TestTickvetLinksNeitherSQLiteNorEbitengine(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", module+"cmd/tickvet").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, linked)
	}
	for _, library := range []string{"sqlite", "ebiten"} {
		testkit.Equal(t, "tickvet links "+library, strings.Contains(string(linked), library), false)
	}
}

func TestOnlyWhatOpensAWindowLinksEbitengine(t *testing.T) {
	for program, want := range map[string]bool{
		"cmd/client":      true,
		"cmd/tickbase":    true,
		"cmd/host":        false,
		"cmd/check":       false,
		"cmd/relay":       false,
		"lockstep/server": false,
		"lockstep/check":  false,
	} {
		linked, err := exec.Command("go", "list", "-deps", module+program).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, linked)
		}
		testkit.Equal(t, program+" links Ebitengine", strings.Contains(string(linked), "ebiten"), want)
	}
}
