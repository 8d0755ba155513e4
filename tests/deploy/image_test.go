package deploy_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func instruction(t *testing.T, name string) string { return linesAfter(t, "Dockerfile", name+" ")[0] }

func instructionsList(t *testing.T, name string) (words []string) {
	must(t, json.Unmarshal([]byte(instruction(t, name)), &words))
	return words
}

func TestTheImagesOwnCommandHosts(t *testing.T) {
	command := commandLine(slices.Concat(instructionsList(t, "ENTRYPOINT"), instructionsList(t, "CMD")))
	command.start(t, programs.NewMachine(t), imageFolder)
	testkit.Has(t, instruction(t, "EXPOSE"), command.port("--listen")+"/udp")
}

func TestTheImagesBuildGetsItsGoAndEverySource(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if .Main}}{{.GoVersion}} {{$.Dir}}{{end}}{{end}}")
	list.Args, list.Dir = append(list.Args, programs.Packages...), harness.Path(".")
	packages, err := list.Output()
	must(t, err)
	testkit.Has(t, string(packages), "lockstep")
	sent := linesAfter(t, "../.dockerignore", "!")
	imagesGo := strings.TrimPrefix(strings.Fields(instruction(t, "FROM"))[0], "golang:")
	for line := range strings.Lines(string(packages)) {
		version, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		inModule, err := filepath.Rel(list.Dir, dir)
		must(t, err)
		top, _, _ := strings.Cut(filepath.ToSlash(inModule), "/")
		testkit.Equal(t, ".dockerignore lets in "+top, slices.Contains(sent, top), true)
		testkit.Equal(t, "the image has Go "+version, strings.HasPrefix(version, imagesGo+"."), true)
	}
}

// This machine's Go stands in for that of the first stage, and a chroot for the container.
func TestTheImagesStepsMakeProgramsThatNeedNoOtherFileAndNoRoot(t *testing.T) {
	needTools(t)
	out := t.TempDir()
	for _, step := range linesAfter(t, "Dockerfile", "RUN ") {
		shell := exec.Command("sh", "-ec", "umask 022; "+strings.ReplaceAll(step, "/out/", `"$OUT"/`))
		shell.Dir, shell.Env = harness.Path("."), append(os.Environ(), "OUT="+out)
		if output, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step, err, output)
		}
	}
	inImage := func(args ...string) string {
		line := slices.Concat(strings.Fields(*asRoot), []string{"chroot", "--userspec=" + instruction(t, "USER"), out + "/root"}, args)
		output, err := exec.Command(line[0], line[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", line, err, output)
		}
		return string(output)
	}
	play := []string{"--listen=127.0.0.1:0", "--game=sumo", "--seed=1", "--wait=0", "--speed=64", "--ticks=200"}
	usual := programs.NewMachine(t).Start("host", play...).Await("event=ended").Text("hash")
	host := instructionsList(t, "ENTRYPOINT")
	testkit.Has(t, inImage(slices.Concat(host, play, []string{"--record=/tmp/try.tick"})...), usual)
	testkit.Has(t, inImage(imageFolder+"/relay", "--version"), "tickbase")
}
