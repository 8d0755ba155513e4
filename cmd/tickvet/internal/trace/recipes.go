package trace

import (
	"slices"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// recipe is some code that makes values before any system runs: a part of a package's initialisation with all that it
// calls, or the calls that give a captured variable its value. Numbers are not traced, so any of its faults counts
// against all that it writes.
type recipe struct {
	faults []finding
	// uses has the package variables that it mentions, whose own recipes count too.
	uses []*object
}

// recipes tells how each object was made.
type recipes struct {
	*tracer
	ofGlobals, ofCaptured map[*object][]*recipe
}

func (t *tracer) findRecipes() recipes {
	r := recipes{tracer: t, ofGlobals: map[*object][]*recipe{}, ofCaptured: map[*object][]*recipe{}}
	for _, f := range t.frames {
		if f.scope != nil {
			continue
		}
		parts := map[outline.Part][]point{}
		var last outline.Part
		for p := range f.points {
			if part := p.step.Part; part != outline.NoPart {
				parts[part], last = append(parts[part], p), max(last, part)
			}
			if p.step.MadeBy != nil && !p.step.Logger {
				r.addAssignment(p)
			}
		}
		for part := range last {
			r.addPart(parts[part+1])
		}
	}
	return r
}

func (r recipes) addAssignment(store point) {
	made := &recipe{}
	for p := range store.frame.points {
		if p.step.Op == outline.Call && slices.Contains(store.step.MadeBy, p.step.At.Pos) {
			made.faults = append(made.faults, r.setupFaults[p]...)
		}
	}
	note(r.ofCaptured, store.operand(0), made)
}

func (r recipes) addPart(pending []point) {
	made, entered := &recipe{}, map[*frame]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		p := pending[0]
		made.faults = append(made.faults, r.setupFaults[p]...)
		if p.step.Op == outline.Global {
			made.uses = append(made.uses, r.global(p.step.Symbol))
		}
		note(r.ofGlobals, p.written(), made)
		for _, c := range p.frame.calls[p.step] {
			// To make a literal is not to run it, and a system has its own reports.
			if p.step.Op != outline.Func && c.frame.scope == nil && !entered[c.frame] {
				entered[c.frame] = true
				pending = slices.AppendSeq(pending, c.frame.points)
			}
		}
	}
}

// written is the address that a step writes to, if any. How a logger was set up does not matter to a game.
func (p point) written() value {
	isWriter := func(callee *object) bool { return writesFirstArgument(callee.function) }
	switch step := p.step; {
	case step.Op == outline.Store && !step.Logger:
		return p.operand(0)
	case step.Op == outline.Call && len(step.From) > 1 && slices.ContainsFunc(functionsIn(p.operand(0)), isWriter):
		return p.operand(1)
	}
	return nil
}

func note(of map[*object][]*recipe, address value, made *recipe) {
	for _, to := range address.places() {
		if !slices.Contains(of[to.object], made) {
			of[to.object] = append(of[to.object], made)
		}
	}
}

// faultsOfGlobal lists the faults in the making of a package variable, of what it leads to, and of those it was made from.
func (r recipes) faultsOfGlobal(variable *object) (faults []finding) {
	seen, counted := map[*object]bool{}, map[*recipe]bool{}
	for pending := []*object{variable}; len(pending) > 0; pending = pending[1:] {
		o := pending[0]
		if seen[o] || o.scope != nil {
			continue
		}
		seen[o] = true
		for _, held := range o.holds {
			pending = append(pending, held.to.object)
		}
		for _, made := range r.ofGlobals[o] {
			if !counted[made] {
				counted[made] = true
				faults, pending = append(faults, made.faults...), append(pending, made.uses...)
			}
		}
	}
	return faults
}

func (r recipes) faultsOfCaptured(variable *object) (faults []finding) {
	for _, made := range r.ofCaptured[variable] {
		faults = append(faults, made.faults...)
	}
	return faults
}
