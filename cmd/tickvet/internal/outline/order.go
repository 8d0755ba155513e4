package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// Order tells what becomes of the order in which a loop or a call gives its elements.
type Order uint8

// The fates of an order.
const (
	// Used is any order that may matter.
	Used Order = iota
	// Lost cannot matter, mostly because the elements are sorted before they are used.
	Lost
	// PassedOn is returned or yielded, so the caller decides.
	PassedOn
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

// findOrders gives the Order of loops and calls, by the positions that SSA has for them.
func findOrders(pass *analysis.Pass) map[token.Pos]Order {
	o := orders{info: pass.TypesInfo, found: map[token.Pos]Order{}}
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				if o.isCallTo(node, orderless) {
					o.mark(node, Lost)
				}
			case *ast.BlockStmt:
				o.statements(node.List)
			case *ast.CaseClause:
				o.statements(node.Body)
			}
		}
	}
	return o.found
}

type orders struct {
	info  *types.Info
	found map[token.Pos]Order
}

func (o orders) isCallTo(expression ast.Expr, names []string) bool {
	call, ok := expression.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.StaticCallee(o.info, call)
	return callee != nil && slices.Contains(names, code.SymbolOf(callee).Package+"."+callee.Name())
}

// mark marks a call, and the call that gives it a sequence to collect.
func (o orders) mark(expression ast.Expr, order Order) {
	call, ok := ast.Unparen(expression).(*ast.CallExpr)
	if !ok {
		return
	}
	o.found[call.Lparen] = order
	if o.isCallTo(call, orderless) || o.isCallTo(call, collectors) {
		for _, arg := range call.Args {
			o.mark(arg, order)
		}
	}
}

func (o orders) statements(list []ast.Stmt) {
	for i, statement := range list {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			if _, isCall := statement.Rhs[0].(*ast.CallExpr); isCall {
				o.mark(statement.Rhs[0], o.nextUse(statement.Lhs[0], list[i+1:]))
			}
		case *ast.DeclStmt:
			for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
				if variable, ok := spec.(*ast.ValueSpec); ok && len(variable.Values) > 0 {
					o.mark(variable.Values[0], o.nextUse(variable.Names[0], list[i+1:]))
				}
			}
		case *ast.ReturnStmt:
			if len(statement.Results) > 0 {
				o.mark(statement.Results[0], PassedOn)
			}
		case *ast.RangeStmt:
			order := o.ofLoop(statement, list[i+1:])
			o.found[statement.For], o.found[statement.Range] = order, order
			o.mark(statement.X, order)
		}
	}
}

func (o orders) ofLoop(loop *ast.RangeStmt, following []ast.Stmt) Order {
	if loop.Key == nil && code.Is[*types.Map](o.info.TypeOf(loop.X)) {
		return Lost // it only counts
	}
	if o.onlyYields(loop.Body.List) {
		return PassedOn
	}
	filled, only := onlyCollects(o.info, loop)
	if !only {
		return Used
	}
	order := Lost
	for _, slice := range filled {
		switch o.nextUse(slice, following) {
		case Used:
			return Used
		case PassedOn:
			order = PassedOn
		case Lost:
		}
	}
	return order
}

// onlyYields recognises the body of an iterator's loop: if !yield(k) { return }.
func (o orders) onlyYields(body []ast.Stmt) bool {
	if len(body) != 1 {
		return false
	}
	test, ok := body[0].(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil {
		return false
	}
	negation, ok := test.Cond.(*ast.UnaryExpr)
	if !ok {
		return false
	}
	yield, ok := negation.X.(*ast.CallExpr)
	return ok && typeutil.StaticCallee(o.info, yield) == nil
}

// nextUse tells whether the first statement that reads a slice sorts it, returns it, or does anything else.
func (o orders) nextUse(slice ast.Expr, following []ast.Stmt) Order {
	next := slices.IndexFunc(following, func(statement ast.Stmt) bool { return readsElements(statement, slice) })
	if next < 0 {
		return Used
	}
	switch statement := following[next].(type) {
	case *ast.ExprStmt:
		if o.isCallTo(statement.X, sorters) && mentions(statement.X.(*ast.CallExpr).Args[0], slice) {
			return Lost
		}
	case *ast.ReturnStmt:
		if sameText(statement.Results[0], slice) {
			return PassedOn
		}
	}
	return Used
}

// readsElements tells whether a statement mentions a slice other than for its length.
func readsElements(statement ast.Stmt, slice ast.Expr) (reads bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 && isText(call.Args[0], slice) && types.ExprString(call.Fun) == "len" {
			return false
		}
		reads = reads || isText(node, slice)
		return !reads
	})
	return reads
}

func mentions(tree ast.Node, wanted ast.Expr) bool {
	for node := range ast.Preorder(tree) {
		if isText(node, wanted) {
			return true
		}
	}
	return false
}

func isText(node ast.Node, wanted ast.Expr) bool {
	// Comparing the kinds first saves printing most expressions.
	return reflect.TypeOf(node) == reflect.TypeOf(wanted) && sameText(node.(ast.Expr), wanted)
}

func sameText(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
