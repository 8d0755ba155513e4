package trace

import (
	"fmt"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// worldCall knows where package world runs the functions that it is given. Each of them is a last argument.
func (t *tracer) worldCall(p point, callee code.Symbol, args []value) {
	if len(args) == 0 {
		t.giveUnknown(p)
		return
	}
	last, within := args[len(args)-1], p.frame.scope
	switch callee.Local() {
	case "Go":
		title := "a system"
		if p.step.Name != "" {
			title = fmt.Sprintf("system %q", p.step.Name)
		}
		t.root(p, last, title)
	case "Game.Init":
		t.root(p, last, "the game's Init")
	case "MigrateGo":
		t.root(p, last, "a migration")
	case "Derive":
		t.add(&t.giveUnknown(p).holds, t.root(p, args[0], "derived data"))
	case "Derived.Get":
		data, _ := p.object(object{name: "derived data", derived: true, opaque: true})
		data.scope = nil
		t.give(p, pointerTo(data))
		for _, derived := range args[0].places() {
			t.give(p, derived.object.holds)
		}
	case "Each", "Each2", "Each3", "EachBatch":
		t.loop(p, last, within)
	case "ParEach", "ParEach2", "ParEach3", "ParEachBatch":
		if within != nil {
			t.loop(p, last, t.scope(scopeKey{scope: scope{title: within.title, outer: within.run()}, loop: p.step}))
		}
	case "Entity.Later":
		t.handOverAll(p, last, within.run())
	case "DrawGo", "BotGo", "AudioGo", "FrameGo", "UIGo":
		// They cannot change the world.
	default:
		t.unknownCall(p, args)
	}
}

// root runs each function in a scope of its own, and returns their results.
func (t *tracer) root(p point, functions value, title string) (results value) {
	for _, callee := range functionsIn(functions) {
		within := t.scope(scopeKey{scope: scope{title: title}, function: t.functions[callee.function]})
		results = append(results, t.handOver(p, callee, within)...)
	}
	return results
}

// loop runs a loop's function, and marks what is only lent to it: the components after the Entity, or the slices of a batch.
func (t *tracer) loop(p point, visit value, within *scope) {
	t.handOverAll(p, visit, within)
	for _, c := range p.frame.calls[p.step] {
		if !c.indirect {
			continue
		}
		parameters := c.frame.function.Parameters
		isBatch := len(parameters) == 1
		for i := range parameters {
			argument := c.frame.objects[objectKey{parameter: i}]
			if isBatch {
				for _, slice := range argument.inner {
					slice.lentTo = c.frame
				}
			}
			if isBatch || i > 0 {
				argument.lentTo = c.frame
			}
		}
	}
}

func (t *tracer) handOverAll(p point, functions value, within *scope) {
	for _, callee := range functionsIn(functions) {
		t.handOver(p, callee, within)
	}
}
