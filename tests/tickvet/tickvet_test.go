// Package tickvet_test runs the built tickvet on the faulty games, on the examples, and on a user's module.
package tickvet_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var programs = harness.Programs{Packages: []string{"./cmd/tickvet"}}

func TestMain(m *testing.M) { programs.Main(m) }

func tickvet() string { return filepath.Join(programs.Dir, "tickvet") }

// run returns the lines that a command prints, without go vet's headings, and whether it failed.
func run(t *testing.T, dir string, command ...string) (lines []string, failed bool) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		testkit.Must(t, err)
	}
	isHeading := func(line string) bool { return strings.HasPrefix(line, "#") }
	return slices.DeleteFunc(slices.Collect(strings.Lines(string(output))), isHeading), err != nil
}

// fault is a report that must land on the one line of a file that has some code.
type fault struct{ file, code, report string }

// expect insists on a report for each fault, and on no other.
func expect(t *testing.T, dir string, reports []string, faults []fault) {
	t.Helper()
	for _, f := range faults {
		source, err := os.ReadFile(filepath.Join(dir, f.file))
		testkit.Must(t, err)
		testkit.Equal(t, "lines with "+f.code, strings.Count(string(source), f.code), 1)
		before, _, _ := strings.Cut(string(source), f.code)
		place := fmt.Sprintf("%s:%d:", filepath.Base(f.file), strings.Count(before, "\n")+1)
		found := slices.IndexFunc(reports, func(report string) bool { return strings.Contains(report, place) })
		if found < 0 {
			t.Errorf("no report on %s %s", place, f.code)
			continue
		}
		testkit.Has(t, reports[found], f.report)
		reports = slices.Delete(reports, found, found+1)
	}
	testkit.Equal(t, "other reports", strings.Join(reports, ""), "")
}

func TestTickvetFindsEachFaultyGame(t *testing.T) {
	const faulty, suspect = "tests/determinism/faulty_test.go", `system "suspect" `
	reports, failed := run(t, harness.Path("."), tickvet(), "./tests/determinism", "./tests/fused")
	expect(t, harness.Path("."), reports, []fault{
		{faulty, "for key := range map", suspect + "ranges over a map"},
		{faulty, "return rand.Int64N", suspect + "calls rand.Int64N"},
		{faulty, "time.Now().UnixNano()", suspect + "calls time.Now"},
		{faulty, "time.Now().Unix()", suspect + "calls time.Now"},
		{faulty, "packageCounter++", suspect + "writes to the package variable packageCounter"},
		{faulty, "n++; return n", suspect + "writes to the variable n,"},
		{faulty, "packageCache = c.Tick()", suspect + "writes to the package variable packageCache"},
		{faulty, "counts[0]++", suspect + "writes to derived data"},
		{faulty, "os.Getpid()", suspect + "calls os.Getpid"},
		{faulty, "order.Add(1)", suspect + "writes to the variable order, which the workers"},
		{faulty, "game.Init = func", "the game's Init calls rand.Int64N"},
		{faulty, "cells = append(cells, cell)", suspect + "keeps a pointer from a loop"},
		{"tests/fused/main.go", "x + v*d", `system "move" adds a product`},
	})
	testkit.Equal(t, "failed", failed, true)
}

func TestTickvetFindsNothingInTheExamples(t *testing.T) {
	reports, failed := run(t, harness.Path("."), tickvet(), "./examples/...")
	expect(t, harness.Path("."), reports, nil)
	testkit.Equal(t, "failed", failed, false)
}

// go vet analyses each package in a process of its own, so only here do the facts go through files.
func TestAUsersModuleGetsTheSameReportsAloneAndFromGoVet(t *testing.T) {
	dir := usersModule(t)
	for name, command := range map[string][]string{"alone": {tickvet()}, "go vet": {"go", "vet", "-vettool=" + tickvet()}} {
		t.Run(name, func(t *testing.T) {
			reports, failed := run(t, dir, append(command, "./...")...)
			expect(t, dir, reports, []fault{
				{"game.go", "ticks++", `system "forecast" writes to the package variable ticks`},
				{"game.go", "weather.Tides", "reads the package variable weather.Tides, made by code that calls math.Sin"},
				{"game.go", "weather.Wind()", "(at example.com/mine/weather/noise/noise.go:11, in forecast → weather.Wind → noise.Next)"},
			})
			testkit.Equal(t, "failed", failed, true)

			reports, failed = run(t, dir, append(command, "./weather/...")...)
			expect(t, dir, reports, nil)
			testkit.Equal(t, "failed without a system", failed, false)
		})
	}
}

// usersModule copies testdata/mine, and has it require this Tickbase and the same dependencies.
func usersModule(t *testing.T) (dir string) {
	const tickbase = "github.com/tickbase/tickbase"
	dir = t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS("testdata/mine")))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(harness.Path(name))
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	output, failed := run(t, dir, "go", "mod", "edit",
		"-module=example.com/mine", "-require="+tickbase+"@v0.0.0", "-replace="+tickbase+"="+harness.Path("."))
	testkit.Equal(t, "go mod edit failed: "+strings.Join(output, ""), failed, false)
	return dir
}

// With a profile, Go inlines large functions too. So no product may pass into or out of dmath unrounded.
// Tickvet trusts dmath, but not a copy.
func TestDmathFusesNothingAlsoWhenInlined(t *testing.T) {
	dir := usersModule(t)
	testkit.Must(t, os.CopyFS(filepath.Join(dir, "dmath"), os.DirFS(harness.Path("world/dmath"))))
	exported, failed := run(t, dir, "go", "doc", "-short", "./dmath")
	testkit.Equal(t, "go doc failed", failed, false)
	var sums []string
	for _, function := range regexp.MustCompile(`func (\w+)\((.*) float64\) float64`).FindAllStringSubmatch(strings.Join(exported, ""), -1) {
		products := strings.Repeat("x*y, ", strings.Count(function[2], ",")+1)
		sums = append(sums, fmt.Sprintf("_ = dmath.%s(%s) + x", function[1], products))
	}
	testkit.Has(t, strings.Join(sums, "\n"), "dmath.Acosh(x*y, )")
	const caller = `package caller
		import ("example.com/mine/dmath"; "github.com/tickbase/tickbase/world")
		func Call(_ *world.Ctx, x, y float64) { %s }`
	testkit.Must(t, os.Mkdir(filepath.Join(dir, "caller"), 0o700))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "caller/caller.go"), fmt.Appendf(nil, caller, strings.Join(sums, "\n")), 0o600))

	reports, _ := run(t, dir, tickvet(), "./caller")
	isConversion := func(report string) bool { return strings.Contains(report, "converts an unbounded float") }
	expect(t, dir, slices.DeleteFunc(reports, isConversion), nil)
}
