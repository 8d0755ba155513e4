package commands_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// A fenced block may follow a comment: "file: NAME" to be saved, "by hand" to be passed over, or "prints" for parts of the output.
var fenced = regexp.MustCompile("(?s)(?:<!-- ([^\n]*) -->\n)?```(\\w*)\n(.*?)```")

func readDoc(t *testing.T, path string) string {
	text, err := os.ReadFile(filepath.Join(root, path))
	must(t, err)
	return string(text)
}

// This also copies the starter into a module of its own, and builds it there.
func TestTheTutorialWorks(t *testing.T) {
	m := newMachine(t)
	var script string
	var prints []string
	for _, block := range fenced.FindAllStringSubmatch(readDoc(t, "docs/tutorial.md"), -1) {
		mark, language, body := block[1], block[2], block[3]
		if name, isFile := strings.CutPrefix(mark, "file: "); isFile {
			must(t, os.WriteFile(filepath.Join(m.dir, name), []byte(body), 0o600))
		} else if mark == "prints" {
			prints = append(prints, strings.Split(body, "\n")...)
		} else if mark == "" && language == "sh" {
			script += body
		}
	}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "TICKBASE="+root, "PATH="+binDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if err != nil || len(prints) == 0 {
		t.Fatalf("%v\n%s", err, output)
	}
	testkit.Has(t, string(output), append(prints, "ok: coins", "ok: starter", "exit status 1", "caught")...)
}

func TestTheGameInTheREADMEPasses(t *testing.T) {
	m := newMachine(t)
	for _, block := range fenced.FindAllStringSubmatch(readDoc(t, "README.md"), -1) {
		if block[2] == "sql" {
			must(t, os.WriteFile(filepath.Join(m.dir, "readme.sql"), []byte(block[3]), 0o600))
		}
	}
	testkit.Equal(t, "warnings", m.check(0, "run", "readme.sql", "--ticks", "200")["warnings"], nil)
}

func TestTheDocsNameOnlyTestsAndPagesThatExist(t *testing.T) {
	var tests strings.Builder
	for _, pattern := range []string{"*/*_test.go", "*/*/*_test.go"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			tests.WriteString(readDoc(t, strings.TrimPrefix(path, root)))
		}
	}
	pages, _ := filepath.Glob(filepath.Join(root, "docs/*.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CONTRIBUTING.md")) {
		text := readDoc(t, strings.TrimPrefix(page, root))
		for _, name := range regexp.MustCompile("`(Test\\w+)`").FindAllStringSubmatch(text, -1) {
			testkit.Equal(t, fmt.Sprint(page, " names a real ", name[1]), strings.Contains(tests.String(), "func "+name[1]+"("), true)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			must(t, err)
		}
	}
}
