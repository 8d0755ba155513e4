package structure_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

const root = "../.."

// eachFile parses every Go file of the project, tests too. Its path is from the root, with slashes.
func eachFile(t *testing.T, visit func(path string, file *ast.File, lines *token.FileSet)) {
	lines := token.NewFileSet()
	testkit.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(lines, path, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(strings.TrimPrefix(filepath.ToSlash(path), root+"/"), file, lines)
		}
		return err
	}))
}

// A header may declare variables, or catch an error. Any other statement there is easy to read past.
func TestNoChangeHidesInTheHeaderOfAnIfOrASwitch(t *testing.T) {
	eachFile(t, func(path string, file *ast.File, lines *token.FileSet) {
		ast.Inspect(file, func(node ast.Node) bool {
			var header ast.Stmt
			switch node := node.(type) {
			case *ast.IfStmt:
				header = node.Init
			case *ast.SwitchStmt:
				header = node.Init
			}
			if header != nil && !declaresOrCatches(header) {
				t.Errorf("%s:%d: put this statement on a line of its own", path, lines.Position(header.Pos()).Line)
			}
			return true
		})
	})
}

func declaresOrCatches(header ast.Stmt) bool {
	assignment, ok := header.(*ast.AssignStmt)
	if !ok {
		return false
	}
	first, _ := assignment.Lhs[0].(*ast.Ident)
	return assignment.Tok == token.DEFINE || len(assignment.Lhs) == 1 && first != nil && first.Name == "err"
}

func TestNoInitFunctionWiresPackagesTogether(t *testing.T) {
	eachFile(t, func(path string, file *ast.File, _ *token.FileSet) {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "init" {
				t.Errorf("%s has an init function: pass what is needed as an argument", path)
			}
		}
	})
}

// A property test that is not seeded fails now and then, for whoever happens to run it.
func TestEveryPackageWithPropertyTestsSeedsThem(t *testing.T) {
	hasMain, hasProperties := map[string]bool{}, map[string]bool{}
	eachFile(t, func(path string, file *ast.File, _ *token.FileSet) {
		folder := filepath.Dir(path)
		for _, spec := range file.Imports {
			hasProperties[folder] = hasProperties[folder] || isTest(path) && spec.Path.Value == `"pgregory.net/rapid"`
		}
		for _, declaration := range file.Decls {
			function, isFunction := declaration.(*ast.FuncDecl)
			hasMain[folder] = hasMain[folder] || isFunction && function.Name.Name == "TestMain"
		}
	})
	for folder, has := range hasProperties {
		if has && !hasMain[folder] {
			t.Errorf("%s needs a TestMain that calls testkit.Main", folder)
		}
	}
}
