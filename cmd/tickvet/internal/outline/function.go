package outline

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// writer outlines one function.
type writer struct {
	*builder
	out       *Function
	registers map[ssa.Value]Register
	// steps are those of the block in hand, and at is the latest position in it. Not every instruction has one.
	steps []Step
	at    Site
	part  Part
}

func (b *builder) function(function *ssa.Function) *Function {
	out := &Function{Symbol: b.symbol(function), Kind: kindOf(function), Registers: int(None) + 1}
	if out.Kind != Wrapper {
		out.At = b.site(function.Pos())
	}
	w := &writer{builder: b, out: out, registers: map[ssa.Value]Register{}, at: out.At}
	for _, parameter := range function.Params {
		out.Parameters = append(out.Parameters, w.register(parameter))
		out.TakesCtx = out.TakesCtx || code.TypeName(parameter.Type()) == code.Symbol{Package: code.World, Name: "Ctx"}
	}
	for _, variable := range function.FreeVars {
		out.Captured = append(out.Captured, w.register(variable))
	}
	parts := b.partsOf(function)
	out.Initialises = function == b.initialiser || parts != nil
	indexes := map[*ssa.BasicBlock]int{nil: -1}
	for i, block := range inOrder(function) {
		indexes[block] = i
		w.steps = nil
		for _, instruction := range block.Instrs {
			if function == b.initialiser && fillsTable(instruction) {
				continue
			}
			if instruction.Pos().IsValid() && out.Kind != Wrapper {
				w.at, w.part = b.site(instruction.Pos()), parts.at(instruction.Pos())
			} else if _, isCall := instruction.(*ssa.Call); isCall && function == b.initialiser {
				w.part = NoPart // it calls an init function
			}
			w.instruction(instruction)
		}
		out.Blocks = append(out.Blocks, Block{Dominator: indexes[block.Idom()], Steps: w.steps})
	}
	return out
}

// fillsTable tells whether an instruction only helps to store a constant. A font or a Unicode table has millions of those.
func fillsTable(instruction ssa.Instruction) bool {
	switch v := instruction.(type) {
	case *ssa.Store:
		_, isConstant := v.Val.(*ssa.Const)
		return isConstant
	case *ssa.IndexAddr, *ssa.FieldAddr:
		return !slices.ContainsFunc(*v.(ssa.Value).Referrers(), func(use ssa.Instruction) bool { return !fillsTable(use) })
	}
	return false
}

// inOrder lists a function's blocks in reverse postorder.
func inOrder(function *ssa.Function) (blocks []*ssa.BasicBlock) {
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if seen[block] {
			return
		}
		seen[block] = true
		for _, next := range slices.Backward(block.Succs) {
			visit(next)
		}
		blocks = append(blocks, block)
	}
	visit(function.Blocks[0])
	slices.Reverse(blocks)
	return blocks
}

func (w *writer) newRegister() Register {
	w.out.Registers++
	return Register(w.out.Registers - 1)
}

func (w *writer) register(v ssa.Value) Register {
	switch v := v.(type) {
	case nil, *ssa.Const, *ssa.Builtin:
		return None
	case *ssa.Global:
		return w.temporary(Step{Op: Global, Symbol: code.Symbol{Package: v.Pkg.Pkg.Path(), Name: v.Name()}})
	case *ssa.Function:
		return w.temporary(Step{Op: Func, Symbol: w.symbol(v)})
	}
	if basic, ok := v.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsFloat == 0 && basic.Kind() != types.UnsafePointer {
		return None
	}
	if w.registers[v] == None {
		w.registers[v] = w.newRegister()
	}
	return w.registers[v]
}

func (w *writer) all(values ...ssa.Value) (registers []Register) {
	for _, v := range values {
		registers = append(registers, w.register(v))
	}
	return registers
}

func (w *writer) emit(step Step) {
	step.At, step.Part = w.at, w.part
	w.steps = append(w.steps, step)
}

// define emits the step that computes a value, if the value matters.
func (w *writer) define(v ssa.Value, step Step) {
	step.To = w.register(v)
	if step.To != None {
		w.emit(step)
	}
}

// temporary emits a step whose result SSA has no value for.
func (w *writer) temporary(step Step) Register {
	step.To = w.newRegister()
	w.emit(step)
	return step.To
}

func (w *writer) address(within Register, path Path) Register {
	return w.temporary(Step{Op: Address, From: []Register{within}, Path: path})
}

func (w *writer) load(within Register, path Path) Register {
	return w.temporary(Step{Op: Load, From: []Register{w.address(within, path)}})
}

func (w *writer) store(within Register, path Path, value Register) {
	w.emit(Step{Op: Store, From: []Register{w.address(within, path), value}})
}
