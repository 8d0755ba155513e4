package input

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// A stick counts as pressed beyond one tilt, and as let go below a smaller one, so that it does not chatter.
const stickPress, stickRelease = 0.5, 0.35

// padControl is a button of the standard gamepad or, if it has a sign, one direction of a stick.
type padControl struct {
	// label, less its spaces, is also its name. Its alias is Ebitengine's name, where that differs.
	label, alias string
	button       ebiten.StandardGamepadButton
	axis         ebiten.StandardGamepadAxis
	sign         float64
}

var padControls = []padControl{
	{label: "A", alias: "RightBottom", button: ebiten.StandardGamepadButtonRightBottom},
	{label: "B", alias: "RightRight", button: ebiten.StandardGamepadButtonRightRight},
	{label: "X", alias: "RightLeft", button: ebiten.StandardGamepadButtonRightLeft},
	{label: "Y", alias: "RightTop", button: ebiten.StandardGamepadButtonRightTop},
	{label: "up", alias: "LeftTop", button: ebiten.StandardGamepadButtonLeftTop},
	{label: "down", alias: "LeftBottom", button: ebiten.StandardGamepadButtonLeftBottom},
	{label: "left", alias: "LeftLeft", button: ebiten.StandardGamepadButtonLeftLeft},
	{label: "right", alias: "LeftRight", button: ebiten.StandardGamepadButtonLeftRight},
	{label: "Back", alias: "CenterLeft", button: ebiten.StandardGamepadButtonCenterLeft},
	{label: "Start", alias: "CenterRight", button: ebiten.StandardGamepadButtonCenterRight},
	{label: "Home", alias: "CenterCenter", button: ebiten.StandardGamepadButtonCenterCenter},
	{label: "left shoulder", alias: "FrontTopLeft", button: ebiten.StandardGamepadButtonFrontTopLeft},
	{label: "right shoulder", alias: "FrontTopRight", button: ebiten.StandardGamepadButtonFrontTopRight},
	{label: "left trigger", alias: "FrontBottomLeft", button: ebiten.StandardGamepadButtonFrontBottomLeft},
	{label: "right trigger", alias: "FrontBottomRight", button: ebiten.StandardGamepadButtonFrontBottomRight},
	{label: "left stick", button: ebiten.StandardGamepadButtonLeftStick},
	{label: "right stick", button: ebiten.StandardGamepadButtonRightStick},
	{label: "left stick up", axis: ebiten.StandardGamepadAxisLeftStickVertical, sign: -1},
	{label: "left stick down", axis: ebiten.StandardGamepadAxisLeftStickVertical, sign: 1},
	{label: "left stick left", axis: ebiten.StandardGamepadAxisLeftStickHorizontal, sign: -1},
	{label: "left stick right", axis: ebiten.StandardGamepadAxisLeftStickHorizontal, sign: 1},
	{label: "right stick up", axis: ebiten.StandardGamepadAxisRightStickVertical, sign: -1},
	{label: "right stick down", axis: ebiten.StandardGamepadAxisRightStickVertical, sign: 1},
	{label: "right stick left", axis: ebiten.StandardGamepadAxisRightStickHorizontal, sign: -1},
	{label: "right stick right", axis: ebiten.StandardGamepadAxisRightStickHorizontal, sign: 1},
}

func padKey(index int) ebiten.Key { return firstPadKey - ebiten.Key(index) }

// padKeyNamed takes what follows Gamepad in a binding.
func padKeyNamed(name string) (key ebiten.Key, ok bool) {
	i := slices.IndexFunc(padControls, func(c padControl) bool {
		return strings.EqualFold(name, strings.ReplaceAll(c.label, " ", "")) || c.alias != "" && strings.EqualFold(name, c.alias)
	})
	return padKey(i), i >= 0
}

// pad is one gamepad at one moment.
type pad struct {
	buttons [ebiten.StandardGamepadButtonMax + 1]bool
	axes    [ebiten.StandardGamepadAxisMax + 1]float64
}

// connectedPads reads those that have the standard layout.
func connectedPads() (pads []pad) {
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		if !ebiten.IsStandardGamepadLayoutAvailable(id) {
			continue
		}
		var p pad
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			p.buttons[button] = ebiten.IsStandardGamepadButtonPressed(id, button)
		}
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			p.axes[axis] = ebiten.StandardGamepadAxisValue(id, axis)
		}
		pads = append(pads, p)
	}
	return pads
}

// gamepads makes all of them act as one.
type gamepads struct{ down []ebiten.Key }

// read adds their keys to a frame's input.
func (g *gamepads) read(pads []pad, in *State) {
	before := g.down
	g.down = nil
	for i, control := range padControls {
		key := padKey(i)
		wasDown := slices.Contains(before, key)
		if !slices.ContainsFunc(pads, func(p pad) bool { return control.isDown(p, wasDown) }) {
			continue
		}
		g.down = append(g.down, key)
		if !wasDown {
			in.Pressed = append(in.Pressed, key)
		}
	}
	in.Down = append(in.Down, g.down...)
}

func (c padControl) isDown(p pad, wasDown bool) bool {
	switch {
	case c.sign == 0:
		return p.buttons[c.button]
	case wasDown:
		return c.sign*p.axes[c.axis] > stickRelease
	}
	return c.sign*p.axes[c.axis] > stickPress
}
