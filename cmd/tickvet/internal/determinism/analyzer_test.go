package determinism_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/determinism"
	"github.com/tickbase/tickbase/internal/testkit"
)

// Each package in testdata marks the reports that it must get, and any other report fails.
// Its world is a stand-in with the real one's signatures, so that no SQLite is compiled.
func TestEachRuleReportsItsFaultsAndNothingElse(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), determinism.Analyzer, "./...")
}

func TestAFaultBeforeAnySystemRunsCountsIfASystemReadsWhatItMade(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "setup.txtar"))
	testkit.Must(t, err)
	games, err := txtar.FS(archive)
	testkit.Must(t, err)
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	testkit.Must(t, os.CopyFS(dir, games))
	analysistest.Run(t, dir, determinism.Analyzer, "./setup/...")
}
