package gui

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/camera"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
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
	bindings *input.Bindings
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
func (m *mouse) inWorld() canvas.Point { return m.stage.camera.World().FromWindow(m.pointer) }

func (m *mouse) overGame(s *scene.Scene) bool {
	return s.HasWorld() && m.stage.camera.Area.Has(m.pointer) && m.ui.HotspotAt(m.pointer) == nil
}

func (m *mouse) picker(s *scene.Scene) drawing.Picker {
	return drawing.Picker{Shapes: s.Frame.Shapes, View: m.stage.view(m.ui.Ruler, s)}
}

// move follows the pointer and the wheel.
func (m *mouse) move(in *input.State, s *scene.Scene) {
	m.pointer = in.Pointer
	if m.drag != nil {
		m.drag.moveTo(m.pointer, &m.stage.camera)
	}
	if in.Wheel != 0 {
		m.turnWheel(canvas.Clamp(in.Wheel, -maxNotchesPerFrame, maxNotchesPerFrame), in, s)
	}
	// The game follows a pointer that leaves its area with a button held.
	heldForGame := slices.ContainsFunc(in.Down, input.IsMouseButton) && m.drag == nil && m.bindings.Holding()
	if m.overGame(s) || heldForGame {
		m.forGame = new(m.pointer)
	}
}

// tell passes on the pointer's place in the world, which the camera changes too.
func (m *mouse) tell(to source) {
	if m.forGame != nil {
		at := m.stage.camera.World().FromWindow(*m.forGame)
		to.Point(at.X, at.Y)
	}
}

func (d *drag) moveTo(pointer canvas.Point, cam *camera.Camera) {
	switch {
	case d.slide != nil:
		d.slide(pointer)
	case d.panning || pointer.Minus(d.last).Length() > dragThreshold:
		cam.Pan(pointer.Minus(d.last))
		d.last = pointer
		d.panning = true
	}
}

func (m *mouse) turnWheel(notches float64, in *input.State, s *scene.Scene) {
	h := m.ui.HotspotAt(m.pointer)
	isBound := m.bindings.Takes(in.Chord(input.WheelUp)) || m.bindings.Takes(in.Chord(input.WheelDown))
	switch {
	case h != nil && h.Scroll != nil:
		h.Scroll(notches)
	case !m.overGame(s):
	case isBound && !m.withViewKey(in):
		m.pressNotches(notches, in, s)
	default:
		m.stage.camera.ZoomAt(m.pointer, math.Pow(zoomPerNotch, notches), s.Game)
	}
}

// pressNotches gives the game each whole notch as a key that is pressed and let go.
func (m *mouse) pressNotches(notches float64, in *input.State, s *scene.Scene) {
	key := input.WheelUp
	if notches < 0 {
		key = input.WheelDown
	}
	if m.turned*notches < 0 {
		m.turned = 0
	}
	var whole float64
	whole, m.turned = math.Modf(m.turned + notches)
	for range int(math.Abs(whole)) {
		m.pressBound(key, in, s)
		m.bindings.Release(m.inWorld(), func(held ebiten.Key) bool { return held == key })
	}
}

func (m *mouse) pressBound(key ebiten.Key, in *input.State, s *scene.Scene) {
	if !m.keyboard.openField(key, in, m.inWorld(), s) {
		m.bindings.Press(in.Chord(key), m.inWorld())
	}
}

func (m *mouse) press(button ebiten.Key, in *input.State, s *scene.Scene) {
	if h := m.ui.HotspotAt(m.pointer); h != nil && button == input.MouseLeft {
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
	if shape := m.picker(s).EntityAt(m.pointer); shape != nil && !s.Game.Hide.Inspector {
		m.drag.aimed = new(*shape) // a copy, since the next frame reuses the shapes
	}
}

func (m *mouse) withViewKey(in *input.State) bool {
	_, modifier := m.bindings.ViewKey()
	return in.Chord(input.MouseLeft).With&modifier != 0
}

// clickGame gives the action of the shape under the pointer, or else the button's binding, if there is either.
func (m *mouse) clickGame(button ebiten.Key, in *input.State, s *scene.Scene) (used bool) {
	travels := func(action string) bool { return s.Seated() && !s.Game.IsUI(action) }
	shape := m.picker(s).ActionAt(m.pointer, s.MayGive)
	bound := m.bindings.Match(in.Chord(button))
	var ripples bool
	switch {
	case shape != nil && button == input.MouseLeft:
		at := m.inWorld()
		m.bindings.Send(world.Input{Action: shape.Action, Data: shape.Data, X: at.X, Y: at.Y})
		ripples = travels(shape.Action)
	case len(bound) > 0:
		m.pressBound(button, in, s)
		ripples = slices.ContainsFunc(bound, func(b input.BoundKey) bool { return !b.Text && travels(b.Action) })
	default:
		return false
	}
	if ripples {
		m.stage.addRipple(m.pointer, s.Now)
	}
	return true
}

// release ends a drag whose button is up.
func (m *mouse) release(in *input.State) {
	d := m.drag
	if d == nil || !in.IsUp(d.button) {
		return
	}
	if d.slide == nil && !d.panning {
		m.panel.Inspect(d.aimed)
	}
	m.drag = nil
}

func (m *mouse) cursor(s *scene.Scene) ebiten.CursorShapeType {
	h := m.ui.HotspotAt(m.pointer)
	switch {
	case m.drag != nil && m.drag.panning:
		return ebiten.CursorShapeMove
	case h != nil && (h.Click != nil || h.Slide != nil):
		return ebiten.CursorShapePointer
	case m.overGame(s) && m.picker(s).ActionAt(m.pointer, s.MayGive) != nil:
		return ebiten.CursorShapePointer
	}
	return ebiten.CursorShapeDefault
}
