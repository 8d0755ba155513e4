// Package determinism is tickvet's analyzer. It has package outline reduce each package to a fact, and package trace
// follow the systems through those.
package determinism

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/trace"
)

// Analyzer finds nondeterministic Go in systems.
var Analyzer = &analysis.Analyzer{
	Name: "tickvet",
	Doc: `find nondeterministic Go in the systems of Tickbase games

From each system, Init, migration and derived data, tickvet follows calls and
reports map order, the wall clock, random numbers, maths that differs by CPU,
fused products, unbounded conversions of floats, writes to memory that outlives
the tick or that workers share, and goroutines. It also checks how the package
variables that they read were initialised. Drawing and bots are left alone.

To excuse a line, put //tickvet:ignore REASON at its end or on the line above.`,
	Run:       run,
	FactTypes: []analysis.Fact{new(outlines)},
}

// outlines has a package and all that it imports, directly or not: go vet passes on only the facts of direct imports.
type outlines struct{ Packages []*outline.Package }

func (*outlines) AFact() {}

func (*outlines) String() string { return "outlines" }

func run(pass *analysis.Pass) (any, error) {
	if isStandard(pass) || isTickbase(pass.Pkg.Path()) {
		return nil, nil
	}
	imported := importedOutlines(pass)
	own := &outline.Package{Path: pass.Pkg.Path(), Functions: outline.Build(pass)}
	if pass.Module != nil {
		own.Module = pass.Module.Path
	}
	own.UsesWorld = slices.ContainsFunc(pass.Pkg.Imports(), func(p *types.Package) bool { return p.Path() == code.World }) ||
		slices.ContainsFunc(imported, func(p *outline.Package) bool { return p.UsesWorld })
	if own.UsesWorld {
		for _, report := range trace.Check(own, imported) {
			pass.Report(analysis.Diagnostic{Pos: report.Pos, Message: report.Message})
		}
	}
	pass.ExportPackageFact(&outlines{Packages: append(imported, own)})
	return nil, nil
}

func importedOutlines(pass *analysis.Pass) (all []*outline.Package) {
	seen := map[string]bool{}
	for _, imported := range pass.Pkg.Imports() {
		var fact outlines
		pass.ImportPackageFact(imported, &fact)
		for _, p := range fact.Packages {
			if !seen[p.Path] {
				seen[p.Path] = true
				all = append(all, p)
			}
		}
	}
	return all
}

// isStandard tells the standard library by its having no module. Nor have files that are named on the command line.
func isStandard(pass *analysis.Pass) bool {
	inModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Path != "std"
	first, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	return !inModule && !strings.Contains(first, ".") && first != "command-line-arguments"
}

// isTickbase tells the library, which is trusted, from the games that come with it.
func isTickbase(path string) bool {
	rest, ours := strings.CutPrefix(path, code.Module+"/")
	folder, _, _ := strings.Cut(rest, "/")
	return ours && slices.Contains([]string{"clock", "proto", "world", "lockstep"}, folder)
}
