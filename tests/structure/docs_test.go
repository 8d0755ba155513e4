package structure_test

import (
	"go/ast"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(text)
}

func pages(t *testing.T) []string {
	manual, err := filepath.Glob(root + "/docs/*.md")
	testkit.Must(t, err)
	return append(manual, root+"/README.md", root+"/CONTRIBUTING.md")
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// anchors are those that GitHub gives a page's headings.
func anchors(text string) (found []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range captures(`(?m)^#+ (.*)`, text) {
		found = append(found, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(heading, "")), " ", "-"))
	}
	return found
}

func TestEveryLinkInTheDocsResolves(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range captures(`\]\(([^):]+)\)`, readText(t, page)) {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, link, err)
			} else if hasAnchor && !slices.Contains(anchors(readText(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading there", page, link)
			}
		}
	}
}

func TestTheDocsNameOnlyTestsThatExist(t *testing.T) {
	functions := map[string]bool{}
	eachFile(t, func(_ string, file *ast.File, _ *token.FileSet) {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				functions[function.Name.Name] = true
			}
		}
	})
	for _, page := range pages(t) {
		for _, name := range captures("`(Test\\w+)`", readText(t, page)) {
			if !functions[name] {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
	}
}

// The page leaves out the start of a path where that is plain, so a path may match the end of a real one.
func TestTheArchitectureNamesOnlyPathsThatExist(t *testing.T) {
	var paths []string
	testkit.Must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, filepath.ToSlash(path))
		return err
	}))
	text := readText(t, root+"/docs/architecture.md")
	_, layers, _ := strings.Cut(text, "\n## Layers\n")
	layers, _, _ = strings.Cut(layers, "\n## ")
	firstColumn := strings.Join(captures(`(?m)^\| ([^|]*)`, layers), " ")
	packages := captures("`([^`]+)`", firstColumn)
	testkit.Equal(t, "the table of packages was found", slices.Contains(packages, "world"), true)
	for _, name := range slices.Concat(packages, captures(`([\w/]+\.go)\b`, text)) {
		if !slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/"+name) }) {
			t.Errorf("docs/architecture.md names %s, which does not exist", name)
		}
	}
}
