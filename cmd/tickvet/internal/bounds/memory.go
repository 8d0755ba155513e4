package bounds

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

type addressIn struct {
	address ssa.Value
	block   *ssa.BasicBlock
}

// storedBefore is what an address may hold just before an instruction. Where no store is in sight, it holds unseen.
func (r *reader) storedBefore(instruction ssa.Instruction, address ssa.Value, unseen interval) interval {
	block := instruction.Block()
	for _, earlier := range slices.Backward(block.Instrs[:slices.Index(block.Instrs, instruction)]) {
		if store, ok := earlier.(*ssa.Store); ok && code.Same(store.Addr, address) {
			return r.valueIn(store.Val, block)
		}
		if mayChange(earlier, address) {
			return unseen
		}
	}
	key := addressIn{address: address, block: block}
	if _, ok := r.memory[key]; !ok {
		r.memory[key] = unseen // what a loop finds when it comes back to this block
		r.memory[key] = r.storedOnEntry(block, address, unseen)
	}
	return r.memory[key]
}

func (r *reader) storedOnEntry(block *ssa.BasicBlock, address ssa.Value, unseen interval) interval {
	if len(block.Preds) == 0 {
		return r.captured(address, unseen)
	}
	is := func(v ssa.Value) bool { return code.LoadedFrom(v) != nil && code.Same(code.LoadedFrom(v), address) }
	all := nothing
	for _, from := range block.Preds {
		if block.Dominates(from) && !storesTo(block.Parent(), address, block) {
			continue // a loop that leaves the address alone
		}
		all = all.or(r.narrow(r.storedBefore(from.Instrs[len(from.Instrs)-1], address, unseen), is, from, block))
	}
	return all
}

// storesTo tells whether a function changes an address, from some block on.
func storesTo(function *ssa.Function, address ssa.Value, from *ssa.BasicBlock) bool {
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if from.Dominates(block) && mayChange(instruction, address) {
				return true
			}
		}
	}
	return false
}

// captured is what a variable held when a function literal captured it, unless the literal changes it.
func (r *reader) captured(address ssa.Value, unseen interval) interval {
	variable, ok := address.(*ssa.FreeVar)
	if !ok {
		return unseen
	}
	literal := variable.Parent()
	if literal.Parent() == nil || storesTo(literal, variable, literal.Blocks[0]) {
		return unseen
	}
	for _, use := range *literal.Referrers() {
		if closure, ok := use.(*ssa.MakeClosure); ok {
			return r.storedBefore(closure, closure.Bindings[slices.Index(literal.FreeVars, variable)], unseen)
		}
	}
	return unseen
}
