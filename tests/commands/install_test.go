package commands_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	gomod "golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var install = flag.Bool("install", false, `also try "go install" on the last commit, which takes git and a few minutes`)

// publish makes a folder from which Go can download the last commit, as from a module proxy.
func publish(t *testing.T, version gomod.Version) (proxy string) {
	proxy = t.TempDir()
	folder := filepath.Join(proxy, version.Path, "@v")
	must(t, os.MkdirAll(folder, 0o777))
	archive, err := os.Create(filepath.Join(folder, version.Version+".zip"))
	must(t, err)
	must(t, zip.CreateFromVCS(archive, version, harness.Path("."), "HEAD", ""))
	must(t, archive.Close())
	requirements, err := os.ReadFile(harness.Path("go.mod"))
	must(t, err)
	for name, text := range map[string]string{
		"list":                    version.Version,
		version.Version + ".info": `{"Version": "` + version.Version + `"}`,
		version.Version + ".mod":  string(requirements),
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	return proxy
}

func TestGoInstallGivesAProgramWhoseGamesNeedNoClone(t *testing.T) {
	if !*install {
		t.Skip("run by make dist")
	}
	version := gomod.Version{Path: module, Version: "v1.2.3"}
	must(t, harness.Go(nil, "mod", "tidy", "-diff")) // which downloads all that the new game's own tidying looks at
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	must(t, err)
	dependencies := filepath.Join(strings.TrimSpace(string(cache)), "cache", "download")

	script := "go install " + version.Path + `/cmd/tickbase@latest
		tickbase --version
		tickbase new ants && tickbase check test ants/ants.sql
		tickbase new bees --go && cd bees && go test && cat go.mod`
	cmd, installed := exec.Command("sh", "-ec", script), t.TempDir()
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "GOBIN="+installed, "PATH="+installed+":"+os.Getenv("PATH"),
		"GOPROXY=file://"+publish(t, version)+",file://"+dependencies, "GOSUMDB=off",
		// A cache of modules of its own keeps that version out of the user's. Without paths, it still shares what is compiled.
		"GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -trimpath")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	testkit.Has(t, string(output), "ok  \texample.com/bees", "require "+version.Path+" "+version.Version)
	testkit.Equal(t, "the game's go.mod names a folder", strings.Contains(string(output), "replace"), false)
}
