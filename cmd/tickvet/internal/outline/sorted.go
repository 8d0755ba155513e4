package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

var (
	// orderless take a sequence, and give the same for any order of it.
	orderless = []string{"slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc", "maps.Collect", "maps.Insert"}
	// collectors make a slice of a sequence.
	collectors = []string{"slices.Collect", "slices.AppendSeq"}
	// sorters sort their first argument.
	sorters = []string{
		"slices.Sort", "slices.SortFunc", "slices.SortStableFunc",
		"sort.Sort", "sort.Stable", "sort.Slice", "sort.SliceStable", "sort.Ints", "sort.Strings", "sort.Float64s",
	}
)

// sortedAtOnce finds the loops and the calls whose order cannot matter, mostly because all that they give is sorted
// before it is used. It returns the positions that SSA has for them.
func sortedAtOnce(pass *analysis.Pass) map[token.Pos]bool {
	s := sorting{info: pass.TypesInfo, found: map[token.Pos]bool{}}
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				s.markSequence(node, orderless)
			case *ast.RangeStmt:
				if node.Key == nil {
					s.found[node.For] = true // it only counts
				}
			case *ast.BlockStmt:
				s.statements(node.List)
			case *ast.CaseClause:
				s.statements(node.Body)
			}
		}
	}
	return s.found
}

type sorting struct {
	info  *types.Info
	found map[token.Pos]bool
}

func (s sorting) callTo(expression ast.Expr, names []string) (*ast.CallExpr, bool) {
	call, ok := ast.Unparen(expression).(*ast.CallExpr)
	if !ok {
		return nil, false
	}
	callee := typeutil.StaticCallee(s.info, call)
	return call, callee != nil && slices.Contains(names, code.SymbolOf(callee).Package+"."+callee.Name())
}

// markSequence marks the call that gives a sequence to one of the named functions.
func (s sorting) markSequence(expression ast.Expr, names []string) {
	if call, ok := s.callTo(expression, names); ok {
		for _, arg := range call.Args {
			if sequence, ok := ast.Unparen(arg).(*ast.CallExpr); ok {
				s.found[sequence.Lparen] = true
			}
		}
	}
}

func (s sorting) statements(list []ast.Stmt) {
	for i, statement := range list {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			if len(statement.Lhs) == 1 && s.sortedNext(statement.Lhs[0], list[i+1:]) {
				s.markSequence(statement.Rhs[0], collectors)
			}
		case *ast.RangeStmt:
			filled, only := s.onlyCollects(statement.Body.List)
			unsorted := func(slice ast.Expr) bool { return !s.sortedNext(slice, list[i+1:]) }
			if !only || len(filled) == 0 || slices.ContainsFunc(filled, unsorted) {
				continue
			}
			s.found[statement.For] = true
			if sequence, ok := ast.Unparen(statement.X).(*ast.CallExpr); ok {
				s.found[sequence.Lparen] = true
			}
		}
	}
}

// onlyCollects tells whether the body of a loop does nothing but fill some slices, perhaps with only some of the keys.
func (s sorting) onlyCollects(body []ast.Stmt) (filled []ast.Expr, only bool) {
	var index ast.Expr
	for _, statement := range body {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			target := statement.Lhs[0]
			element, indexes := target.(*ast.IndexExpr)
			switch {
			case len(statement.Lhs) == 1 && s.appendsTo(target, statement.Rhs[0]):
				filled = append(filled, target)
			case len(statement.Lhs) == 1 && indexes && statement.Tok == token.ASSIGN:
				filled, index = append(filled, element.X), element.Index
			default:
				return nil, false
			}
		case *ast.IncDecStmt:
			if index == nil || !sameText(statement.X, index) {
				return nil, false
			}
		case *ast.IfStmt:
			inner, only := s.onlyCollects(statement.Body.List)
			// A condition such as len(keys) < 3 would pick by order.
			picks := slices.ContainsFunc(inner, func(slice ast.Expr) bool { return mentions(statement.Cond, slice) })
			if !only || picks || statement.Else != nil {
				return nil, false
			}
			filled = append(filled, inner...)
		case *ast.BranchStmt:
			if statement.Tok != token.CONTINUE || statement.Label != nil {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	return filled, true
}

func (s sorting) appendsTo(slice, expression ast.Expr) bool {
	call, ok := expression.(*ast.CallExpr)
	return ok && typeutil.Callee(s.info, call) == types.Universe.Lookup("append") && sameText(call.Args[0], slice)
}

// sortedNext tells whether the first statement that mentions a slice sorts it.
func (s sorting) sortedNext(slice ast.Expr, following []ast.Stmt) bool {
	for _, statement := range following {
		if !mentions(statement, slice) {
			continue
		}
		alone, ok := statement.(*ast.ExprStmt)
		if !ok {
			return false
		}
		call, ok := s.callTo(alone.X, sorters)
		return ok && mentions(call.Args[0], slice)
	}
	return false
}

func mentions(tree ast.Node, wanted ast.Expr) bool {
	for node := range ast.Preorder(tree) {
		if expression, ok := node.(ast.Expr); ok && sameText(expression, wanted) {
			return true
		}
	}
	return false
}

func sameText(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
