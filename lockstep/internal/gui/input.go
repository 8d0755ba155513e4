package gui

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

var mouseButtons = [...]struct {
	key    ebiten.Key
	button ebiten.MouseButton
}{
	{key: mouseLeft, button: ebiten.MouseButtonLeft},
	{key: mouseRight, button: ebiten.MouseButtonRight},
	{key: mouseMiddle, button: ebiten.MouseButtonMiddle},
}

// layoutLifetime is how soon a change of the keyboard's layout is noticed.
const layoutLifetime = time.Second

// input is what the user has done since the last frame.
type input struct {
	// pressed went down in this time, released went up, and down are down now. A quick tap is not in down.
	pressed, released, down []ebiten.Key
	typed                   []rune
	pointer                 canvas.Point
	wheel                   float64
	focused                 bool
	lostFocus               bool
	// closing is a try to close the window, where that is left to the program.
	closing bool

	layout       layout
	layoutReadAt time.Time
	gamepads     gamepads
}

func (in *input) wasPressed(keys ...ebiten.Key) bool {
	return slices.ContainsFunc(keys, func(key ebiten.Key) bool { return slices.Contains(in.pressed, key) })
}

// chord adds the modifiers that were down at any time since the last frame.
func (in *input) chord(key ebiten.Key) chord {
	wasDown := func(side ebiten.Key) bool {
		return in.isDown(side) || in.wasPressed(side) || slices.Contains(in.released, side)
	}
	c := chord{key: key}
	for i, modifier := range modifierKeys {
		if slices.ContainsFunc(sides(modifier), wasDown) {
			c.with |= 1 << i
		}
	}
	return c
}

// typedBy is what a pressed key has typed. It is empty if another key may have done that.
func (in *input) typedBy(key ebiten.Key) string {
	isAnother := func(other ebiten.Key) bool { return other != key && inMainBlock(other) }
	if len(in.typed) == 0 || !inMainBlock(key) || slices.ContainsFunc(in.pressed, isAnother) {
		return ""
	}
	return string(in.typed[len(in.typed)-1])
}

func (in *input) isDown(key ebiten.Key) bool { return slices.Contains(in.down, key) }

// isUp is true of every key when the window loses focus, since it will not hear of their release.
func (in *input) isUp(key ebiten.Key) bool { return in.lostFocus || !in.isDown(key) }

func (in *input) read(pixelsPerPoint float64, now time.Time) {
	in.pressed = inpututil.AppendJustPressedKeys(in.pressed[:0])
	in.released = inpututil.AppendJustReleasedKeys(in.released[:0])
	in.typed = ebiten.AppendInputChars(in.typed[:0])
	in.down = in.down[:0]
	for key := range ebiten.KeyMax + 1 {
		if inpututil.KeyPressDuration(key) > 0 {
			in.down = append(in.down, key)
		}
	}
	for _, m := range mouseButtons {
		if inpututil.IsMouseButtonJustPressed(m.button) {
			in.pressed = append(in.pressed, m.key)
		}
		if inpututil.MouseButtonPressDuration(m.button) > 0 {
			in.down = append(in.down, m.key)
		}
	}
	in.pointer = canvas.Pt(ebiten.CursorPositionF()).Times(1 / pixelsPerPoint)
	_, in.wheel = ebiten.Wheel()
	in.closing = ebiten.IsWindowBeingClosed()
	focused := ebiten.IsFocused()
	in.lostFocus = in.focused && !focused
	in.focused = focused
	if focused {
		in.gamepads.read(connectedPads(), in)
	}
	if now.Sub(in.layoutReadAt) >= layoutLifetime {
		in.layout, in.layoutReadAt = systemLayout(), now
	}
}
