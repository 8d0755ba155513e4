package outline

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

func (w *writer) assignment(store *ssa.Store) {
	step := Step{Op: Store, From: w.all(store.Addr, store.Val), Logger: isLogger(store.Val.Type())}
	if variable, ok := store.Addr.(*ssa.Alloc); ok && variable.Heap && variableName(variable) != "" {
		step.MadeBy = callsBehind(store.Val, map[ssa.Value]bool{})
	}
	w.emit(step)
	field, ok := store.Addr.(*ssa.FieldAddr)
	if ok && code.TypeName(field.X.Type()) == (code.Symbol{Package: code.World, Name: "Game"}) &&
		fieldPath(field.X.Type(), field.Field) == "Init/" {
		w.emit(Step{Op: Call, From: []Register{w.temporary(Step{Op: Func, Symbol: SetInit}), w.register(store.Val)}})
	}
}

func isLogger(t types.Type) bool {
	name := code.TypeName(t)
	return name.Name == "Logger" && (name.Package == "log" || name.Package == "log/slog")
}

// callsBehind finds the calls that a value is computed from. It does not look through memory.
func callsBehind(v ssa.Value, seen map[ssa.Value]bool) (calls []token.Pos) {
	instruction, ok := v.(ssa.Instruction)
	if !ok || seen[v] {
		return nil
	}
	seen[v] = true
	if call, ok := v.(*ssa.Call); ok {
		calls = append(calls, call.Pos())
	}
	for _, operand := range instruction.Operands(nil) {
		calls = append(calls, callsBehind(*operand, seen)...)
	}
	return calls
}
