package trace

import (
	"fmt"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

const (
	// maxClones is how many calls of one function a scope tells apart. Any more share a frame.
	maxClones = 64
	// maxForeign is how many calls deep a library, which is a package that knows no world, is followed in full.
	// Beyond that, a system's calls of one function share a frame. Other code is followed no further: that is
	// enough to see what a constructor returns, and keeps out of Ebitengine.
	maxForeign = 3
)

// frame is one call of a function.
type frame struct {
	function *outline.Function
	scope    *scope
	// caller is the first step that made this call. It is the zero point if nothing was seen to.
	caller point
	// initialising marks a call that is made while a package is initialised.
	initialising bool
	// foreign counts the calls since the last one in a package that uses world.
	foreign int
	// deep is shared by all frames under one call into a library, and has those beyond maxForeign.
	deep map[functionIn]*frame

	registers []value
	result    value
	objects   map[objectKey]*object
	calls     map[*outline.Step][]call
	// inputSizes are those of each step's last run.
	inputSizes map[*outline.Step]int
}

func (f *frame) isWithin(outer *frame) bool {
	return f != nil && (f == outer || f.caller.frame.isWithin(outer))
}

// points yields all steps of the frame.
func (f *frame) points(yield func(point) bool) {
	for _, block := range f.function.Blocks {
		for i := range block.Steps {
			if !yield(point{frame: f, step: &block.Steps[i]}) {
				return
			}
		}
	}
}

// call leads from a step to one of the functions that it may run.
type call struct {
	callee *object
	frame  *frame
	// indirect marks a function that is only handed to the one that the step calls.
	indirect bool
}

// point is a step within a frame.
type point struct {
	frame *frame
	step  *outline.Step
}

type objectKey struct {
	step      *outline.Step
	parameter int
}

type functionIn struct {
	function *outline.Function
	scope    *scope
}

// operand is the value of the step's From[n].
func (p point) operand(n int) value { return p.frame.registers[p.step.From[n]] }

func (p point) operandsFrom(n int) (values []value) {
	for _, register := range p.step.From[n:] {
		values = append(values, p.frame.registers[register])
	}
	return values
}

// inputSize grows whenever a step may give more than it did, since values never shrink. It is at least 1.
func (p point) inputSize() int {
	size := 1
	op := p.step.Op
	reads := op == outline.Load || op == outline.Unbox || op == outline.Call || op == outline.Invoke
	for _, register := range p.step.From {
		operand := p.frame.registers[register]
		size += len(operand)
		for i := 0; reads && i < len(operand); i++ {
			size += len(operand[i].to.object.holds)
		}
	}
	for _, c := range p.frame.calls[p.step] {
		size += len(c.frame.result)
	}
	return size
}

// object is the one that a step makes in its frame. The first time, it is a copy of like.
func (p point) object(like object) (o *object, isNew bool) {
	key := objectKey{step: p.step}
	if known := p.frame.objects[key]; known != nil {
		return known, false
	}
	o = new(like)
	o.scope, o.maker, o.madeAt = p.frame.scope, p.frame, fmt.Sprintf("%s:%d", p.step.At.File, p.step.At.Line)
	p.frame.objects[key] = o
	return o, true
}

// start runs a function that nothing was seen to call.
func (t *tracer) start(callee *object, within *scope) {
	t.bindUnknown(t.newFrame(t.functions[callee.function], within, point{}), callee)
}

// enter finds the frame in which a step runs a function. That is nil for one that is not followed.
func (t *tracer) enter(from point, callee *object, within *scope, indirect bool) *frame {
	for _, known := range from.frame.calls[from.step] {
		if known.callee == callee && known.frame.scope == within && known.indirect == indirect {
			return known.frame
		}
	}
	function := t.functions[callee.function]
	if function == nil || within == nil && from.frame.foreign >= maxForeign && !t.packages[function.Symbol.Package].UsesWorld {
		return nil
	}
	f := t.frameToShare(from.frame, function, within)
	if f == nil {
		f = t.newFrame(function, within, from)
	}
	from.frame.calls[from.step] = append(from.frame.calls[from.step], call{callee: callee, frame: f, indirect: indirect})
	return f
}

// frameToShare ends recursion, and the growth of a tree of calls.
func (t *tracer) frameToShare(caller *frame, function *outline.Function, within *scope) *frame {
	for f := caller; f != nil; f = f.caller.frame {
		if f.function == function && f.scope == within {
			return f
		}
	}
	key := functionIn{function: function, scope: within}
	if f := caller.deep[key]; f != nil && caller.foreign >= maxForeign {
		return f
	}
	if clones := t.clones[key]; len(clones) >= maxClones {
		return clones[len(clones)-1]
	}
	return nil
}

func (t *tracer) newFrame(function *outline.Function, within *scope, caller point) *frame {
	f := &frame{
		function: function, scope: within, caller: caller,
		registers: make([]value, function.Registers), inputSizes: map[*outline.Step]int{},
		objects: map[objectKey]*object{}, calls: map[*outline.Step][]call{},
	}
	isCalled := caller.frame != nil && caller.step.Op != outline.Func
	f.initialising = function.Initialises || within == nil && isCalled && caller.frame.initialising
	key := functionIn{function: function, scope: within}
	if caller.frame != nil && !t.packages[function.Symbol.Package].UsesWorld {
		f.foreign, f.deep = caller.frame.foreign+1, caller.frame.deep
		if f.deep == nil {
			f.deep = map[functionIn]*frame{}
		}
		if f.foreign > maxForeign {
			f.deep[key] = f
		}
	}
	t.frames, t.clones[key] = append(t.frames, f), append(t.clones[key], f)
	t.reached[function] = t.reached[function] || within != nil
	t.changed = true
	return f
}

// bind gives a frame its arguments, and the variables that its function captured.
func (t *tracer) bind(f *frame, callee *object, args []value) {
	for i, register := range f.function.Captured {
		t.set(f, register, callee.holds.part(outline.Nth(i)))
	}
	for i, register := range f.function.Parameters[:min(len(args), len(f.function.Parameters))] {
		t.set(f, register, args[i])
	}
}

// bindUnknown is bind for a caller that is not followed. Its arguments are the frame's own to change.
func (t *tracer) bindUnknown(f *frame, callee *object) {
	var args []value
	for i := range f.function.Parameters {
		key := objectKey{parameter: i}
		if f.objects[key] == nil {
			f.objects[key] = &object{scope: f.scope, maker: f, opaque: true}
		}
		args = append(args, pointerTo(f.objects[key]))
	}
	t.bind(f, callee, args)
}

func (t *tracer) set(f *frame, register outline.Register, v value) {
	if register != outline.None {
		t.add(&f.registers[register], v)
	}
}
