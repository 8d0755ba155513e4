package input

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// The mouse's buttons and the wheel's directions count as keys, with negative numbers. A gamepad's follow them.
const (
	MouseLeft ebiten.Key = -1 - iota
	MouseRight
	MouseMiddle
	WheelUp
	WheelDown
	firstPadKey
)

// IsMouseButton is false for the wheel.
func IsMouseButton(key ebiten.Key) bool { return key <= MouseLeft && key >= MouseMiddle }

// IsMouse is true of the mouse's buttons and of the wheel.
func IsMouse(key ebiten.Key) bool { return key <= MouseLeft && key >= WheelDown }

// otherNames are those that a game can bind and Ebitengine does not know, in lower case.
var otherNames = map[string]ebiten.Key{
	"mouseleft": MouseLeft, "mouseright": MouseRight, "mousemiddle": MouseMiddle, "wheelup": WheelUp, "wheeldown": WheelDown,
	"ctrl": ebiten.KeyControl,
}

// Modifiers is a set of those in modifierKeys, with a bit for each.
type Modifiers uint8

// The modifiers.
const (
	withCtrl Modifiers = 1 << iota
	withAlt
	WithShift
	withMeta
)

var modifierKeys = [...]ebiten.Key{ebiten.KeyControl, ebiten.KeyAlt, ebiten.KeyShift, ebiten.KeyMeta}

// eitherSide lists the names that stand for two keys. Ebitengine reports no presses for them.
var eitherSide = map[ebiten.Key][]ebiten.Key{
	ebiten.KeyAlt:     {ebiten.KeyAltLeft, ebiten.KeyAltRight},
	ebiten.KeyControl: {ebiten.KeyControlLeft, ebiten.KeyControlRight},
	ebiten.KeyMeta:    {ebiten.KeyMetaLeft, ebiten.KeyMetaRight},
	ebiten.KeyShift:   {ebiten.KeyShiftLeft, ebiten.KeyShiftRight},
}

// Chord is a key with the modifiers that go with it.
type Chord struct {
	Key  ebiten.Key
	With Modifiers
}

// ParseChord reads a binding's name, such as Ctrl+Digit1.
func ParseChord(name string) (c Chord, ok bool) {
	parts := strings.Split(strings.ToLower(name), "+")
	for _, part := range parts[:len(parts)-1] {
		modifier, _ := keyNamed(part)
		i := slices.Index(modifierKeys[:], modifier)
		if i < 0 {
			return c, false
		}
		c.With |= 1 << i
	}
	c.Key, ok = keyNamed(parts[len(parts)-1])
	return c, ok
}

// keyNamed takes a name in lower case.
func keyNamed(name string) (key ebiten.Key, ok bool) {
	if button, found := strings.CutPrefix(name, "gamepad"); found {
		return padKeyNamed(button)
	}
	if key, found := otherNames[name]; found {
		return key, true
	}
	err := key.UnmarshalText([]byte(name))
	return key, err == nil
}

// sides are the keys that a key stands for.
func sides(key ebiten.Key) []ebiten.Key {
	if both, ok := eitherSide[key]; ok {
		return both
	}
	return []ebiten.Key{key}
}
