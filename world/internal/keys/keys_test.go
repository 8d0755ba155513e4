package keys

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestGamesMayBindExactlyEbitenginesKeys(t *testing.T) {
	for _, name := range keyboard {
		testkit.Must(t, new(ebiten.Key).UnmarshalText([]byte(name)))
	}
	for key := range ebiten.KeyMax + 1 {
		if name := key.String(); name != "" && !Known(name) {
			t.Errorf("package keys lacks %s", name)
		}
	}
}

func TestModifiersGoBeforeAKeyOrAButton(t *testing.T) {
	for _, name := range []string{"Ctrl+Digit1", "control+SHIFT+alt+Meta+a", "Shift+MouseLeft", "Alt+WheelUp", "Ctrl", "GamepadLeftStickUp"} {
		testkit.Equal(t, name, Known(name), true)
	}
	for _, name := range []string{"", "+", "Ctrl+", "+A", "A+B", "Ctrl++A", "Digit1+Ctrl", "Hyper+A", "Gamepad", "GamepadZ"} {
		testkit.Equal(t, name, Known(name), false)
	}
}
