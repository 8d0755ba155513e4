// Package trace follows a package's systems through the outlines of all that they call, and finds their faults.
//
// It runs the outlines in the abstract: a value is the set of objects that it may point to, every branch is taken, and
// all is repeated until no set grows. Code outside systems is run too, but blamed only for what it makes for them. That is
// how a function is followed through helpers, tables and closures to world.Go, and how what outlives a tick is told from
// what does not.
//
// Take this game:
//
//		func Game() world.Game {
//			s := &spawner{}
//			return world.Game{Systems: []world.System{world.Go("spawn", s.tick)}}
//		}
//
//		func (s *spawner) tick(*world.Ctx) error { s.wave++; return nil }
//
//	 1. [Check] starts a frame, which is one call, for Game. It is in no system, so its scope is nil.
//	 2. The step for &spawner{} makes an object, which remembers that scope. The value of s points to it.
//	 3. The call of world.Go opens the scope `system "spawn"`, and enters a frame for tick in it, with that value as s.
//	 4. When no value grows any more, a last round judges each step. The store to s.wave leads to an object from another
//	    scope, which thus outlives the tick. That is a finding, and the frames' callers give its report a line and a chain.
package trace

import (
	"go/token"
	"slices"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// Report is a fault, at a position in the package that was traced.
type Report struct {
	Pos     token.Pos
	Message string
}

type tracer struct {
	own       *outline.Package
	packages  map[string]*outline.Package
	functions map[code.Symbol]*outline.Function

	frames  []*frame
	clones  map[functionIn][]*frame
	scopes  map[scopeKey]*scope
	globals map[code.Symbol]*object
	named   map[code.Symbol]*object
	// literals has the value of each function literal of the own package that takes a *world.Ctx.
	literals []*object
	// reached has the functions that ran in some system.
	reached map[*outline.Function]bool

	changed bool
	// judging is set for the last round, when every value is complete.
	judging bool
	faults  []finding
	// setupFaults are those outside systems. They count only if a system reads what they made.
	setupFaults map[point][]finding
}

// Check finds the faults of the systems that a package declares, given the outlines of all that it imports.
func Check(own *outline.Package, imported []*outline.Package) []Report {
	t := &tracer{
		own:       own,
		packages:  map[string]*outline.Package{},
		functions: map[code.Symbol]*outline.Function{},
		clones:    map[functionIn][]*frame{},
		scopes:    map[scopeKey]*scope{},
		globals:   map[code.Symbol]*object{},
		named:     map[code.Symbol]*object{},
		reached:   map[*outline.Function]bool{},

		setupFaults: map[point][]finding{},
	}
	for _, p := range append([]*outline.Package{own}, imported...) {
		t.packages[p.Path] = p
		for _, function := range p.Functions {
			t.functions[function.Symbol] = function
		}
	}
	for _, function := range own.Functions {
		if function.Kind == outline.Declared && !function.TakesCtx {
			t.start(t.function(function.Symbol), nil)
		}
	}
	t.settle()
	t.startUnreached()

	t.judging = true
	t.round()
	t.findFusions()
	t.judgeReads()
	return t.reports()
}

// startUnreached runs what takes a *world.Ctx, but was not seen on its way to the world. Only a system has a Ctx to give it.
func (t *tracer) startUnreached() {
	start := func(callee *object, within *scope) {
		function := t.functions[callee.function]
		if t.reached[function] {
			return
		}
		if within == nil {
			within = &scope{title: t.title(function)}
		}
		t.start(callee, within)
		t.settle()
	}
	for _, function := range t.own.Functions {
		if function.Kind == outline.Declared && function.TakesCtx {
			start(t.function(function.Symbol), nil)
		}
	}
	for i := 0; i < len(t.literals); i++ {
		start(t.literals[i], t.literals[i].scope)
	}
}

func (t *tracer) settle() {
	t.changed = true
	for t.changed {
		t.changed = false
		t.round()
	}
}

// round runs every frame, also those that it adds. It skips the steps that have nothing new to work on.
func (t *tracer) round() {
	for i := 0; i < len(t.frames); i++ {
		f := t.frames[i]
		for p := range f.points {
			if size := p.inputSize(); size > f.inputSizes[p.step] || t.judging {
				f.inputSizes[p.step] = size
				t.step(p)
			}
		}
	}
}

// function is the value of a function that captures nothing.
func (t *tracer) function(symbol code.Symbol) *object {
	if t.named[symbol] == nil {
		t.named[symbol] = &object{function: symbol}
	}
	return t.named[symbol]
}

// global is a package variable. What it holds at first comes from its package's initialisation.
func (t *tracer) global(symbol code.Symbol) *object {
	if t.globals[symbol] == nil {
		t.globals[symbol] = &object{name: "the package variable " + t.spell(symbol)}
	}
	return t.globals[symbol]
}

// initialise runs a package's initialisation. If that was reached through imports, it was followed less far than a system needs.
func (t *tracer) initialise(pkg string, reader *scope) {
	initialiser := code.Symbol{Package: pkg, Name: "init"}
	function := t.functions[initialiser]
	isEnough := func(f *frame) bool { return reader == nil || f.foreign == 0 }
	if function != nil && !slices.ContainsFunc(t.clones[functionIn{function: function}], isEnough) {
		t.start(t.function(initialiser), nil)
	}
}
