package gui

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// The mouse's buttons and the wheel's directions count as keys, with negative numbers. A gamepad's follow them.
const (
	mouseLeft ebiten.Key = -1 - iota
	mouseRight
	mouseMiddle
	wheelUp
	wheelDown
	firstPadKey
)

func isMouseButton(key ebiten.Key) bool { return key <= mouseLeft && key >= mouseMiddle }
func isMouse(key ebiten.Key) bool       { return key <= mouseLeft && key >= wheelDown }

// otherNames are those that a game can bind and Ebitengine does not know, in lower case.
var otherNames = map[string]ebiten.Key{
	"mouseleft": mouseLeft, "mouseright": mouseRight, "mousemiddle": mouseMiddle, "wheelup": wheelUp, "wheeldown": wheelDown,
	"ctrl": ebiten.KeyControl,
}

// modifiers is a set of those in modifierKeys, with a bit for each.
type modifiers uint8

const (
	withCtrl modifiers = 1 << iota
	withAlt
	withShift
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

// chord is a key with the modifiers that go with it.
type chord struct {
	key  ebiten.Key
	with modifiers
}

// parseChord reads a binding's name, such as Ctrl+Digit1.
func parseChord(name string) (c chord, ok bool) {
	parts := strings.Split(strings.ToLower(name), "+")
	for _, part := range parts[:len(parts)-1] {
		modifier, _ := keyNamed(part)
		i := slices.Index(modifierKeys[:], modifier)
		if i < 0 {
			return c, false
		}
		c.with |= 1 << i
	}
	c.key, ok = keyNamed(parts[len(parts)-1])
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
