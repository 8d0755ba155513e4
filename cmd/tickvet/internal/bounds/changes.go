package bounds

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// mayChange tells whether an instruction may write to an address, by itself or in a function that it calls.
func mayChange(instruction ssa.Instruction, address ssa.Value) bool {
	switch v := instruction.(type) {
	case *ssa.Store:
		return contains(v.Addr, address)
	case *ssa.Call:
		return passesToWriter(v.Common(), address) || mayRunLiteral(v.Common()) && isChangedByLiteral(address)
	}
	return false
}

// contains tells whether two addresses are the same, or the second is of a field within the first.
func contains(whole, part ssa.Value) bool {
	field, ok := part.(*ssa.FieldAddr)
	return code.Same(whole, part) || ok && contains(whole, field.X)
}

func passesToWriter(call *ssa.CallCommon, address ssa.Value) bool {
	callee := call.StaticCallee()
	for i, arg := range call.Args {
		if contains(arg, address) && (callee == nil || callee.Blocks == nil || !isOnlyRead(callee.Params[i])) {
			return true
		}
	}
	return false
}

func mayRunLiteral(call *ssa.CallCommon) bool {
	switch call.Value.(type) {
	case *ssa.Function, *ssa.Builtin:
		return slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return code.Is[*types.Signature](arg.Type()) })
	}
	return true
}

// isChangedByLiteral tells whether an address is in a variable that a function literal captures, and does not only read.
func isChangedByLiteral(address ssa.Value) bool {
	switch v := address.(type) {
	case *ssa.FieldAddr:
		return isChangedByLiteral(v.X)
	case *ssa.Alloc, *ssa.FreeVar:
		return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
			closure, ok := use.(*ssa.MakeClosure)
			return ok && !isOnlyRead(asCaptured(closure, v))
		})
	}
	return false
}

// asCaptured is what a literal calls the address of an outer variable.
func asCaptured(closure *ssa.MakeClosure, address ssa.Value) ssa.Value {
	return closure.Fn.(*ssa.Function).FreeVars[slices.Index(closure.Bindings, address)]
}

func isOnlyRead(address ssa.Value) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.UnOp, *ssa.BinOp:
			return false
		case *ssa.FieldAddr:
			return !isOnlyRead(use)
		case *ssa.MakeClosure:
			return !isOnlyRead(asCaptured(use, address))
		}
		return true
	})
}
