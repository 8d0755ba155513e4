// Package form holds the controls that work by mouse and by keyboard alike: buttons, choices and lines of text.
//
// As with widgets, each frame paints the controls anew. They act on the keys of the next frame, and Tab
// goes through them in the order of painting. A control is known from one frame to the next by its ID.
package form

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// ID names a control.
type ID string

// Keys is what the keyboard has done since the last frame.
type Keys struct {
	// Pressed includes the repeats of a held key.
	Pressed []ebiten.Key
	Typed   []rune
	Shift   bool
	// Pasted is the clipboard's text, if the user has asked for it.
	Pasted    string
	SelectAll bool
}

// Has reports whether a key was pressed.
func (k Keys) Has(key ebiten.Key) bool { return slices.Contains(k.Pressed, key) }

// Form is a set of controls, one of which has the focus. The zero value is ready for use.
type Form struct {
	// Submit, if set, is what Enter does on a control that has no use for it. Begin clears it.
	Submit func()

	ui       *widgets.UI
	now      time.Time
	controls []control
	focus    ID
	// focusMoved lasts until the end of the frame, so that a list can scroll to it.
	focusMoved bool
}

// control is how one answers keys. Any of its functions may be nil.
type control struct {
	id  ID
	box canvas.Box
	// press is for Enter and Space.
	press func()
	// across takes Left and Right, as -1 and 1. along takes Up and Down, and is false if it can go no further.
	across func(step int)
	along  func(step int) bool
	field  *Field
}

// Begin starts a frame, with no controls.
func (f *Form) Begin(ui *widgets.UI, now time.Time) {
	f.ui, f.now = ui, now
	f.controls = f.controls[:0]
	f.Submit = nil
}

// End gives the focus to the first control, if the one that had it has gone.
func (f *Form) End() {
	f.focusMoved = false
	if f.focused() < 0 && len(f.controls) > 0 {
		f.Focus(f.controls[0].id)
	}
}

// Focus moves the focus, also to a control that is yet to be painted.
func (f *Form) Focus(id ID) { f.focus, f.focusMoved = id, true }

// Focused is the control that has the focus.
func (f *Form) Focused() ID { return f.focus }

// focused is its index, or -1.
func (f *Form) focused() int {
	return slices.IndexFunc(f.controls, func(c control) bool { return c.id == f.focus })
}

// Step moves the focus on, or back, and round at the ends.
func (f *Form) Step(by int) {
	if count := len(f.controls); count > 0 {
		f.Focus(f.controls[(max(f.focused(), 0)+by+count)%count].id)
	}
}

// Handle gives keys to the controls that were painted last.
func (f *Form) Handle(keys Keys, now time.Time) {
	if i := f.focused(); i >= 0 && f.controls[i].field != nil {
		f.controls[i].field.take(keys, now)
	}
	for _, key := range keys.Pressed {
		if i := f.focused(); i >= 0 {
			f.press(f.controls[i], key, keys.Shift, now)
		}
	}
}

var steps = map[ebiten.Key]int{ebiten.KeyArrowLeft: -1, ebiten.KeyArrowRight: 1, ebiten.KeyArrowUp: -1, ebiten.KeyArrowDown: 1}

func (f *Form) press(c control, key ebiten.Key, shift bool, now time.Time) {
	if c.field != nil && c.field.Line.Edit(key, now) {
		return
	}
	isEnter := key == ebiten.KeyEnter || key == ebiten.KeyNumpadEnter
	isSideways := key == ebiten.KeyArrowLeft || key == ebiten.KeyArrowRight
	switch {
	case key == ebiten.KeyTab && shift:
		f.Step(-1)
	case key == ebiten.KeyTab:
		f.Step(1)
	case (isEnter || key == ebiten.KeySpace) && c.press != nil:
		c.press()
	case isEnter && f.Submit != nil:
		f.Submit()
	case steps[key] == 0:
	case isSideways && c.across != nil:
		c.across(steps[key])
		f.focusMoved = true
	case !isSideways && c.along != nil && c.along(steps[key]):
		f.focusMoved = true
	default:
		f.Step(steps[key])
	}
}

// add lists a control, and rings it if it has the focus.
func (f *Form) add(c control) {
	f.controls = append(f.controls, c)
	if c.id == f.focus {
		f.ui.Border(c.box.Inset(-ringReach, -ringReach), radius+ringReach, 2, widgets.Bright)
	}
}

// onClick makes a box take the focus, and then do something.
func (f *Form) onClick(id ID, box canvas.Box, do func()) {
	f.ui.AddHotspot(widgets.Hotspot{Box: box, Click: func() {
		f.Focus(id)
		do()
	}})
}
