package trace

import "github.com/tickbase/tickbase/cmd/tickvet/internal/outline"

// judgeReads blames the systems that use a variable which was made, before they ran, by code with a fault.
func (t *tracer) judgeReads() {
	r := t.findRecipes()
	known := map[*object][]finding{}
	for _, f := range t.frames {
		if f.scope == nil {
			continue
		}
		for p := range f.points {
			if p.step.Op != outline.Global {
				continue
			}
			variable := t.global(p.step.Symbol)
			if _, ok := known[variable]; !ok {
				known[variable] = r.faultsOfGlobal(variable)
			}
			t.blameRead(p, variable, known[variable])
		}
		if f.function.Kind != outline.Literal {
			continue
		}
		// An outline has no step for reading a number, so the literal's first line stands in.
		start := point{frame: f, step: &outline.Step{At: f.function.At}}
		for _, captured := range f.function.Captured {
			for _, variable := range f.registers[captured].places() {
				t.blameRead(start, variable.object, r.faultsOfCaptured(variable.object))
			}
		}
	}
}

func (t *tracer) blameRead(p point, variable *object, faults []finding) {
	for _, fault := range faults {
		deed := "reads " + variable.name + ", made by code that " + fault.deed
		t.faults = append(t.faults, finding{at: p, cause: fault.at, rule: fault.rule, deed: deed})
	}
}
