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
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// A fenced block may follow a comment: "file: NAME" to be saved, "by hand" to be passed over, or "prints" for parts of the output.
var fenced = regexp.MustCompile("(?s)(?:<!-- ([^\n]*) -->\n)?```(\\w*)\n(.*?)```")

func readDoc(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// This also makes a module of its own, and builds it.
func TestTheTutorialWorks(t *testing.T) {
	m := newMachine(t)
	var script string
	var prints []string
	for _, block := range fenced.FindAllStringSubmatch(readDoc(t, harness.Path("docs/tutorial.md")), -1) {
		comment, language, body := block[1], block[2], block[3]
		if name, isFile := strings.CutPrefix(comment, "file: "); isFile {
			m.WriteFile(name, body)
		} else if comment == "prints" {
			prints = append(prints, strings.Split(body, "\n")...)
		} else if comment == "" && language == "sh" {
			script += body
		}
	}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = m.Dir
	cmd.Env = append(os.Environ(), "TICKBASE="+harness.Path("."), "PATH="+pathWithPrograms())
	output, err := cmd.CombinedOutput()
	if err != nil || len(prints) == 0 {
		t.Fatalf("%v\n%s", err, output)
	}
	testkit.Has(t, string(output), prints...)
	testkit.Has(t, string(output), "ok: coins", "ok: mygame", "exit status 1", "caught by running it", "caught by reading it")
}

func TestTheGameInTheREADMEPasses(t *testing.T) {
	m := newMachine(t)
	for _, block := range fenced.FindAllStringSubmatch(readDoc(t, harness.Path("README.md")), -1) {
		if block[2] == "sql" {
			m.WriteFile("readme.sql", block[3])
		}
	}
	testkit.Equal(t, "warnings", m.Check(0, "run", "readme.sql", "--ticks", "200")["warnings"], nil)
}

func TestTheGameOnThePageOfLocalStatePasses(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("sheep.sql", fenced.FindStringSubmatch(readDoc(t, harness.Path("docs/local-state.md")))[3])
	testkit.Equal(t, "warnings", m.Check(0, "run", "sheep.sql", "--ticks", "200")["warnings"], nil)
	m.Check(0, "test", "sheep.sql")
}

func TestTheDocsNameOnlyTestsAndPagesThatExist(t *testing.T) {
	var tests strings.Builder
	for _, pattern := range []string{"*/*_test.go", "*/*/*_test.go", "*/*/*/*_test.go", "*/*/*/*/*_test.go"} {
		paths, _ := filepath.Glob(harness.Path(pattern))
		for _, path := range paths {
			tests.WriteString(readDoc(t, path))
		}
	}
	pages, _ := filepath.Glob(harness.Path("docs/*.md"))
	for _, page := range append(pages, harness.Path("README.md"), harness.Path("CONTRIBUTING.md")) {
		text := readDoc(t, page)
		for _, name := range regexp.MustCompile("`(Test\\w+)`").FindAllStringSubmatch(text, -1) {
			testkit.Equal(t, fmt.Sprint(page, " names a real ", name[1]), strings.Contains(tests.String(), "func "+name[1]+"("), true)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			must(t, err)
		}
	}
}
