package window

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// The mouse's buttons count as keys, below the keyboard's.
const (
	mouseLeft ebiten.Key = -1 - iota
	mouseRight
	mouseMiddle
)

var mouseButtons = [...]struct {
	key    ebiten.Key
	button ebiten.MouseButton
}{{mouseLeft, ebiten.MouseButtonLeft}, {mouseRight, ebiten.MouseButtonRight}, {mouseMiddle, ebiten.MouseButtonMiddle}}

// eitherSide lists the names that stand for two keys. Ebitengine reports no presses for them.
var eitherSide = map[ebiten.Key][]ebiten.Key{
	ebiten.KeyAlt:     {ebiten.KeyAltLeft, ebiten.KeyAltRight},
	ebiten.KeyControl: {ebiten.KeyControlLeft, ebiten.KeyControlRight},
	ebiten.KeyMeta:    {ebiten.KeyMetaLeft, ebiten.KeyMetaRight},
	ebiten.KeyShift:   {ebiten.KeyShiftLeft, ebiten.KeyShiftRight},
}

func isMouse(key ebiten.Key) bool { return key < 0 }

// keysNamed returns the keys that a binding's name stands for.
func keysNamed(name string) []ebiten.Key {
	switch strings.ToLower(name) {
	case "mouseleft":
		return []ebiten.Key{mouseLeft}
	case "mouseright":
		return []ebiten.Key{mouseRight}
	}
	var key ebiten.Key
	if key.UnmarshalText([]byte(name)) != nil {
		return nil
	}
	if both, ok := eitherSide[key]; ok {
		return both
	}
	return []ebiten.Key{key}
}

// input is what the user has done since the last frame.
type input struct {
	// pressed went down in this time, and down are down now. A quick tap is only in pressed.
	pressed, down []ebiten.Key
	pointer       point
	wheel         float64
	focused       bool
	lostFocus     bool
}

func (in *input) isDown(key ebiten.Key) bool { return slices.Contains(in.down, key) }

func (in *input) read(pixelsPerPoint float64) {
	in.pressed, in.down = inpututil.AppendJustPressedKeys(in.pressed[:0]), in.down[:0]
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
	x, y := ebiten.CursorPositionF()
	in.pointer = point{x, y}.times(1 / pixelsPerPoint)
	_, in.wheel = ebiten.Wheel()
	focused := ebiten.IsFocused()
	in.focused, in.lostFocus = focused, in.focused && !focused
}
