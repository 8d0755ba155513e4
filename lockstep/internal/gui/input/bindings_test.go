package input

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/world"
)

func TestKeysBecomeInputs(t *testing.T) {
	list := []world.Binding{
		{Key: "D", Action: "go", Release: "stop"}, {Key: "right", Action: "go", Release: "stop"},
		{Key: "Shift", Action: "run"}, {Key: "F", Action: "aim"}, {Key: "F", Action: "fire"},
		{Key: "1", Action: "pick"}, {Key: "Ctrl+1", Action: "group", Release: "grouped"}, {Key: "shift+control+1", Action: "add"},
		{Key: "Alt+2", Action: "two"},
	}
	kinds := []string{world.Tap: "tap", world.Press: "press", world.Release: "release"}
	// In a script, +key is a press and -key a release.
	for _, c := range []struct{ name, script, want string }{
		{name: "a press and a release", script: "+D -D", want: "press go, release go, tap stop"},
		{name: "two keys hold one action", script: "+D +ArrowRight -D", want: "press go, press go"},
		{name: "the last key lets go", script: "+D +ArrowRight -D -ArrowRight", want: "press go, press go, release go, tap stop"},
		{name: "up and down within a frame", script: "+D +D", want: "press go, release go, tap stop, press go"},
		{name: "either shift key", script: "+ShiftRight -ShiftRight +ShiftLeft", want: "press run, release run, press run"},
		{name: "one key, two actions", script: "+F -F", want: "press aim, press fire, release aim, release fire"},
		{name: "a key that was never down", script: "-D +X -X", want: ""},
		{name: "no modifier", script: "+1 +2", want: "press pick"},
		{name: "a hold ends with its key", script: "+Ctrl+1 -ControlLeft -1", want: "press group, release group, tap grouped"},
		{name: "the most modifiers win", script: "+Ctrl+Shift+Alt+1", want: "press add"},
		{name: "a plain binding with a modifier down", script: "+Shift+1 +Ctrl+2", want: "press pick"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var sent []string
			b := Bindings{Send: func(in world.Input) {
				testkit.Equal(t, "the place", canvas.Pt(in.X, in.Y), canvas.Pt(3, 4))
				sent = append(sent, kinds[in.Kind]+" "+in.Action)
			}}
			b.Follow(list)
			for step := range strings.FieldsSeq(c.script) {
				named, _ := ParseChord(step[1:])
				if step[0] == '+' {
					b.Press(named, canvas.Pt(3, 4))
				} else {
					b.Release(canvas.Pt(3, 4), func(key ebiten.Key) bool { return key == named.Key })
				}
			}
			testkit.Equal(t, "inputs", strings.Join(sent, ", "), c.want)
		})
	}
}

func TestEveryNameThatTheWindowKnowsCanBeBound(t *testing.T) {
	names := []string{"MouseLeft", "MouseRight", "MouseMiddle", "WheelUp", "WheelDown", "Ctrl", "Control+Alt+Shift+Meta+A"}
	for _, control := range padControls {
		names = append(names, "Gamepad"+strings.ReplaceAll(control.label, " ", ""))
	}
	seen := map[Chord]bool{}
	check := func(name string) Chord {
		testkit.Must(t, world.Game{Name: "g", Bindings: []world.Binding{{Key: name, Action: "a"}}}.Validate())
		c, ok := ParseChord(name)
		testkit.Equal(t, name+" is known", ok, true)
		return c
	}
	for _, name := range names {
		seen[check(name)] = true
	}
	testkit.Equal(t, "different keys", len(seen), len(names))
	for i, control := range padControls {
		if control.alias != "" {
			testkit.Equal(t, control.alias, check("Gamepad"+control.alias).Key, padKey(i))
		}
	}
}

func TestGamepadsActAsOneAndUnpluggingLetsGo(t *testing.T) {
	var actions []string
	b := Bindings{Send: func(in world.Input) {
		if in.Kind != world.Release {
			actions = append(actions, in.Action)
		}
	}}
	b.Follow([]world.Binding{{Key: "GamepadA", Action: "fire", Release: "cease"}, {Key: "GamepadLeftStickUp", Action: "go", Release: "stop"}})
	var firing pad
	firing.buttons[ebiten.StandardGamepadButtonRightBottom] = true
	tilted := func(y float64) (p pad) {
		p.axes[ebiten.StandardGamepadAxisLeftStickVertical] = y
		return p
	}
	var pads gamepads
	for _, connected := range [][]pad{
		{{}, firing}, {firing, firing}, {firing}, nil,
		{tilted(1)}, {tilted(-0.45)}, {tilted(-0.6)}, {tilted(-0.45)}, {tilted(-0.6)}, {tilted(-0.1)},
	} {
		var in State
		pads.read(connected, &in)
		for _, key := range in.Pressed {
			b.Press(in.Chord(key), canvas.Point{})
		}
		b.Release(canvas.Point{}, in.IsUp)
	}
	testkit.Equal(t, "inputs", strings.Join(actions, " "), "fire cease go stop")
}
