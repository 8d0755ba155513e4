// Package trace follows a package's systems through the outlines of all that they call, and finds their faults.
//
// It runs the outlines in the abstract: a value is the set of objects that it may point to, every branch is taken, and
// all is repeated until no set grows. Code outside systems is run too, but never blamed. That is how a function is
// followed through helpers, tables and closures to world.Go, and how what outlives a tick is told from what does not.
package trace

import (
	"go/token"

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
		for _, block := range f.function.Blocks {
			for j := range block.Steps {
				p := point{frame: f, step: &block.Steps[j]}
				if size := p.inputSize(); size > f.inputSizes[p.step] || t.judging {
					f.inputSizes[p.step] = size
					t.step(p)
				}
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
		initialiser := code.Symbol{Package: symbol.Package, Name: "init"}
		if function := t.functions[initialiser]; function != nil && t.clones[functionIn{function: function}] == nil {
			t.start(t.function(initialiser), nil)
		}
	}
	return t.globals[symbol]
}
