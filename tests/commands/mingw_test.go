package commands_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/tests/internal/harness"
	"github.com/tickbase/tickbase/world"
)

// floatExpressions cover our maths, and where SQLite itself computes with floats or turns them into text and back.
var floatExpressions = []string{
	"sqrt(?1)", "sqrt(abs(?2))", "hypot(?1, ?2)", "pow(abs(?1), 0.5)", "pow(?1, ?2)", "sin(?1)", "cos(?1)", "atan2(?1, ?2)",
	"exp(?1)", "ln(abs(?1))", "floor(?1)", "ceil(?1)", "ceiling(?1)", "trunc(?1)", "mod(?1, ?2)", "power(?1, ?2)",
	"tan(?1)", "asin(?1)", "acos(?1)", "atan(?1)", "degrees(?1)", "radians(?1)",
	"log(?1)", "log2(abs(?1))", "log10(abs(?1))", "log(abs(?1), abs(?2))",
	"sinh(?1)", "cosh(?1)", "tanh(?1)", "asinh(?1)", "acosh(abs(?1))", "atanh(?1)",
	"(SELECT group_concat(value) FROM (SELECT value FROM generate_series(?1, ?2, ?2 / 3) LIMIT 3))",
	"?1 * ?2 + ?1 / ?2", "?1 % ?2", "CAST(?1 AS INTEGER)", "CAST(?1 AS INTEGER) < ?1", "round(?1)", "round(?1, 3)",
	"CAST(?1 AS TEXT)", "printf('%.20e %.3g', ?1, ?2)", "CAST(printf('%!.19e', ?1) AS REAL)", "json_array(?1) ->> 0",
	"(SELECT avg(column1) FROM (VALUES (?1), (?2), (0.1)))", "julianday(?1, 'unixepoch')", "unixepoch(abs(?1), 'subsec')",
}

// floatPairs are special values, and then all magnitudes. Rounding twice spoils about one square root in 4,000.
func floatPairs() (pairs [][2]float64) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 1025, 5e-324, -1e-310, 0x1p63, math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	for _, x := range special {
		for _, y := range special {
			pairs = append(pairs, [2]float64{x, y})
		}
	}
	random := rand.NewPCG(1, 2)
	for _, exponents := range []uint64{4, 18, 110, 2046} {
		draw := func() float64 {
			return math.Float64frombits(random.Uint64()&^(0x7ff<<52) | (1023-exponents/2+random.Uint64()%exponents)<<52)
		}
		for range 25_000 {
			pairs = append(pairs, [2]float64{draw(), draw()})
		}
	}
	return pairs
}

// Wine cannot run Go's programs, so this builds the C that they link: the shim and SQLite.
func TestSQLOnWindowsAgreesWithEveryCPU(t *testing.T) {
	if !*cross {
		t.Skip(`"make cross" runs this, on amd64 Linux with MinGW and Wine`)
	}
	sql, pairs := "SELECT "+strings.Join(floatExpressions, ", "), floatPairs()
	got, want := cellsOnWindows(t, sql, pairs), cellsHere(t, sql, pairs)
	if len(got) != len(want) {
		t.Fatalf("%d cells, want %d", len(got), len(want))
	}
	for column, expression := range floatExpressions {
		wrong, example := 0, ""
		for row, pair := range pairs {
			if i := row*len(floatExpressions) + column; got[i] != want[i] {
				wrong++
				example = fmt.Sprintf("at %v: %s, want %s", pair, got[i], want[i])
			}
		}
		if wrong > 0 {
			t.Errorf("%s: %d of %d results differ, as %s", expression, wrong, len(pairs), example)
		}
	}
}

func cellsHere(t *testing.T, sql string, pairs [][2]float64) (cells []string) {
	limits := world.Limits{QuerySteps: math.MaxInt64, QueryTime: time.Hour}
	w, err := world.New(t.Context(), world.Game{Name: "floats"}, world.Options{Limits: limits})
	must(t, err)
	defer w.Close()
	must(t, w.View(t.Context(), func(v *world.View) error {
		for _, pair := range pairs {
			rows, err := v.Query(sql, pair[0], pair[1])
			must(t, err)
			for _, value := range rows.Values[0] {
				cells = append(cells, cellText(value))
			}
		}
		return nil
	}))
	return cells
}

// cellText prints as query.c does.
func cellText(value any) string {
	switch value := value.(type) {
	case float64:
		return fmt.Sprintf("%x", math.Float64bits(value))
	case int64:
		return fmt.Sprintf("%x", uint64(value))
	case string:
		return value
	}
	return "NULL"
}

func cellsOnWindows(t *testing.T, sql string, pairs [][2]float64) []string {
	dir := t.TempDir()
	buildQueryProgram(t, dir)
	arguments, err := binary.Append(nil, binary.LittleEndian, pairs)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "arguments"), arguments, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "sql"), []byte(sql), 0o600))

	// Without these overrides a new prefix offers to download .NET and a browser.
	wine := []string{"WINEPREFIX=" + filepath.Join(dir, "wine"), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "DISPLAY="}
	defer outputOf(t, dir, wine, "wineserver", "--wait")
	outputOf(t, dir, wine, "wine", "query.exe", "sql", "arguments", "results")
	results, err := os.ReadFile(filepath.Join(dir, "results"))
	must(t, err)
	return strings.Split(strings.TrimSuffix(string(results), "\n"), "\n")
}

// buildQueryProgram uses the flags that cgo would.
func buildQueryProgram(t *testing.T, dir string) {
	const format = "{{.Dir}}\n{{join .CgoCFLAGS ` `}}"
	windows := []string{"GOOS=windows", "CGO_ENABLED=1"}
	listed := outputOf(t, harness.Path("."), windows, "go", "list", "-f", format, "github.com/mattn/go-sqlite3")
	driver, flags, _ := strings.Cut(listed, "\n")
	shim := harness.Path("world/internal/sqlite")
	sources, err := filepath.Glob(filepath.Join(shim, "*.c"))
	must(t, err)
	sources = append(sources, filepath.Join(driver, "sqlite3-binding.c"), harness.Path("tests/commands/testdata/windows/query.c"))
	args := slices.Concat([]string{"-O2", "-mthreads", "-I", shim, "-o", "query.exe"}, strings.Fields(flags), sources, []string{"-lm"})
	outputOf(t, dir, nil, "x86_64-w64-mingw32-gcc", args...)
}

func outputOf(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return string(output)
}
