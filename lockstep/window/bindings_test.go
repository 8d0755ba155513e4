package window

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestKeysBecomeInputs(t *testing.T) {
	list := []world.Binding{
		{Key: "D", Action: "go", Release: "stop"}, {Key: "right", Action: "go", Release: "stop"},
		{Key: "Shift", Action: "run"}, {Key: "F", Action: "aim"}, {Key: "F", Action: "fire"},
	}
	// In a script, +key is a press and -key a release.
	for _, c := range []struct{ name, script, want string }{
		{"a press and a release", "+D -D", "press go, release go, tap stop"},
		{"two keys hold one action", "+D +ArrowRight -D", "press go, press go"},
		{"the last key lets go", "+D +ArrowRight -D -ArrowRight", "press go, press go, release go, tap stop"},
		{"up and down within a frame", "+D +D", "press go, release go, tap stop, press go"},
		{"either shift key", "+ShiftRight -ShiftRight +ShiftLeft", "press run, release run, press run"},
		{"one key, two actions", "+F -F", "press aim, press fire, release aim, release fire"},
		{"a key that was never down", "-D +X -X", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var sent []string
			b := newBindings(list, func(in world.Input) {
				testkit.Equal(t, "the place", point{in.X, in.Y}, point{3, 4})
				sent = append(sent, fmt.Sprint([]string{world.Tap: "tap", world.Press: "press", world.Release: "release"}[in.Kind], " ", in.Action))
			})
			for step := range strings.FieldsSeq(c.script) {
				if named := keysNamed(step[1:]); step[0] == '+' {
					b.press(named[0], point{3, 4})
				} else {
					b.release(point{3, 4}, func(key ebiten.Key) bool { return slices.Contains(named, key) })
				}
			}
			testkit.Equal(t, "inputs", strings.Join(sent, ", "), c.want)
		})
	}
}
