package gui

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/world"
)

func TestEveryNameThatTheWindowKnowsCanBeBound(t *testing.T) {
	names := []string{"MouseLeft", "MouseRight", "MouseMiddle", "WheelUp", "WheelDown", "Ctrl", "Control+Alt+Shift+Meta+A"}
	for _, control := range padControls {
		names = append(names, "Gamepad"+strings.ReplaceAll(control.label, " ", ""))
	}
	seen := map[chord]bool{}
	check := func(name string) chord {
		testkit.Must(t, world.Game{Name: "g", Bindings: []world.Binding{{Key: name, Action: "a"}}}.Validate())
		c, ok := parseChord(name)
		testkit.Equal(t, name+" is known", ok, true)
		return c
	}
	for _, name := range names {
		seen[check(name)] = true
	}
	testkit.Equal(t, "different keys", len(seen), len(names))
	for i, control := range padControls {
		if control.alias != "" {
			testkit.Equal(t, control.alias, check("Gamepad"+control.alias).key, padKey(i))
		}
	}
}

func TestAModifierThatWasJustLetGoStillCounts(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "Ctrl+Digit2", Action: "group"})
	r.in.released = []ebiten.Key{ebiten.KeyControlRight}
	r.tap(ebiten.KeyDigit2)
	r.in.released = nil
	testkit.Equal(t, "the speed", r.clock.asked.speed, 1)
	r.tap(ebiten.KeyDigit2)
	testkit.Equal(t, "the speed without Ctrl", r.clock.asked.speed, 4)
	testkit.Equal(t, "inputs", r.actions(), "group")
}

func TestTheViewKeyIsNoneThatTheGameUsesWithTheMouse(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "MouseLeft", Action: "pick"}, world.Binding{Key: "Ctrl+MouseLeft", Action: "add"})
	for _, side := range []ebiten.Key{ebiten.KeyControlLeft, ebiten.KeyShiftLeft, ebiten.KeyAltLeft} {
		r.in.down = []ebiten.Key{side}
		r.clickAt(mouseLeft, 300, 300)
	}
	testkit.Equal(t, "inputs", r.actions(), "add pick")
	r.untilShown("Entity 7")
}

func TestABoundWheelGivesNotchesAndDoesNotZoom(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "WheelUp", Action: "up", Release: "off"}, world.Binding{Key: "Shift+WheelDown", Action: "down"})
	r.in.pointer = canvas.Pt(400, 300)
	turn := func(with ebiten.Key, turns ...float64) {
		r.in.down = []ebiten.Key{with}
		for _, r.in.wheel = range turns {
			r.tap()
		}
	}
	turn(ebiten.KeyA, 2, -1, 0.4, 0.4, 0.4)
	turn(ebiten.KeyShiftLeft, -1)
	testkit.Equal(t, "inputs", r.actions(), "up off up off up off down")
	testkit.Equal(t, "zoomed", r.stage.camera.moved(), false)
	turn(ebiten.KeyControlLeft, 1)
	testkit.Equal(t, "zoomed with the view key", r.stage.camera.moved(), true)
}

func TestAClickThatAShapeTakesGivesNoRelease(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "MouseLeft", Action: "press", Release: "release"})
	r.clickAt(mouseLeft, 50, 25)
	r.clickAt(mouseLeft, 500, 25)
	testkit.Equal(t, "inputs", r.actions(), "buy:hat press release")
}

func TestGamepadsActAsOneAndUnpluggingLetsGo(t *testing.T) {
	r := diaryRig(t,
		world.Binding{Key: "GamepadA", Action: "fire", Release: "cease"}, world.Binding{Key: "GamepadLeftStickUp", Action: "go", Release: "stop"})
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
		r.in.down = nil
		pads.read(connected, &r.in)
		r.tap(r.in.pressed...)
	}
	testkit.Equal(t, "inputs", r.actions(), "fire cease go stop")
}

func frenchLayout() layout {
	l := maps.Clone(usLayout)
	maps.Copy(l, layout{
		ebiten.KeyW: "z", ebiten.KeyM: ",", ebiten.KeyComma: ";", ebiten.KeyPeriod: ":", ebiten.KeySlash: "!", ebiten.KeyMinus: ")",
		ebiten.KeyDigit1: "&", ebiten.KeyDigit6: "-",
	})
	return l
}

func TestTheWindowsSymbolsAreWhereTheLayoutHasThem(t *testing.T) {
	s := &scene{layout: frenchLayout()}
	for _, c := range []struct {
		key   ebiten.Key
		typed string
		want  command
	}{
		{key: ebiten.KeyDigit6, typed: "-", want: halveSpeed},
		{key: ebiten.KeyDigit6, typed: "6", want: noCommand},
		{key: ebiten.KeyMinus, typed: ")", want: noCommand},
		{key: ebiten.KeyComma, typed: ".", want: stepForward},
		{key: ebiten.KeyPeriod, typed: ":", want: noCommand},
		{key: ebiten.KeyM, typed: "?", want: toggleHelp},
		{key: ebiten.KeyDigit1, typed: "&", want: presetSpeed1},
	} {
		testkit.Equal(t, c.typed, new(shortcuts).press(c.key, c.typed, s), c.want)
	}
}

func TestTheHelpNamesKeysAsMarkedAndMergesRowsByLabel(t *testing.T) {
	list := []world.Binding{{Key: "W", Action: "jump_up"}, {Key: "GamepadA", Action: "leap", Label: "Jump up"}, {Key: "Up", Action: "leap"}}
	for i := 1; i <= 9; i++ {
		list = append(list, world.Binding{Key: fmt.Sprint("Ctrl+Digit", i), Action: fmt.Sprint("group", i), Label: "Make a group"})
	}
	r := diaryRig(t, list...)
	r.in.layout = frenchLayout()
	r.tap(ebiten.KeyF1)
	testkit.Has(t, r.shownText(), "|Z|Pad A|↑|Jump up|Ctrl+1–9|Make a group|")
}

func TestEveryBindingOfALongListCanBeReadInASmallWindow(t *testing.T) {
	var list []world.Binding
	for key := ebiten.KeyA; key <= ebiten.KeyZ; key++ {
		for _, with := range []string{"Shift+", "Alt+"} {
			list = append(list, world.Binding{Key: with + key.String(), Action: "a", Label: "Do " + with + key.String()})
		}
	}
	r := diaryRig(t, list...)
	r.window = canvas.Box{W: minWindowWidth, H: minWindowHeight}
	r.tap(ebiten.KeyF1)
	var read string
	for range 4 {
		read += r.shownText() + "|"
		r.in.pointer = r.ui.Hotspots[len(r.ui.Hotspots)-1].Box.Centre() // the button that turns the page
		r.tap(mouseLeft)
	}
	for _, b := range list {
		testkit.Has(t, read, "|"+b.Key+"|"+b.Label+"|")
	}
}

func TestASpectatorsKeyComesUpAfterAReloadTakesItFromTheUI(t *testing.T) {
	const game = "-- @bind D go\n-- @draw\nSELECT 'text' AS shape, 'down: ' || count(*) AS text FROM local.down\n"
	r := hostRig(t, parse(t, game+"-- @ui go"), lockstep.Options{Spectate: true})
	r.in.down = []ebiten.Key{ebiten.KeyD}
	r.tap(ebiten.KeyD)
	r.untilShown("down: 1")
	testkit.Must(t, r.scene.live.session.Reload(r.ctx, parse(t, game)))
	r.until("the reload", func() bool { return !r.bindings.has(ebiten.KeyD) })
	r.in.down = nil
	r.untilShown("down: 0")
	testkit.Equal(t, "a complaint about the seat", strings.Contains(r.shownText(), "seat"), false)
}
