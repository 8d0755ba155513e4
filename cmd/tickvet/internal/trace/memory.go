package trace

import (
	"go/token"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// These limits make the search end on any program. What lies beyond them is not followed, or not told apart.
const (
	maxPointers = 512 // in one value
	maxPath     = 10  // fields within fields
	maxInner    = 2   // pointers behind pointers, in memory that was not seen being made
)

// object is a piece of memory, a function value or the content of an interface.
type object struct {
	// scope made it. That is nil for what was there before any system ran.
	scope *scope
	// maker is the call that made it, if that is known.
	maker *frame
	// lentTo is set for what a loop lends to its function, and is the visit after which it is not valid.
	lentTo *frame
	// name says what it is, for a report. Only variables and derived data have one.
	name string
	// typeName is that of its type, and field is the one that leads to it, as in spawner.queue. Either may be unknown.
	typeName, field string
	// madeAt is the line that made it, if that is known.
	madeAt  string
	derived bool
	holds   value

	// opaque marks what came from code that is not followed. It may hold pointers anywhere, which lead to inner.
	opaque bool
	inner  map[outline.Path]*object
	depth  int

	// function is set for a function value, and boxed and methods for an interface: its content's type, and what that can do.
	function code.Symbol
	boxed    code.Symbol
	methods  []outline.Method
}

func (o *object) isFunction() bool { return o.function != code.Symbol{} }

// behind stands for what a pointer within an object leads to, when nobody was seen storing it.
func (o *object) behind(path outline.Path) *object {
	if o.depth == maxInner {
		return o
	}
	if o.inner == nil {
		o.inner = map[outline.Path]*object{}
	}
	if o.inner[path] == nil {
		o.inner[path] = &object{
			scope: o.scope, maker: o.maker, derived: o.derived, opaque: true, depth: o.depth + 1,
			name: o.name, field: place{object: o, path: path}.field(), madeAt: o.madeAt,
		}
	}
	return o.inner[path]
}

// place is a part of an object.
type place struct {
	object *object
	path   outline.Path
}

// field names the field that a place is in or behind, as in spawner.wave. It is empty if there is none.
func (p place) field() string {
	first, _, _ := strings.Cut(string(p.path), "/")
	if p.object.typeName == "" || !token.IsIdentifier(first) {
		return p.object.field
	}
	return p.object.typeName + "." + first
}

// pointer says that the part of a value at some path may point to a place. Slices, maps, functions and interfaces count too.
type pointer struct {
	at outline.Path
	to place
}

// value is all the pointers that a Go value may hold.
type value []pointer

func pointerTo(o *object) value { return value{{to: place{object: o}}} }

// places lists where the value itself may point, as opposed to its fields.
func (v value) places() (places []place) {
	for _, p := range v {
		if p.at == "" {
			places = append(places, p.to)
		}
	}
	return places
}

// part is the field, element or result at a path.
func (v value) part(path outline.Path) (part value) {
	for _, p := range v {
		if rest, within := cutPath(p.at, path); within {
			part = append(part, pointer{at: rest, to: p.to})
		} else if _, around := cutPath(path, p.at); around && p.to.object.opaque {
			part = append(part, pointer{to: p.to}) // an opaque value stands for each of its parts
		}
	}
	return part
}

// under is a value that has v at a path.
func (v value) under(path outline.Path) (whole value) {
	for _, p := range v {
		if !tooLong(path + p.at) {
			whole = append(whole, pointer{at: path + p.at, to: p.to})
		}
	}
	return whole
}

// address points to a part of what v points to.
func (v value) address(path outline.Path) (address value) {
	for _, to := range v.places() {
		if !tooLong(to.path + path) {
			address = append(address, pointer{to: place{object: to.object, path: to.path + path}})
		}
	}
	return address
}

// load is what v points to, as a scope sees it. All that shared memory leads to is shared too, seen or not.
func (v value) load(by *scope) (loaded value) {
	for _, from := range v.places() {
		if from.object.opaque || by.shares(from.object) {
			loaded = append(loaded, pointerTo(from.object.behind(from.path))...)
		}
		loaded = append(loaded, from.object.holds.part(from.path)...)
	}
	return loaded
}

// elements is what the slice, map or iterator v holds.
func (v value) elements(by *scope) value { return v.address(outline.Elements).load(by) }

// reach lists the objects of a run that v leads to, directly or through others.
func (v value) reach(within *scope) (objects []*object) {
	seen := map[*object]bool{}
	for pending := slices.Clone(v); len(pending) > 0; pending = pending[1:] {
		if o := pending[0].to.object; !seen[o] && !within.isOutlivedBy(o) {
			seen[o] = true
			objects, pending = append(objects, o), append(pending, o.holds...)
		}
	}
	return objects
}

// add makes a value hold more, and notes whether that was news.
func (t *tracer) add(to *value, more value) {
	if len(more) == 0 || len(*to) == maxPointers {
		return
	}
	known := make(map[pointer]bool, len(*to))
	for _, p := range *to {
		known[p] = true
	}
	for _, p := range more {
		if !known[p] && len(*to) < maxPointers {
			known[p] = true
			*to = append(*to, p)
			t.changed = true
		}
	}
}

func cutPath(path, start outline.Path) (rest outline.Path, found bool) {
	after, found := strings.CutPrefix(string(path), string(start))
	return outline.Path(after), found
}

func tooLong(path outline.Path) bool { return strings.Count(string(path), "/") > maxPath }
