package window

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
	"github.com/tickbase/tickbase/lockstep/window/internal/panels"
	"github.com/tickbase/tickbase/lockstep/window/internal/widgets"
	"github.com/tickbase/tickbase/world"
)

const (
	// dragThreshold is how far, in points, the pointer moves before a click becomes a drag.
	dragThreshold = 4
	// maxNotchesPerFrame tames wheels and touch pads that report large steps.
	maxNotchesPerFrame = 4
	zoomPerNotch       = 1.2
)

// mouse decides what the buttons and the wheel act on: a hotspot first, then the game, then the camera and the inspector.
type mouse struct {
	ui       *widgets.UI
	stage    *stage
	bindings *bindings
	panel    *panels.Side

	pointer canvas.Point
	// drag is nil unless a button is down for the window, and not for the game.
	drag *drag
}

// drag slides a hotspot, or else pans. If it ends before it has panned, it was a click that inspects.
type drag struct {
	button ebiten.Key
	slide  func(at canvas.Point)
	// last is where the pointer was at the press, or at the last pan.
	last    canvas.Point
	panning bool
	// aimed is the shape that a click inspects. It is found at the press, before it moves away.
	aimed *world.Shape
}

func (m *mouse) state() widgets.Mouse { return widgets.Mouse{At: m.pointer, Dragging: m.drag != nil} }

// inWorld is the pointer in the game's coordinates.
func (m *mouse) inWorld() canvas.Point { return m.stage.camera.world().fromWindow(m.pointer) }

func (m *mouse) overGame(s *scene) bool {
	return s.hasWorld() && m.stage.camera.area.Has(m.pointer) && m.ui.HotspotAt(m.pointer) == nil
}

func (m *mouse) picker(s *scene) picker {
	return picker{shapes: s.frame.Shapes, view: m.stage.camera.view(), ruler: m.ui.Ruler}
}

// move follows the pointer and the wheel.
func (m *mouse) move(in *input, s *scene) {
	m.pointer = in.pointer
	if m.drag != nil {
		m.drag.moveTo(m.pointer, &m.stage.camera)
	}
	if in.wheel != 0 {
		m.turnWheel(canvas.Clamp(in.wheel, -maxNotchesPerFrame, maxNotchesPerFrame), s)
	}
	// The game follows a pointer that leaves its area with a button held.
	heldForGame := slices.ContainsFunc(in.down, isMouse) && m.drag == nil && m.bindings.holding()
	if s.live.session != nil && (m.overGame(s) || heldForGame) {
		at := m.inWorld()
		s.live.session.Point(at.X, at.Y)
	}
}

func (d *drag) moveTo(pointer canvas.Point, cam *camera) {
	switch {
	case d.slide != nil:
		d.slide(pointer)
	case d.panning || pointer.Minus(d.last).Length() > dragThreshold:
		cam.pan(pointer.Minus(d.last))
		d.last = pointer
		d.panning = true
	}
}

func (m *mouse) turnWheel(notches float64, s *scene) {
	if h := m.ui.HotspotAt(m.pointer); h != nil && h.Scroll != nil {
		h.Scroll(notches)
	} else if m.overGame(s) {
		m.stage.camera.zoomAt(m.pointer, math.Pow(zoomPerNotch, notches))
	}
}

func (m *mouse) press(button ebiten.Key, in *input, s *scene) {
	if h := m.ui.HotspotAt(m.pointer); h != nil && button == mouseLeft {
		if h.Click != nil {
			h.Click()
		} else if h.Slide != nil {
			h.Slide(m.pointer)
			m.drag = &drag{button: button, slide: h.Slide}
		}
		return
	}
	if !m.overGame(s) {
		return
	}
	if s.seated() && !m.withViewKey(in) {
		if used := m.clickGame(button, s); used {
			m.stage.addRipple(m.pointer, s.now)
			return
		}
	}
	m.drag = &drag{button: button, last: m.pointer}
	if shape := m.picker(s).entityAt(m.pointer); shape != nil {
		m.drag.aimed = new(*shape) // a copy, since the next frame reuses the shapes
	}
}

func (m *mouse) withViewKey(in *input) bool {
	key, found := m.bindings.viewKey()
	return found && slices.ContainsFunc(eitherSide[key], func(side ebiten.Key) bool {
		return in.isDown(side) || slices.Contains(in.pressed, side)
	})
}

// clickGame sends the action of the shape under the pointer, or else the button's binding, if there is either.
func (m *mouse) clickGame(button ebiten.Key, s *scene) (used bool) {
	at := m.inWorld()
	shape := m.picker(s).actionAt(m.pointer)
	switch {
	case shape != nil && button == mouseLeft:
		m.bindings.send(world.Input{Action: shape.Action, Data: shape.Data, X: at.X, Y: at.Y})
	case m.bindings.has(button):
		m.bindings.press(button, at)
	default:
		return false
	}
	return true
}

// release ends a drag whose button is up.
func (m *mouse) release(in *input) {
	d := m.drag
	if d == nil || !in.isUp(d.button) {
		return
	}
	if d.slide == nil && !d.panning {
		m.panel.Inspect(d.aimed)
	}
	m.drag = nil
}

func (m *mouse) cursor(s *scene) ebiten.CursorShapeType {
	h := m.ui.HotspotAt(m.pointer)
	switch {
	case m.drag != nil && m.drag.panning:
		return ebiten.CursorShapeMove
	case h != nil && (h.Click != nil || h.Slide != nil):
		return ebiten.CursorShapePointer
	case s.seated() && m.overGame(s) && m.picker(s).actionAt(m.pointer) != nil:
		return ebiten.CursorShapePointer
	}
	return ebiten.CursorShapeDefault
}
