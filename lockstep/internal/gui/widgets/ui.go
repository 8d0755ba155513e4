// Package widgets holds the window's look and its building blocks: the theme, buttons, cards and toasts.
//
// Widgets keep no state. Each frame paints them anew on a [UI], where they leave
// a [Hotspot] that says what a click on them does in the next frame.
package widgets

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// UI is a canvas that also knows where the mouse is, and what it can act on.
type UI struct {
	canvas.Canvas
	// Hotspots are in the order of painting, so later ones lie on top.
	Hotspots []Hotspot

	mouse Mouse
	now   time.Time
}

// Mouse is what a widget needs to know to light up under the pointer.
type Mouse struct {
	At       canvas.Point
	Dragging bool
}

// Hotspot is a part of the window that keeps the mouse from the game. Any of its functions may be nil.
type Hotspot struct {
	Box   canvas.Box
	Click func()
	// Slide is called in each frame from the press until the release.
	Slide  func(at canvas.Point)
	Scroll func(notches float64)
}

// Begin starts a frame, with nothing painted.
func (ui *UI) Begin(window canvas.Box, mouse Mouse, now time.Time) {
	ui.Reset(window)
	ui.Hotspots = ui.Hotspots[:0]
	ui.mouse = mouse
	ui.now = now
}

// Hovers reports whether the pointer rests on the part of a box that shows.
func (ui *UI) Hovers(b canvas.Box) bool {
	return b.Has(ui.mouse.At) && !ui.mouse.Dragging && ui.Shows(canvas.Around(ui.mouse.At, 0.5))
}

// AddHotspot lays one on top of the others.
func (ui *UI) AddHotspot(h Hotspot) { ui.Hotspots = append(ui.Hotspots, h) }

// HotspotAt is the topmost one at a point, or nil.
func (ui *UI) HotspotAt(at canvas.Point) *Hotspot {
	for i, h := range slices.Backward(ui.Hotspots) {
		if h.Box.Has(at) {
			return &ui.Hotspots[i]
		}
	}
	return nil
}
