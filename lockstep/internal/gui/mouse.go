package gui

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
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
	keyboard *keyboard
	panel    *panels.Side

	pointer canvas.Point
	// forGame is where the game last had the pointer, or nil.
	forGame *canvas.Point
	// turned is the part of a notch that a bound wheel has turned.
	turned float64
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
	return picker{shapes: s.frame.Shapes, view: m.stage.view(m.ui.Ruler, s)}
}

// move follows the pointer and the wheel.
func (m *mouse) move(in *input, s *scene) {
	m.pointer = in.pointer
	if m.drag != nil {
		m.drag.moveTo(m.pointer, &m.stage.camera)
	}
	if in.wheel != 0 {
		m.turnWheel(canvas.Clamp(in.wheel, -maxNotchesPerFrame, maxNotchesPerFrame), in, s)
	}
	// The game follows a pointer that leaves its area with a button held.
	heldForGame := slices.ContainsFunc(in.down, isMouseButton) && m.drag == nil && m.bindings.holding()
	if m.overGame(s) || heldForGame {
		m.forGame = new(m.pointer)
	}
}

// tell passes on the pointer's place in the world, which the camera changes too.
func (m *mouse) tell(to source) {
	if m.forGame != nil {
		at := m.stage.camera.world().fromWindow(*m.forGame)
		to.Point(at.X, at.Y)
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

func (m *mouse) turnWheel(notches float64, in *input, s *scene) {
	h := m.ui.HotspotAt(m.pointer)
	isBound := m.bindings.takes(in.chord(wheelUp)) || m.bindings.takes(in.chord(wheelDown))
	switch {
	case h != nil && h.Scroll != nil:
		h.Scroll(notches)
	case !m.overGame(s):
	case isBound && !m.withViewKey(in):
		m.pressNotches(notches, in, s)
	default:
		m.stage.camera.zoomAt(m.pointer, math.Pow(zoomPerNotch, notches), s.game)
	}
}

// pressNotches gives the game each whole notch as a key that is pressed and let go.
func (m *mouse) pressNotches(notches float64, in *input, s *scene) {
	key := wheelUp
	if notches < 0 {
		key = wheelDown
	}
	if m.turned*notches < 0 {
		m.turned = 0
	}
	var whole float64
	whole, m.turned = math.Modf(m.turned + notches)
	for range int(math.Abs(whole)) {
		m.pressBound(key, in, s)
		m.bindings.release(m.inWorld(), func(held ebiten.Key) bool { return held == key })
	}
}

func (m *mouse) pressBound(key ebiten.Key, in *input, s *scene) {
	if !m.keyboard.openField(key, in, m.inWorld(), s) {
		m.bindings.press(in.chord(key), m.inWorld())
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
	if !m.withViewKey(in) {
		if used := m.clickGame(button, in, s); used {
			return
		}
	}
	m.drag = &drag{button: button, last: m.pointer}
	if shape := m.picker(s).entityAt(m.pointer); shape != nil && !s.game.Hide.Inspector {
		m.drag.aimed = new(*shape) // a copy, since the next frame reuses the shapes
	}
}

func (m *mouse) withViewKey(in *input) bool {
	_, modifier := m.bindings.viewKey()
	return in.chord(mouseLeft).with&modifier != 0
}

// clickGame gives the action of the shape under the pointer, or else the button's binding, if there is either.
func (m *mouse) clickGame(button ebiten.Key, in *input, s *scene) (used bool) {
	travels := func(action string) bool { return s.seated() && !s.game.IsUI(action) }
	shape := m.picker(s).actionAt(m.pointer, s.mayGive)
	bound := m.bindings.match(in.chord(button))
	var ripples bool
	switch {
	case shape != nil && button == mouseLeft:
		at := m.inWorld()
		m.bindings.send(world.Input{Action: shape.Action, Data: shape.Data, X: at.X, Y: at.Y})
		ripples = travels(shape.Action)
	case len(bound) > 0:
		m.pressBound(button, in, s)
		ripples = slices.ContainsFunc(bound, func(b boundKey) bool { return !b.Text && travels(b.Action) })
	default:
		return false
	}
	if ripples {
		m.stage.addRipple(m.pointer, s.now)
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
	case m.overGame(s) && m.picker(s).actionAt(m.pointer, s.mayGive) != nil:
		return ebiten.CursorShapePointer
	}
	return ebiten.CursorShapeDefault
}
