package window

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/world"
)

const (
	// dragThreshold is how far, in points, the pointer moves before a click becomes a drag.
	dragThreshold = 4
	// maxNotchesPerFrame tames wheels and touch pads that report large steps.
	maxNotchesPerFrame = 4
)

// hotspot is a part of the window that keeps the mouse from the game. Later ones lie on top.
type hotspot struct {
	box   box
	click func()
	// slide is called from the press until the release.
	slide  func(at point)
	scroll func(notches float64)
}

// drag is a mouse button that is down for the window and not for the game.
type drag struct {
	key   ebiten.Key
	slide func(at point)
	// last is where the view was last panned to; panning tells a drag from a click.
	last    point
	panning bool
	// aimed is the shape that a click inspects. It is found at the press, before it moves away.
	aimed *world.Shape
}

func (a *app) hotspotAt(at point) *hotspot {
	for i, h := range slices.Backward(a.hotspots) {
		if h.box.has(at) {
			return &a.hotspots[i]
		}
	}
	return nil
}

func (a *app) overGame() bool {
	return a.source != nil && a.camera.area.has(a.pointer) && a.hotspotAt(a.pointer) == nil
}

func (a *app) worldPointer() point { return a.camera.world().fromWindow(a.pointer) }

func (a *app) movePointer(in *input) {
	a.pointer = in.pointer
	switch d := a.drag; {
	case d == nil:
	case d.slide != nil:
		d.slide(a.pointer)
	case d.panning || a.pointer.minus(d.last).length() > dragThreshold:
		a.camera.pan(a.pointer.minus(d.last))
		d.last, d.panning = a.pointer, true
	}
	if notches := clamp(in.wheel, -maxNotchesPerFrame, maxNotchesPerFrame); notches != 0 {
		if h := a.hotspotAt(a.pointer); h != nil && h.scroll != nil {
			h.scroll(notches)
		} else if a.overGame() {
			a.camera.zoomAt(a.pointer, math.Pow(zoomPerNotch, notches))
		}
	}
	if a.stage.session != nil && (a.overGame() || slices.ContainsFunc(in.down, isMouse) && a.drag == nil && len(a.bindings.holds) > 0) {
		at := a.worldPointer()
		a.stage.session.Point(at.x, at.y)
	}
}

func (a *app) pressMouse(key ebiten.Key, in *input) {
	if h := a.hotspotAt(a.pointer); h != nil && key == mouseLeft {
		if h.click != nil {
			h.click()
		} else if h.slide != nil {
			h.slide(a.pointer)
			a.drag = &drag{key: key, slide: h.slide}
		}
		return
	}
	if !a.overGame() || a.seated() && !a.holdsViewKey(in) && a.clickGame(key) {
		return
	}
	a.drag = &drag{key: key, last: a.pointer}
	if s := a.entityAt(a.pointer); s != nil {
		aimed := *s
		a.drag.aimed = &aimed
	}
}

// viewKeys turn any mouse button into the window's, for those without a middle one.
// Only the first that the game leaves free counts.
var viewKeys = [...]ebiten.Key{ebiten.KeyControl, ebiten.KeyAlt, ebiten.KeyShift}

func (a *app) viewKey() (key ebiten.Key, free bool) {
	for _, key := range viewKeys {
		if !slices.ContainsFunc(eitherSide[key], a.bindings.has) {
			return key, true
		}
	}
	return 0, false
}

func (a *app) holdsViewKey(in *input) bool {
	key, free := a.viewKey()
	return free && slices.ContainsFunc(eitherSide[key], func(side ebiten.Key) bool {
		return in.isDown(side) || slices.Contains(in.pressed, side)
	})
}

// clickGame reports whether the game has a use for the click.
func (a *app) clickGame(key ebiten.Key) bool {
	at := a.worldPointer()
	switch s := a.actionAt(a.pointer); {
	case s != nil && key == mouseLeft:
		a.send(world.Input{Action: s.Action, Data: s.Data, X: at.x, Y: at.y})
	case a.bindings.has(key):
		a.bindings.press(key, at)
	default:
		return false
	}
	a.acknowledge(a.pointer)
	return true
}

func (a *app) endDrag() {
	if d := a.drag; d.slide == nil && !d.panning {
		a.inspector.pick(d.aimed)
		a.panelScroll = 0
	}
	a.drag = nil
}

func (a *app) cursor() ebiten.CursorShapeType {
	h := a.hotspotAt(a.pointer)
	switch {
	case a.drag != nil && a.drag.panning:
		return ebiten.CursorShapeMove
	case h != nil && (h.click != nil || h.slide != nil), a.seated() && a.overGame() && a.actionAt(a.pointer) != nil:
		return ebiten.CursorShapePointer
	}
	return ebiten.CursorShapeDefault
}
