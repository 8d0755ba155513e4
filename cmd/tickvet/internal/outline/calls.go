package outline

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

func (w *writer) call(call *ssa.CallCommon, to Register) {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		w.builtin(builtin.Name(), call.Args, to)
		return
	}
	step := Step{Op: Call, To: to, From: append(w.all(call.Value), w.all(call.Args...)...), Order: w.orders[position(call)]}
	if call.IsInvoke() {
		step.Op, step.Name = Invoke, call.Method.Name()
		_, step.OnTypeParameter = types.Unalias(call.Value.Type()).(*types.TypeParam)
	} else if len(call.Args) > 0 {
		if text, ok := call.Args[0].(*ssa.Const); ok && text.Value != nil && text.Value.Kind() == constant.String {
			step.Name = constant.StringVal(text.Value)
		}
	}
	if callee := call.StaticCallee(); callee != nil {
		for _, argument := range callee.TypeArgs() {
			step.Methods = append(step.Methods, w.methodsOf(argument)...)
		}
	}
	w.emit(step)
}

// position is that of a call, or of the loop over an iterator for which SSA made the call.
func position(call *ssa.CallCommon) token.Pos {
	if !call.Pos().IsValid() && len(call.Args) == 1 {
		if body, ok := call.Args[0].(*ssa.MakeClosure); ok {
			return body.Fn.Pos()
		}
	}
	return call.Pos()
}

func (w *writer) builtin(name string, args []ssa.Value, to Register) {
	switch name {
	case "append":
		old := w.register(args[0])
		w.emit(Step{Op: New, To: to})
		if slice, ok := args[0].(*ssa.Slice); ok && slice.Max != nil { // as in s[:n:n], which leaves no room to write to
			w.store(to, Elements, w.load(old, Elements))
		} else {
			w.emit(Step{Op: Copy, To: to, From: []Register{old}})
		}
		w.store(to, Elements, w.load(w.register(args[1]), Elements))
	case "copy":
		w.store(w.register(args[0]), Elements, w.load(w.register(args[1]), Elements))
	case "clear", "delete", "close":
		w.store(w.register(args[0]), Elements, None)
	case "ssa:wrapnilchk":
		w.emit(Step{Op: Copy, To: to, From: w.all(args[0])})
	}
}
