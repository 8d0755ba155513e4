//go:build unix

package structure_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func outputAtRoot(t *testing.T, program string, args ...string) string {
	command := exec.Command(program, args...)
	command.Dir = "../.."
	output, err := command.Output()
	testkit.Must(t, err)
	return string(output)
}

func TestTheLicenceOfAllThatTheProgramsContainTravelsWithThem(t *testing.T) {
	var files []string
	for line := range strings.Lines(outputAtRoot(t, "sh", "scripts/licences.sh", "./cmd/...")) {
		if strings.HasPrefix(line, "==== ") {
			files = append(files, line)
		}
	}
	listed := strings.Join(files, "")
	modules := outputAtRoot(t, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", "./cmd/...")
	for path := range strings.FieldsSeq(modules) {
		testkit.Has(t, listed, "==== "+path+"/")
	}
	testkit.Has(t, listed, "x/image/font/gofont/ttfs/README", "compress/zstd/internal/xxhash/LICENSE")
}
