package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// collecting takes apart the body of a loop.
type collecting struct {
	info *types.Info
	key  ast.Expr
	// filled has the slices that the loop adds to. Changed has those, their counters, and the maps that it changes.
	filled, changed []ast.Expr
	// read has the conditions, and the values that are collected.
	read []ast.Expr
}

// onlyCollects tells whether a loop does nothing but fill some slices, and set or delete its own key in some maps.
func onlyCollects(info *types.Info, loop *ast.RangeStmt) (filled []ast.Expr, only bool) {
	c := &collecting{info: info, key: loop.Key}
	if !c.statements(loop.Body.List) || len(c.changed) == 0 {
		return nil, false
	}
	for _, read := range c.read {
		// A condition such as len(keys) < 3 would pick by order.
		picks := slices.ContainsFunc(c.changed, func(changed ast.Expr) bool { return mentions(read, changed) })
		if picks || c.hasEffects(read) {
			return nil, false
		}
	}
	return c.filled, true
}

func (c *collecting) statements(list []ast.Stmt) bool {
	for i := 0; i < len(list); i++ {
		if i+1 < len(list) && c.fillsByIndex(list[i], list[i+1]) {
			i++
		} else if !c.statement(list[i]) {
			return false
		}
	}
	return true
}

func (c *collecting) statement(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case nil:
		return true
	case *ast.AssignStmt:
		return c.assignment(statement)
	case *ast.IncDecStmt:
		element, ok := statement.X.(*ast.IndexExpr)
		return ok && c.changesOwnKey(element.X, element.Index)
	case *ast.ExprStmt:
		args := c.argumentsOf(statement.X, "delete")
		return len(args) == 2 && c.changesOwnKey(args[0], args[1])
	case *ast.BlockStmt:
		return c.statements(statement.List)
	case *ast.IfStmt:
		c.read = append(c.read, statement.Cond)
		return c.statement(statement.Init) && c.statement(statement.Body) && c.statement(statement.Else)
	case *ast.BranchStmt:
		return statement.Tok == token.CONTINUE && statement.Label == nil
	}
	return false
}

func (c *collecting) assignment(assignment *ast.AssignStmt) bool {
	target := assignment.Lhs[0]
	if args := c.argumentsOf(assignment.Rhs[0], "append"); len(assignment.Lhs) == 1 && args != nil && sameText(args[0], target) {
		c.filled, c.changed, c.read = append(c.filled, target), append(c.changed, target), append(c.read, args[1:]...)
		return true
	}
	c.read = append(c.read, assignment.Rhs...)
	if assignment.Tok == token.DEFINE {
		return !slices.ContainsFunc(assignment.Lhs, c.isKey)
	}
	element, ok := target.(*ast.IndexExpr)
	return ok && len(assignment.Lhs) == 1 && c.changesOwnKey(element.X, element.Index)
}

// fillsByIndex recognises keys[i] = k; i++.
func (c *collecting) fillsByIndex(first, second ast.Stmt) bool {
	assignment, assigns := first.(*ast.AssignStmt)
	count, counts := second.(*ast.IncDecStmt)
	if !assigns || !counts || len(assignment.Lhs) != 1 || assignment.Tok != token.ASSIGN {
		return false
	}
	element, ok := assignment.Lhs[0].(*ast.IndexExpr)
	if !ok || !sameText(element.Index, count.X) {
		return false
	}
	c.filled, c.changed, c.read = append(c.filled, element.X), append(c.changed, element.X, count.X), append(c.read, assignment.Rhs...)
	return true
}

// changesOwnKey accepts a change to a map at the loop's key, which no other round of the loop has.
func (c *collecting) changesOwnKey(container, index ast.Expr) bool {
	c.changed = append(c.changed, container)
	return c.isKey(index) && code.Is[*types.Map](c.info.TypeOf(container))
}

func (c *collecting) isKey(expression ast.Expr) bool {
	return c.key != nil && types.ExprString(c.key) != "_" && sameText(expression, c.key)
}

// argumentsOf is nil unless an expression calls that builtin.
func (c *collecting) argumentsOf(expression ast.Expr, builtin string) []ast.Expr {
	if call, ok := expression.(*ast.CallExpr); ok && typeutil.Callee(c.info, call) == types.Universe.Lookup(builtin) {
		return call.Args
	}
	return nil
}

// worldReaders leave the world as it is, though they take a *world.Ctx.
var worldReaders = []string{"Get", "Select", "Ctx.Rand", "Ctx.Tick", "Ctx.Dt", "Ctx.Uptime"}

// hasEffects looks for a call whose result depends on the calls before it: one that may spawn, or draws from a generator.
func (c *collecting) hasEffects(expression ast.Expr) bool {
	for node := range ast.Preorder(expression) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		if callee := typeutil.StaticCallee(c.info, call); callee != nil {
			if symbol := code.SymbolOf(callee); symbol.Package == code.World && slices.Contains(worldReaders, symbol.Local()) {
				continue
			}
		}
		given := slices.Clone(call.Args)
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			given = append(given, method.X)
		}
		if slices.ContainsFunc(given, c.isStateful) {
			return true
		}
	}
	return false
}

func (c *collecting) isStateful(expression ast.Expr) bool {
	name := code.TypeName(c.info.TypeOf(expression)).String()
	return name == "world.Ctx" || name == "rand.Rand"
}
