package trace

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// reports words the faults. A line gets one report for each rule, however many systems reach it.
func (t *tracer) reports() (reports []Report) {
	type ruleAt struct {
		file string
		line int
		rule rule
	}
	seen := map[ruleAt]bool{}
	for _, fault := range t.faults {
		// The user can act at the last step in their own package. With none, the system is another package's to report.
		steps := append(chain(fault.cause), chain(fault.at)...)
		last := slices.IndexFunc(steps, t.isOwn)
		if last < 0 || excused(fault.at) || excused(fault.cause) {
			continue
		}
		at := steps[last].step.At
		if key := (ruleAt{file: at.File, line: at.Line, rule: fault.rule}); !seen[key] {
			seen[key] = true
			reports = append(reports, Report{Pos: at.Pos, Message: t.message(fault)})
		}
	}
	slices.SortStableFunc(reports, func(a, b Report) int { return cmp.Compare(a.Pos, b.Pos) })
	return reports
}

// chain lists a step and the calls that led to it, back to the one that gave its system to the world. It leaves out wrappers.
// Outside systems, it goes back to the package's initialisation, or nowhere.
func chain(p point) (steps []point) {
	if p.frame == nil {
		return nil
	}
	for run := p.frame.scope.run(); p.frame != nil; p = p.frame.caller {
		if p.frame.function.Kind != outline.Wrapper {
			steps = append(steps, p)
		}
		if p.frame.scope.run() != run || run == nil && (p.frame.function.Initialises || !p.frame.initialising) {
			break
		}
	}
	return steps
}

func (p point) pkg() string { return p.frame.function.Symbol.Package }

func (t *tracer) isOwn(p point) bool { return p.pkg() == t.own.Path && p.step.At.Pos.IsValid() }

// excused looks for the comment wherever some package would report a step: on its line, and where a call leaves a package.
func excused(p point) bool {
	var passed []string
	for _, step := range chain(p) {
		if step.step.At.Excused && !slices.Contains(passed, step.pkg()) {
			return true
		}
		passed = append(passed, step.pkg())
	}
	return false
}

func (t *tracer) message(fault finding) string {
	within, faulty := fault.at.frame.scope, fault.at
	if fault.cause.frame != nil {
		faulty = fault.cause
	}
	steps := chain(faulty)
	if len(steps) > 0 {
		faulty = steps[0]
	}
	var notes []string
	if !t.isOwn(faulty) {
		notes = append(notes, "at "+t.locate(faulty))
	}
	functions := t.functionsOf(steps, faulty.frame.scope)
	if len(functions) > 1 || len(functions) == 1 && !within.isCalled(functions[0]) {
		notes = append(notes, "in "+strings.Join(functions, " → "))
	}
	if fault.cause.frame != nil {
		notes = append(notes, "read at "+t.locate(fault.at))
	}
	message := fmt.Sprintf("%s %s, %s: %s", within.title, fault.deed, fault.rule.why, fault.rule.instead)
	if len(notes) > 0 {
		message += " (" + strings.Join(notes, ", ") + ")"
	}
	if t.packages[faulty.pkg()].Module != t.own.Module {
		message += ". That is in a library: if it cannot change the game, excuse this line with //tickvet:ignore REASON"
	}
	return message
}

// functionsOf names the functions of a chain that are within a run, outermost first.
func (t *tracer) functionsOf(steps []point, within *scope) (functions []string) {
	for _, p := range slices.Backward(steps) {
		function := p.frame.function
		isNamed := function.Kind == outline.Declared || p.pkg() != t.own.Path
		setsVariables := function.Initialises && function.Symbol.Name == "init" // the user's own are numbered
		if p.frame.scope.run() == within.run() && isNamed && !setsVariables {
			functions = append(functions, t.spell(function.Symbol))
		}
	}
	return slices.Compact(functions)
}

// locate gives a step's file and line, after its package if that is another one.
func (t *tracer) locate(p point) string {
	file := p.step.At.File
	if p.pkg() != t.own.Path {
		file = path.Join(p.pkg(), file)
	}
	return fmt.Sprintf("%s:%d", file, p.step.At.Line)
}

// spell writes a name as the own package would. A literal goes by the function that it is in.
func (t *tracer) spell(symbol code.Symbol) string {
	symbol.Name, _, _ = strings.Cut(symbol.Name, "$")
	symbol.Name, _, _ = strings.Cut(symbol.Name, "#") // as in init#1
	if symbol.Package == t.own.Path {
		return symbol.Local()
	}
	return symbol.String()
}

// title starts the reports on a function that takes a *world.Ctx from nobody in sight.
func (t *tracer) title(function *outline.Function) string {
	if function.Kind == outline.Declared {
		return "function " + t.spell(function.Symbol)
	}
	return "a function with a *world.Ctx"
}
