package trace

import (
	"strconv"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// scope is one run of a system, an initialiser, a migration or derived data, or one visit of a parallel loop within it.
// The nil scope is all other code: what sets a game up, draws it or plays it.
type scope struct {
	// title starts a report, as in `system "think"`.
	title string
	// outer is set for a visit of a parallel loop, and is the run that holds the loop.
	outer *scope
}

// scopeKey tells scopes apart: runs by their title and function, and visits by their run and loop.
type scopeKey struct {
	scope
	function *outline.Function
	loop     *outline.Step
}

func (t *tracer) scope(key scopeKey) *scope {
	if t.scopes[key] == nil {
		t.scopes[key] = &key.scope
	}
	return t.scopes[key]
}

// run is the scope outside any parallel loop.
func (s *scope) run() *scope {
	if s != nil && s.outer != nil {
		return s.outer
	}
	return s
}

// isCalled tells whether the title gives a name already.
func (s *scope) isCalled(name string) bool {
	return s.title == "function "+name || s.title == "system "+strconv.Quote(name)
}

// shares tells whether an object is not the scope's own to change.
func (s *scope) shares(o *object) bool {
	return s != nil && (s.isOutlivedBy(o) || s.outer != nil && o.scope != s)
}

func (s *scope) isOutlivedBy(o *object) bool { return o.scope.run() != s.run() }
