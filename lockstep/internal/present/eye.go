package present

// The camera has two drivers: a window pans it, and the game moves it. The window must never wait for the game, so
// its own look holds until a picture has been made from that, and only then does it follow the pictures again.

import (
	"math"
	"sync"

	"github.com/tickbase/tickbase/world"
)

// eye is where a window looks and points. It is safe for concurrent use.
type eye struct {
	mu    sync.Mutex
	sight sight
}

type sight struct {
	// view is what the window shows, and looks counts how often it has changed that itself.
	view  world.Area
	looks int
	// pointer is a place in the world, as of the view pointedIn.
	pointed   bool
	pointer   Point
	pointedIn world.Area
}

// Point is a place in the world.
type Point struct{ X, Y float64 }

func (e *eye) read() sight {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.sight
}

// change reports whether the edit has made a difference.
func (e *eye) change(edit func(*sight)) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	before := e.sight
	edit(&e.sight)
	return e.sight != before
}

// follow returns the view in which to show a picture, which is nil at first.
func (e *eye) follow(p *picture) (view world.Area) {
	e.change(func(s *sight) {
		if p != nil && p.looks == s.looks {
			s.view = p.view
		}
		view = s.view
	})
	return view
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// LookAt notes the part of the world that shows. It passes over one that is empty or not finite.
// If that has changed, the caller should wake the goroutine that paints.
func (p *Painter) LookAt(view world.Area) (changed bool) {
	return isFinite(view.X+view.Y+view.W+view.H) && view.W > 0 && view.H > 0 && p.eye.change(func(s *sight) {
		if view != s.view {
			s.view, s.pointedIn = view, view
			s.looks++
		}
	})
}

// Point notes where the pointer is, in the same way.
func (p *Painter) Point(at Point) (changed bool) {
	return isFinite(at.X) && isFinite(at.Y) && p.eye.change(func(s *sight) { s.pointed, s.pointer, s.pointedIn = true, at, s.view })
}
