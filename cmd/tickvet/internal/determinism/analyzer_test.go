package determinism_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/determinism"
)

// Each package in testdata marks the reports that it must get, and any other report fails.
// Its world is a stand-in with the real one's signatures, so that no SQLite is compiled.
func TestEachRuleReportsItsFaultsAndNothingElse(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), determinism.Analyzer, "./...")
}
