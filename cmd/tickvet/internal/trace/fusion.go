package trace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// product says that the part of a value at some path is a product that nothing has rounded.
type product struct {
	at   outline.Path
	made point
}

type products []product

func (all products) part(path outline.Path) (part products) {
	for _, p := range all {
		if rest, within := cutPath(p.at, path); within {
			part = append(part, product{at: rest, made: p.made})
		}
	}
	return part
}

func (all products) under(path outline.Path) (whole products) {
	for _, p := range all {
		whole = append(whole, product{at: path + p.at, made: p.made})
	}
	return whole
}

// with leaves all as it is, since blocks share it.
func (all products) with(more products) products {
	for _, p := range more {
		if !slices.Contains(all, p) {
			all = append(slices.Clip(all), p)
		}
	}
	return all
}

// stored has the products that are in memory. A compiler may keep those in registers too.
type stored map[*object]products

// maxWalks is how often a frame that several calls share is walked.
const maxWalks = 64

// fusion follows products to sums. Go may fuse the two across statements, through memory and through any call that it
// inlines. Unlike the rest of the tracer this goes in order, since x += v; v *= drag is sound.
type fusion struct {
	*tracer
	walks   map[*frame]int
	walking map[*frame]bool
}

func (t *tracer) findFusions() {
	f := fusion{tracer: t, walks: map[*frame]int{}, walking: map[*frame]bool{}}
	// A caller is listed before its callees. What it leaves unwalked are callbacks, which are never inlined into it.
	for _, next := range t.frames {
		if (next.scope != nil || next.initialising) && f.walks[next] == 0 {
			f.walk(next, nil, stored{})
		}
	}
}

// walk returns the products in a frame's result, and in memory after it.
func (f fusion) walk(fr *frame, args []products, before stored) (result products, after stored) {
	if f.walking[fr] || f.walks[fr] == maxWalks {
		return nil, before
	}
	f.walks[fr]++
	f.walking[fr] = true
	defer delete(f.walking, fr)

	registers := make([]products, fr.function.Registers)
	for i, arg := range args[:min(len(args), len(fr.function.Parameters))] {
		registers[fr.function.Parameters[i]] = arg
	}
	after = stored{}
	var ends []stored
	for _, block := range fr.function.Blocks {
		// Only a store that always comes first can be fused with a load.
		memory := before
		if block.Dominator >= 0 {
			memory = ends[block.Dominator]
		}
		memory = maps.Clone(memory)
		for i := range block.Steps {
			step := &block.Steps[i]
			registers[outline.None] = nil
			if step.Op != outline.Return {
				f.step(point{frame: fr, step: step}, registers, memory)
				continue
			}
			result = result.with(registers[step.From[0]])
			for o, held := range memory {
				after[o] = after[o].with(held)
			}
		}
		ends = append(ends, memory)
	}
	return result, after
}

func (f fusion) step(p point, registers []products, memory stored) {
	step := p.step
	give := func(more products) { registers[step.To] = registers[step.To].with(more) }
	switch step.Op {
	case outline.Product:
		give(products{{made: p}})
	case outline.Sum:
		f.sum(p, registers[step.From[0]].with(registers[step.From[1]]))
	case outline.Copy:
		for _, from := range step.From {
			give(registers[from])
		}
	case outline.Extract:
		give(registers[step.From[0]].part(step.Path))
	case outline.Insert:
		give(registers[step.From[0]].under(step.Path))
	case outline.Load:
		for _, from := range p.operand(0).places() {
			give(memory[from.object].part(from.path))
		}
	case outline.Store:
		for _, to := range p.operand(0).places() {
			memory.replace(to, registers[step.From[1]])
		}
	case outline.Call, outline.Invoke:
		give(f.call(p, registers, memory))
	}
}

func (memory stored) replace(to place, with products) {
	isElement := strings.Contains(string(to.path), string(outline.Elements)) // the product may be in another element
	kept := slices.DeleteFunc(slices.Clone(memory[to.object]), func(old product) bool {
		_, within := cutPath(old.at, to.path)
		return within && !isElement
	})
	memory[to.object] = kept.with(with.under(to.path))
	if len(memory[to.object]) == 0 {
		delete(memory, to.object)
	}
}

func (f fusion) call(p point, registers []products, memory stored) (result products) {
	var args []products
	for _, from := range p.step.From {
		args = append(args, registers[from])
	}
	if p.step.Op == outline.Call {
		args = args[1:]
	}
	for _, c := range p.frame.calls[p.step] {
		if c.indirect {
			continue
		}
		returned, after := f.walk(c.frame, args, maps.Clone(memory))
		result = result.with(returned)
		clear(memory)
		maps.Copy(memory, after)
	}
	return result
}

// sum blames the products, since that is where float64() belongs.
func (f fusion) sum(p point, terms products) {
	if excused(p) {
		return
	}
	for _, term := range terms {
		deed := "adds a product"
		if made, at := term.made.step.At, p.step.At; made.File != at.File || made.Line != at.Line {
			deed = fmt.Sprintf("makes a product and adds it at %s", f.locate(p))
		}
		f.blame(term.made, fused, deed)
	}
}
