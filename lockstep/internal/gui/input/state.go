// Package input reads the keyboard, the mouse and gamepads as one set of keys, and turns a game's bindings into its inputs.
package input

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
	{key: MouseLeft, button: ebiten.MouseButtonLeft},
	{key: MouseRight, button: ebiten.MouseButtonRight},
	{key: MouseMiddle, button: ebiten.MouseButtonMiddle},
}

// layoutLifetime is how soon a change of the keyboard's layout is noticed.
const layoutLifetime = time.Second

// State is what the user has done since the last frame.
type State struct {
	// Pressed went down in this time, Released went up, and Down are down now. A quick tap is not in Down.
	Pressed, Released, Down []ebiten.Key
	Typed                   []rune
	Pointer                 canvas.Point
	Wheel                   float64
	focused                 bool
	lostFocus               bool
	// Closing is a try to close the window, where that is left to the program.
	Closing bool

	Layout       Layout
	layoutReadAt time.Time
	gamepads     gamepads
}

// WasPressed reports whether any of the keys went down since the last frame.
func (in *State) WasPressed(keys ...ebiten.Key) bool {
	return slices.ContainsFunc(keys, func(key ebiten.Key) bool { return slices.Contains(in.Pressed, key) })
}

// Chord adds the modifiers that were down at any time since the last frame.
func (in *State) Chord(key ebiten.Key) Chord {
	wasDown := func(side ebiten.Key) bool {
		return in.IsDown(side) || in.WasPressed(side) || slices.Contains(in.Released, side)
	}
	c := Chord{Key: key}
	for i, modifier := range modifierKeys {
		if slices.ContainsFunc(sides(modifier), wasDown) {
			c.With |= 1 << i
		}
	}
	return c
}

// TypedBy is what a pressed key has typed. It is empty if another key may have done that.
func (in *State) TypedBy(key ebiten.Key) string {
	isAnother := func(other ebiten.Key) bool { return other != key && InMainBlock(other) }
	if len(in.Typed) == 0 || !InMainBlock(key) || slices.ContainsFunc(in.Pressed, isAnother) {
		return ""
	}
	return string(in.Typed[len(in.Typed)-1])
}

// IsDown reports whether a key is down now.
func (in *State) IsDown(key ebiten.Key) bool { return slices.Contains(in.Down, key) }

// IsUp is true of every key when the window loses focus, since it will not hear of their release.
func (in *State) IsUp(key ebiten.Key) bool { return in.lostFocus || !in.IsDown(key) }

// Read asks Ebitengine, once a frame.
func (in *State) Read(pixelsPerPoint float64, now time.Time) {
	in.Pressed = inpututil.AppendJustPressedKeys(in.Pressed[:0])
	in.Released = inpututil.AppendJustReleasedKeys(in.Released[:0])
	in.Typed = ebiten.AppendInputChars(in.Typed[:0])
	in.Down = in.Down[:0]
	for key := range ebiten.KeyMax + 1 {
		if inpututil.KeyPressDuration(key) > 0 {
			in.Down = append(in.Down, key)
		}
	}
	for _, m := range mouseButtons {
		if inpututil.IsMouseButtonJustPressed(m.button) {
			in.Pressed = append(in.Pressed, m.key)
		}
		if inpututil.MouseButtonPressDuration(m.button) > 0 {
			in.Down = append(in.Down, m.key)
		}
	}
	in.Pointer = canvas.Pt(ebiten.CursorPositionF()).Times(1 / pixelsPerPoint)
	_, in.Wheel = ebiten.Wheel()
	in.Closing = ebiten.IsWindowBeingClosed()
	focused := ebiten.IsFocused()
	in.lostFocus = in.focused && !focused
	in.focused = focused
	if focused {
		in.gamepads.read(connectedPads(), in)
	}
	if now.Sub(in.layoutReadAt) >= layoutLifetime {
		in.Layout, in.layoutReadAt = systemLayout(), now
	}
}
