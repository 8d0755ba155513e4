package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
)

var mouseButtons = [...]struct {
	key    ebiten.Key
	button ebiten.MouseButton
}{
	{key: mouseLeft, button: ebiten.MouseButtonLeft},
	{key: mouseRight, button: ebiten.MouseButtonRight},
	{key: mouseMiddle, button: ebiten.MouseButtonMiddle},
}

// input is what the user has done since the last frame.
type input struct {
	// pressed went down in this time, and down are down now. A quick tap is only in pressed.
	pressed, down []ebiten.Key
	pointer       canvas.Point
	wheel         float64
	focused       bool
	lostFocus     bool
}

func (in *input) isDown(key ebiten.Key) bool { return slices.Contains(in.down, key) }

// isUp is true of every key when the window loses focus, since it will not hear of their release.
func (in *input) isUp(key ebiten.Key) bool { return in.lostFocus || !in.isDown(key) }

func (in *input) read(pixelsPerPoint float64) {
	in.pressed = inpututil.AppendJustPressedKeys(in.pressed[:0])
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
	focused := ebiten.IsFocused()
	in.lostFocus = in.focused && !focused
	in.focused = focused
}
