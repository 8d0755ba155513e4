package outline

import (
	"go/ast"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const excuse = "//tickvet:ignore"

type line struct {
	file   string
	number int
}

// excusedLines finds the lines that end in the comment, or that follow a line with nothing else.
func excusedLines(pass *analysis.Pass) map[line]bool {
	excused := map[line]bool{}
	for _, file := range pass.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				words := strings.Fields(strings.TrimPrefix(comment.Text, "//"))
				if len(words) == 0 || "//"+words[0] != excuse {
					continue
				}
				if len(words) == 1 {
					pass.Reportf(comment.Pos(), "this comment excuses nothing without a reason: write %s REASON", excuse)
					continue
				}
				at := pass.Fset.Position(comment.Pos())
				if !followsCode(pass, file, comment) {
					at.Line++
				}
				excused[line{file: at.Filename, number: at.Line}] = true
			}
		}
	}
	return excused
}

func followsCode(pass *analysis.Pass, file *ast.File, comment *ast.Comment) bool {
	lines := pass.Fset.File(comment.Pos())
	start := lines.LineStart(lines.PositionFor(comment.Pos(), false).Line)
	for node := range ast.Preorder(file) {
		if start <= node.Pos() && node.Pos() < comment.Pos() || start < node.End() && node.End() <= comment.Pos() {
			return true
		}
	}
	return false
}
