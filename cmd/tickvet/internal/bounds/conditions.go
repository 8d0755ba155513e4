package bounds

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// subject recognises, in a condition, the number that is being worked out.
type subject func(ssa.Value) bool

func like(v ssa.Value) subject {
	// Memory may change between two loads, so storedBefore follows the conditions on those.
	if code.LoadedFrom(v) != nil {
		return func(other ssa.Value) bool { return other == v }
	}
	return func(other ssa.Value) bool { return code.Same(v, other) }
}

// valueIn is what v may be in a block, given the conditions that lead there.
func (r *reader) valueIn(v ssa.Value, at *ssa.BasicBlock) interval {
	x := r.value(v)
	for block := at; block != nil; block = block.Idom() {
		if len(block.Preds) == 1 {
			x = r.narrow(x, like(v), block.Preds[0], block)
		}
	}
	return x
}

// narrow applies the condition under which one block leads to another.
func (r *reader) narrow(x interval, is subject, from, to *ssa.BasicBlock) interval {
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok {
		return x
	}
	return r.assume(x, is, branch.Cond, to == from.Succs[0])
}

func (r *reader) assume(x interval, is subject, condition ssa.Value, outcome bool) interval {
	switch c := condition.(type) {
	case *ssa.UnOp:
		if c.Op == token.NOT {
			return r.assume(x, is, c.X, !outcome)
		}
	case *ssa.Phi:
		// "a && b" as a value, as in a case of a switch: an outcome that no shortcut gives came from b, after a.
		if last, ok := onlyEdge(c, outcome); ok {
			for block := c.Block().Preds[last]; block != c.Block().Idom() && len(block.Preds) == 1; block = block.Preds[0] {
				x = r.narrow(x, is, block.Preds[0], block)
			}
			return r.assume(x, is, c.Edges[last], outcome)
		}
	case *ssa.Call:
		if calleeOf(c) == (code.Symbol{Package: "math", Name: "IsNaN"}) && is(c.Call.Args[0]) && !outcome {
			x.nan = false
		}
	case *ssa.BinOp:
		if _, compares := mirrored[c.Op]; compares {
			x = r.compare(x, is, comparison{left: c.X, op: c.Op, right: c.Y, in: c.Block()}, outcome)
			x = r.compare(x, is, comparison{left: c.Y, op: mirrored[c.Op], right: c.X, in: c.Block()}, outcome)
		}
	}
	return x
}

// onlyEdge finds the one edge of a condition that can give an outcome.
func onlyEdge(condition *ssa.Phi, outcome bool) (index int, found bool) {
	canGive := func(edge ssa.Value) bool {
		fixed, ok := edge.(*ssa.Const)
		return !ok || (fixed.Value != nil && fixed.Value.String() == "true") == outcome
	}
	index = slices.IndexFunc(condition.Edges, canGive)
	if index < 0 || slices.ContainsFunc(condition.Edges[index+1:], canGive) {
		return 0, false
	}
	loops := condition.Block().Dominates(condition.Block().Preds[index])
	return index, !loops
}

type comparison struct {
	left, right ssa.Value
	op          token.Token
	in          *ssa.BasicBlock
}

// compare narrows x if it, or its size, is on the left of a comparison.
func (r *reader) compare(x interval, is subject, c comparison, outcome bool) interval {
	if is(c.left) {
		return x.given(c.op, r.valueIn(c.right, c.in), outcome)
	}
	if call, ok := c.left.(*ssa.Call); ok && calleeOf(call) == (code.Symbol{Package: "math", Name: "Abs"}) && is(call.Call.Args[0]) {
		size := x.abs().given(c.op, r.valueIn(c.right, c.in), outcome)
		return interval{low: max(x.low, -size.high), high: min(x.high, size.high), nan: size.nan}
	}
	return x
}
