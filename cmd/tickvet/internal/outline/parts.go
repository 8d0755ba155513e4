package outline

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Part numbers a piece of a package's initialisation within its function, so that a fault in one does not taint what
// another makes. It is a variable's initialiser, or those statements of an init function that share local variables.
type Part int

// NoPart is that of all other code.
const NoPart Part = 0

// span is some source that belongs to a part.
type span struct {
	ast.Node
	part Part
}

// parts are sorted, and do not overlap.
type parts []span

func (all parts) at(pos token.Pos) Part {
	i, _ := slices.BinarySearchFunc(all, pos, func(s span, pos token.Pos) int { return cmp.Compare(s.End(), pos) })
	if i == len(all) || pos < all[i].Pos() {
		return NoPart
	}
	return all[i].part
}

func (b *builder) partsOf(function *ssa.Function) parts {
	if function == b.initialiser {
		return initialiserParts(b.pass.TypesInfo)
	}
	if declared, ok := function.Syntax().(*ast.FuncDecl); ok && declared.Recv == nil && declared.Name.Name == "init" {
		return statementParts(b.pass.TypesInfo, declared.Body)
	}
	return nil
}

func initialiserParts(info *types.Info) (all parts) {
	for i, initialiser := range info.InitOrder {
		all = append(all, span{Node: initialiser.Rhs, part: Part(i + 1)})
		for _, variable := range initialiser.Lhs { // SSA puts the assignment at the variable's name
			all = append(all, span{Node: &ast.Ident{NamePos: variable.Pos(), Name: variable.Name()}, part: Part(i + 1)})
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return all
}

func statementParts(info *types.Info, body *ast.BlockStmt) (all parts) {
	for i, statement := range body.List {
		all = append(all, span{Node: statement, part: Part(i + 1)})
	}
	for i, statement := range body.List {
		ast.Inspect(statement, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && info.Uses[name] != nil {
				all.join(all[i].part, all.at(info.Uses[name].Pos()))
			}
			return true
		})
		if mayReturn(statement) { // so it decides whether the rest runs
			for later := i + 1; later < len(all); later++ {
				all.join(all[i].part, all[later].part)
			}
		}
	}
	return all
}

func (all parts) join(kept, other Part) {
	for i := range all {
		if all[i].part == other {
			all[i].part = kept
		}
	}
}

func mayReturn(statement ast.Stmt) (returns bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		_, isReturn := node.(*ast.ReturnStmt)
		_, isLiteral := node.(*ast.FuncLit)
		returns = returns || isReturn
		return !isLiteral
	})
	return returns
}
