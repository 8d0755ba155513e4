package sqlite_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// rounding matches the functions of libm that round their result, and so may differ between two libms.
// Even sqrt does: MinGW's rounds twice, in the x87 unit. "make cross" runs that build.
var rounding = regexp.MustCompile(
	`^(sqrt|cbrt|hypot|pow|exp(2|10|m1)?|log(2|10|1p)?|a?(sin|cos|tan)h?|sincos|atan2|erfc?|[lt]gamma|fma)[fl]?$`)

func TestTheShimTakesNothingThatRoundsFromLibm(t *testing.T) {
	compiler, err := exec.Command("go", "env", "CC").Output()
	if err != nil {
		t.Fatal(err)
	}
	sources, err := filepath.Glob("*.c")
	if err != nil || len(sources) == 0 {
		t.Fatal(sources, err)
	}
	for _, source := range sources {
		object := filepath.Join(t.TempDir(), "object.o")
		command := append(strings.Fields(string(compiler)), "-fno-builtin", "-c", "-o", object, source)
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		for _, symbol := range symbolsIn(t, object) {
			if symbol.Section == elf.SHN_UNDEF && rounding.MatchString(symbol.Name) {
				t.Errorf("%s uses libm's %s", source, symbol.Name)
			}
		}
	}
}

func symbolsIn(t *testing.T, object string) []elf.Symbol {
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	return symbols
}
