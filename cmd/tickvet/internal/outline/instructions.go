package outline

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

func (w *writer) instruction(instruction ssa.Instruction) {
	switch v := instruction.(type) {
	case *ssa.Alloc:
		w.define(v, Step{Op: New, Name: variableName(v), Symbol: code.TypeName(v.Type())})
	case *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		w.define(v.(ssa.Value), Step{Op: New})
	case *ssa.MakeClosure:
		w.define(v, Step{Op: Func, Symbol: w.symbol(v.Fn.(*ssa.Function)), From: w.all(v.Bindings...)})
	case *ssa.MakeInterface:
		w.box(v)
	case *ssa.TypeAssert:
		w.unbox(v)
	case *ssa.Phi:
		w.define(v, Step{Op: Copy, From: w.all(v.Edges...)})
	case *ssa.ChangeInterface:
		w.define(v, Step{Op: Copy, From: w.all(v.X)})
	case *ssa.Slice:
		w.define(v, Step{Op: Copy, From: w.all(v.X)})
	case *ssa.SliceToArrayPointer:
		w.define(v, Step{Op: Copy, From: w.all(v.X)})
	case *ssa.ChangeType:
		w.conversion(v, v.X)
	case *ssa.Convert:
		w.conversion(v, v.X)
	case *ssa.MultiConvert:
		w.conversion(v, v.X)
	case *ssa.Extract:
		w.define(v, Step{Op: Extract, From: w.all(v.Tuple), Path: Nth(v.Index)})
	case *ssa.Field:
		w.define(v, Step{Op: Extract, From: w.all(v.X), Path: fieldPath(v.X.Type(), v.Field)})
	case *ssa.Index:
		w.define(v, Step{Op: Extract, From: w.all(v.X), Path: Elements})
	case *ssa.FieldAddr:
		w.define(v, Step{Op: Address, From: w.all(v.X), Path: fieldPath(v.X.Type(), v.Field)})
	case *ssa.IndexAddr:
		w.define(v, Step{Op: Address, From: w.all(v.X), Path: Elements})
	case *ssa.Lookup:
		w.result(v, v.CommaOk, w.load(w.register(v.X), Elements))
	case *ssa.Range:
		if code.Is[*types.Map](v.X.Type()) {
			w.emit(Step{Op: RangeOverMap, Order: w.orders[v.Pos()]})
		}
	case *ssa.Next:
		over := w.register(v.Iter.(*ssa.Range).X)
		w.define(v, Step{Op: Insert, From: []Register{w.load(over, Keys)}, Path: Nth(1)})
		w.define(v, Step{Op: Insert, From: []Register{w.load(over, Elements)}, Path: Nth(2)})
	case *ssa.MapUpdate:
		w.store(w.register(v.Map), Keys, w.register(v.Key))
		w.store(w.register(v.Map), Elements, w.register(v.Value))
	case *ssa.Send:
		w.store(w.register(v.Chan), Elements, w.register(v.X))
	case *ssa.Store:
		w.assignment(v)
	case *ssa.UnOp:
		w.unary(v)
	case *ssa.BinOp:
		w.arithmetic(v)
	case *ssa.Call:
		w.call(v.Common(), w.register(v))
	case *ssa.Defer:
		w.call(v.Common(), None)
	case *ssa.Go:
		w.emit(Step{Op: Go})
		w.call(v.Common(), None)
	case *ssa.Select:
		w.emit(Step{Op: Select})
	case *ssa.Return:
		w.emit(Step{Op: Return, From: []Register{w.tuple(v.Results)}})
	}
}

// variableName is empty for memory that is no variable. SSA puts its own words in the same field.
func variableName(v *ssa.Alloc) string {
	if slices.Contains([]string{"complit", "slicelit", "makeslice", "new", "varargs"}, v.Comment) {
		return ""
	}
	return v.Comment
}

// fieldPath leads to a field of a struct, or of the struct behind a pointer.
func fieldPath(t types.Type, index int) Path {
	for _, t := range code.Underlying(t) {
		switch t := t.(type) {
		case *types.Pointer:
			return fieldPath(t.Elem(), index)
		case *types.Struct:
			return Path(t.Field(index).Name() + "/")
		}
	}
	return Nth(index)
}

// result defines a value that may come with an ok.
func (w *writer) result(v ssa.Value, commaOk bool, from Register) {
	step := Step{Op: Insert, From: []Register{from}}
	if commaOk {
		step.Path = Nth(0)
	}
	w.define(v, step)
}

func (w *writer) tuple(values []ssa.Value) Register {
	if len(values) == 1 {
		return w.register(values[0])
	}
	tuple := w.newRegister()
	for i, v := range values {
		w.emit(Step{Op: Insert, To: tuple, From: w.all(v), Path: Nth(i)})
	}
	return tuple
}

func (w *writer) box(v *ssa.MakeInterface) {
	methods := slices.Clone(w.methodsOf(v.X.Type()))
	for required := range v.Type().Underlying().(*types.Interface).Methods() {
		for i := range methods {
			methods[i].Required = methods[i].Required || methods[i].Name == required.Name()
		}
	}
	w.define(v, Step{Op: Box, From: w.all(v.X), Methods: methods, Symbol: code.TypeName(v.X.Type())})
}

func (w *writer) unbox(v *ssa.TypeAssert) {
	held := w.register(v.X)
	if !code.Is[*types.Interface](v.AssertedType) {
		held = w.temporary(Step{Op: Unbox, From: []Register{held}, Symbol: code.TypeName(v.AssertedType)})
	}
	w.result(v, v.CommaOk, held)
}

func (w *writer) unary(v *ssa.UnOp) {
	switch v.Op {
	case token.SUB:
		w.define(v, Step{Op: Copy, From: w.all(v.X)})
	case token.ARROW:
		w.store(w.register(v.X), Elements, None) // receiving changes a channel too
		w.result(v, v.CommaOk, w.load(w.register(v.X), Elements))
	case token.MUL:
		if replacement := replaced(v); replacement != nil {
			w.define(v, Step{Op: Copy, From: w.all(replacement)})
		} else {
			w.define(v, Step{Op: Load, From: w.all(v.X)})
		}
	}
}

// replaced finds the one slice or map that a load can give. Memory is otherwise taken to hold all that was ever stored
// in it, and then g.cells = slices.Clone(g.cells) would not make the cells safe to change.
func replaced(load *ssa.UnOp) (latest ssa.Value) {
	if !code.Is[*types.Slice](load.Type()) && !code.Is[*types.Map](load.Type()) {
		return nil
	}
	for _, block := range load.Parent().DomPreorder() {
		before := block.Dominates(load.Block())
		for _, instruction := range block.Instrs {
			before = before && instruction != load
			if store, ok := instruction.(*ssa.Store); ok && code.Same(store.Addr, load.X) {
				if !before {
					return nil
				}
				latest = store.Val
			}
		}
	}
	if _, made := latest.(*ssa.Call); !made {
		return nil
	}
	return latest
}
