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
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/world"
)

func TestAModifierThatWasJustLetGoStillCounts(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "Ctrl+Digit2", Action: "group"})
	r.in.Released = []ebiten.Key{ebiten.KeyControlRight}
	r.tap(ebiten.KeyDigit2)
	r.in.Released = nil
	testkit.Equal(t, "the speed", r.clock.Asked.Speed, 1)
	r.tap(ebiten.KeyDigit2)
	testkit.Equal(t, "the speed without Ctrl", r.clock.Asked.Speed, 4)
	testkit.Equal(t, "inputs", r.actions(), "group")
}

func TestTheViewKeyIsNoneThatTheGameUsesWithTheMouse(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "MouseLeft", Action: "pick"}, world.Binding{Key: "Ctrl+MouseLeft", Action: "add"})
	for _, side := range []ebiten.Key{ebiten.KeyControlLeft, ebiten.KeyShiftLeft, ebiten.KeyAltLeft} {
		r.in.Down = []ebiten.Key{side}
		r.clickAt(input.MouseLeft, 300, 300)
	}
	testkit.Equal(t, "inputs", r.actions(), "add pick")
	r.untilShown("Entity 7")
}

func TestABoundWheelGivesNotchesAndDoesNotZoom(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "WheelUp", Action: "up", Release: "off"}, world.Binding{Key: "Shift+WheelDown", Action: "down"})
	r.in.Pointer = canvas.Pt(400, 300)
	turn := func(with ebiten.Key, turns ...float64) {
		r.in.Down = []ebiten.Key{with}
		for _, r.in.Wheel = range turns {
			r.tap()
		}
	}
	turn(ebiten.KeyA, 2, -1, 0.4, 0.4, 0.4)
	turn(ebiten.KeyShiftLeft, -1)
	testkit.Equal(t, "inputs", r.actions(), "up off up off up off down")
	testkit.Equal(t, "zoomed", r.stage.camera.Moved(), false)
	turn(ebiten.KeyControlLeft, 1)
	testkit.Equal(t, "zoomed with the view key", r.stage.camera.Moved(), true)
}

func TestAClickThatAShapeTakesGivesNoRelease(t *testing.T) {
	r := diaryRig(t, world.Binding{Key: "MouseLeft", Action: "press", Release: "release"})
	r.clickAt(input.MouseLeft, 50, 25)
	r.clickAt(input.MouseLeft, 500, 25)
	testkit.Equal(t, "inputs", r.actions(), "buy:hat press release")
}

func frenchLayout() input.Layout {
	l := maps.Clone(input.USLayout)
	maps.Copy(l, input.Layout{
		ebiten.KeyW: "z", ebiten.KeyM: ",", ebiten.KeyComma: ";", ebiten.KeyPeriod: ":", ebiten.KeySlash: "!", ebiten.KeyMinus: ")",
		ebiten.KeyDigit1: "&", ebiten.KeyDigit6: "-",
	})
	return l
}

func TestTheWindowsSymbolsAreWhereTheLayoutHasThem(t *testing.T) {
	s := &scene.Scene{Layout: frenchLayout()}
	for _, c := range []struct {
		key   ebiten.Key
		typed string
		want  shortcuts.Command
	}{
		{key: ebiten.KeyDigit6, typed: "-", want: shortcuts.HalveSpeed},
		{key: ebiten.KeyDigit6, typed: "6", want: shortcuts.None},
		{key: ebiten.KeyMinus, typed: ")", want: shortcuts.None},
		{key: ebiten.KeyComma, typed: ".", want: shortcuts.StepForward},
		{key: ebiten.KeyPeriod, typed: ":", want: shortcuts.None},
		{key: ebiten.KeyM, typed: "?", want: shortcuts.ToggleHelp},
		{key: ebiten.KeyDigit1, typed: "&", want: shortcuts.PresetSpeed1},
	} {
		testkit.Equal(t, c.typed, new(shortcuts.Keys).Press(c.key, c.typed, s), c.want)
	}
}

func TestTheHelpNamesKeysAsMarkedAndMergesRowsByLabel(t *testing.T) {
	list := []world.Binding{{Key: "W", Action: "jump_up"}, {Key: "GamepadA", Action: "leap", Label: "Jump up"}, {Key: "Up", Action: "leap"}}
	for i := 1; i <= 9; i++ {
		list = append(list, world.Binding{Key: fmt.Sprint("Ctrl+Digit", i), Action: fmt.Sprint("group", i), Label: "Make a group"})
	}
	r := diaryRig(t, list...)
	r.in.Layout = frenchLayout()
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
	r.window = canvas.Box{W: display.MinWidth, H: display.MinHeight}
	r.tap(ebiten.KeyF1)
	var read string
	for range 4 {
		read += r.shownText() + "|"
		r.in.Pointer = r.ui.Hotspots[len(r.ui.Hotspots)-1].Box.Centre() // the button that turns the page
		r.tap(input.MouseLeft)
	}
	for _, b := range list {
		testkit.Has(t, read, "|"+b.Key+"|"+b.Label+"|")
	}
}

func TestASpectatorsKeyComesUpAfterAReloadTakesItFromTheUI(t *testing.T) {
	const game = "-- @bind D go\n-- @draw\nSELECT 'text' AS shape, 'down: ' || count(*) AS text FROM local.down\n"
	r := hostRig(t, parse(t, game+"-- @ui go"), lockstep.Options{Spectate: true})
	r.in.Down = []ebiten.Key{ebiten.KeyD}
	r.tap(ebiten.KeyD)
	r.untilShown("down: 1")
	testkit.Must(t, r.scene.Live.Session.Reload(r.ctx, parse(t, game)))
	r.until("the reload", func() bool { return !r.bindings.Has(ebiten.KeyD) })
	r.in.Down = nil
	r.untilShown("down: 0")
	testkit.Equal(t, "a complaint about the seat", strings.Contains(r.shownText(), "seat"), false)
}
