package trace

import (
	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

func (t *tracer) step(p point) {
	step := p.step
	switch step.Op {
	case outline.New:
		made, isNew := p.object(object{})
		if isNew && step.Symbol.Name != "" {
			made.typeName = t.spell(step.Symbol)
		}
		if isNew && step.Name != "" {
			made.name = "the variable " + step.Name
		}
		t.give(p, pointerTo(made))
	case outline.Global:
		t.give(p, pointerTo(t.global(step.Symbol)))
		t.initialise(step.Symbol.Package, p.frame.scope)
		t.judgeName(p, step.Symbol, "uses")
	case outline.Func:
		t.give(p, pointerTo(t.closure(p)))
	case outline.Box:
		box, _ := p.object(object{boxed: step.Symbol, methods: step.Methods})
		t.add(&box.holds, p.operand(0))
		t.give(p, pointerTo(box))
	case outline.Unbox:
		t.unbox(p)
	case outline.Copy:
		for _, v := range p.operandsFrom(0) {
			t.give(p, v)
		}
	case outline.Extract:
		t.give(p, p.operand(0).part(step.Path))
	case outline.Insert:
		t.give(p, p.operand(0).under(step.Path))
	case outline.Address:
		t.give(p, p.operand(0).address(step.Path))
	case outline.Load:
		t.give(p, p.operand(0).load(p.frame.scope))
	case outline.Store:
		t.store(p, p.operand(0), p.operand(1))
	case outline.Call:
		t.call(p)
	case outline.Invoke:
		t.invoke(p)
	case outline.Return:
		t.add(&p.frame.result, p.operand(0))
	case outline.Product, outline.Sum:
		// These depend on the order of steps, so findFusions has a walk of its own.
	default:
		t.judgeStep(p)
	}
}

// give adds to the result of a step.
func (t *tracer) give(p point, v value) { t.set(p.frame, p.step.To, v) }

func (t *tracer) store(p point, address, v value) {
	for _, to := range address.places() {
		t.add(&to.object.holds, v.under(to.path))
	}
	t.judgeWrite(p, address)
	t.judgeKeeping(p, address, v)
}

func (t *tracer) unbox(p point) {
	var unnamed code.Symbol
	for _, box := range p.operand(0).places() {
		if has, wanted := box.object.boxed, p.step.Symbol; has == wanted || has == unnamed || wanted == unnamed {
			t.give(p, value{{to: box}}.load(p.frame.scope))
		}
	}
}

func (t *tracer) closure(p point) *object {
	function := t.functions[p.step.Symbol]
	if function == nil || function.Kind == outline.Declared {
		return t.function(p.step.Symbol)
	}
	closure, isNew := p.object(object{function: p.step.Symbol})
	for i, captured := range p.operandsFrom(0) {
		t.add(&closure.holds, captured.under(outline.Nth(i)))
	}
	switch own := p.step.Symbol.Package == t.own.Path; {
	case function.TakesCtx && own && isNew:
		t.literals = append(t.literals, closure)
	case !function.TakesCtx && p.frame.scope == nil && t.packages[p.step.Symbol.Package].UsesWorld:
		t.handOver(p, closure, nil) // it may make a game, whoever calls it
	}
	return closure
}

func (t *tracer) call(p point) {
	for _, callee := range p.operand(0).places() {
		if callee.object.isFunction() {
			t.run(p, callee.object, p.operandsFrom(1))
		} else if callee.object.opaque {
			t.unknownCall(p, p.operandsFrom(1))
			t.yield(p, callee.object.holds.part(outline.Elements))
		}
	}
}

// yield gives the elements of an iterator from the standard library to the body of a loop, as its last parameter.
func (t *tracer) yield(p point, elements value) {
	for _, c := range p.frame.calls[p.step] {
		if parameters := c.frame.function.Parameters; c.indirect && len(parameters) > 0 {
			t.set(c.frame, parameters[len(parameters)-1], elements)
		}
	}
}

func (t *tracer) invoke(p point) {
	args := p.operandsFrom(1)
	if p.step.OnTypeParameter {
		for _, method := range typeArgumentMethods(p) {
			t.run(p, t.function(method.Function), p.operandsFrom(0))
		}
	}
	for _, box := range p.operand(0).places() {
		if box.object.opaque {
			t.unknownCall(p, args)
		}
		for _, method := range box.object.methods {
			if method.Name == p.step.Name {
				t.run(p, t.function(method.Function), append([]value{box.object.holds}, args...))
			}
		}
	}
}

// typeArgumentMethods finds the method that a step invokes, in the nearest call whose type arguments have one of that name.
func typeArgumentMethods(p point) (found []outline.Method) {
	for caller := p.frame.caller; caller.frame != nil && found == nil; caller = caller.frame.caller {
		for _, method := range caller.step.Methods {
			if caller.step.Op == outline.Call && method.Name == p.step.Name {
				found = append(found, method)
			}
		}
	}
	return found
}

// run calls a function for the result of a step.
func (t *tracer) run(p point, callee *object, args []value) {
	f := t.enter(p, callee, p.frame.scope, false)
	if f == nil {
		t.libraryCall(p, callee.function, args)
		return
	}
	t.bind(f, callee, args)
	t.give(p, f.result)
}

// handOver runs a function that a step gives to code that is not followed, and returns its result.
func (t *tracer) handOver(p point, callee *object, within *scope) value {
	f := t.enter(p, callee, within, true)
	if f == nil {
		t.judgeName(p, callee.function, "uses")
		return nil
	}
	t.bindUnknown(f, callee)
	return f.result
}

// unknownCall stands for code that is not followed. That is taken to call the functions that it is given, and the methods
// that it asks for, and to return new memory.
func (t *tracer) unknownCall(p point, args []value) {
	t.giveUnknown(p)
	if p.frame.scope == nil && !p.frame.initialising {
		return
	}
	for _, arg := range args {
		for _, callback := range functionsIn(arg) {
			t.handOver(p, callback, p.frame.scope)
		}
		t.callMethods(p, arg, func(method outline.Method) bool { return method.Required })
	}
}

func (t *tracer) giveUnknown(p point) *object {
	result, _ := p.object(object{opaque: true})
	t.give(p, pointerTo(result))
	return result
}

// callMethods runs some methods of what an interface holds, on behalf of code that is not followed.
func (t *tracer) callMethods(p point, boxes value, wanted func(outline.Method) bool) {
	for _, box := range boxes.places() {
		for _, method := range box.object.methods {
			if !wanted(method) {
				continue
			}
			callee := t.function(method.Function)
			if f := t.enter(p, callee, p.frame.scope, true); f != nil {
				t.bind(f, callee, []value{box.object.holds})
			} else if writesFirstArgument(method.Function) {
				t.judgeWrite(p, box.object.holds)
			}
		}
	}
}

func functionsIn(v value) (functions []*object) {
	for _, to := range v.places() {
		if to.object.isFunction() {
			functions = append(functions, to.object)
		}
	}
	return functions
}
