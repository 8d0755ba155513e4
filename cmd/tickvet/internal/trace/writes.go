package trace

import "slices"

// judgeWrite blames a write to memory that is not the scope's own.
func (t *tracer) judgeWrite(p point, address value) {
	if target, shared := t.sharedTarget(p, address); shared {
		t.blame(p, p.frame.scope.ruleAgainstWriting(target.object), "writes to "+describe(target))
	}
}

// judgeDraw is judgeWrite for a generator of random numbers, whose state nobody wants in a table.
func (t *tracer) judgeDraw(p point, generator value) {
	if target, shared := t.sharedTarget(p, generator); shared {
		broken := p.frame.scope.ruleAgainstWriting(target.object)
		broken.instead = random.instead
		t.blame(p, broken, "changes the generator in "+describe(target))
	}
}

// sharedTarget finds the clearest of the places that a step may write to, but must not.
func (t *tracer) sharedTarget(p point, address value) (target place, found bool) {
	if !t.judging || p.frame.scope == nil {
		return place{}, false
	}
	for _, to := range address.places() {
		if p.frame.scope.shares(to.object) && (!found || clarity(to) > clarity(target)) {
			target, found = to, true
		}
	}
	return target, found
}

func (s *scope) ruleAgainstWriting(shared *object) rule {
	switch {
	case shared.derived:
		return derived
	case s.isOutlivedBy(shared):
		return outlives
	}
	return parallel
}

// judgeKeeping blames a write that lets a pointer out of the visit that it was lent to.
func (t *tracer) judgeKeeping(p point, address, v value) {
	if !t.judging || p.frame.scope == nil {
		return
	}
	for _, kept := range v.reach(p.frame.scope) {
		visit := kept.lentTo
		outside := func(to place) bool { return !to.object.maker.isWithin(visit) }
		if visit != nil && p.frame.isWithin(visit) && slices.ContainsFunc(address.places(), outside) {
			t.blame(p, lent, "keeps a pointer from a loop")
		}
	}
}

// clarity ranks the places that one write may reach, by how much they tell the reader.
func clarity(p place) int {
	switch o := p.object; {
	case o.derived:
		return 4
	case o.name != "":
		return 3
	case p.field() != "":
		return 2
	case o.madeAt != "":
		return 1
	}
	return 0
}

func describe(p place) string {
	switch o := p.object; {
	case o.name != "":
		return o.name
	case p.field() != "":
		return "the field " + p.field()
	case o.typeName != "":
		return "the " + o.typeName + " from " + o.madeAt
	case o.madeAt != "":
		return "the memory from " + o.madeAt
	}
	return "memory from outside"
}
