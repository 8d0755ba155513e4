// Package keys knows the names that a game may bind, so that a host can check
// them without importing Ebitengine. A test keeps the list true.
package keys

import (
	"slices"
	"strings"
)

// keyboard lists Ebitengine's key names, in lower case.
var keyboard = strings.Fields(`
	0 1 2 3 4 5 6 7 8 9 a b c d e f g h i j k l m n o p q r s t u v w x y z alt altleft altright apostrophe
	arrowdown arrowleft arrowright arrowup backquote backslash backspace bracketleft bracketright capslock comma
	contextmenu control controlleft controlright delete digit0 digit1 digit2 digit3 digit4 digit5 digit6 digit7
	digit8 digit9 down end enter equal escape f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19
	f20 f21 f22 f23 f24 graveaccent home insert intlbackslash kp0 kp1 kp2 kp3 kp4 kp5 kp6 kp7 kp8 kp9 kpadd
	kpdecimal kpdivide kpenter kpequal kpmultiply kpsubtract left leftbracket menu meta metaleft metaright minus
	numlock numpad0 numpad1 numpad2 numpad3 numpad4 numpad5 numpad6 numpad7 numpad8 numpad9 numpadadd
	numpaddecimal numpaddivide numpadenter numpadequal numpadmultiply numpadsubtract pagedown pageup pause period
	printscreen quote right rightbracket scrolllock semicolon shift shiftleft shiftright slash space tab up`)

var mouse = strings.Fields(`mouseleft mouseright mousemiddle wheelup wheeldown`)

// gamepad lists what may follow "gamepad": the usual names, the sticks' directions, and Ebitengine's standard names.
var gamepad = strings.Fields(`
	a b x y up down left right start back home leftshoulder rightshoulder lefttrigger righttrigger leftstick rightstick
	leftstickup leftstickdown leftstickleft leftstickright rightstickup rightstickdown rightstickleft rightstickright
	rightbottom rightright rightleft righttop lefttop leftbottom leftleft leftright centerleft centerright centercenter
	fronttopleft fronttopright frontbottomleft frontbottomright`)

var modifiers = strings.Fields(`ctrl control shift alt meta`)

// Known reports whether a name, in any case, is a key or a button, with any modifiers before it, as in Ctrl+Shift+A.
func Known(name string) bool {
	parts := strings.Split(strings.ToLower(name), "+")
	key := parts[len(parts)-1]
	for _, modifier := range parts[:len(parts)-1] {
		if !slices.Contains(modifiers, modifier) {
			return false
		}
	}
	if button, found := strings.CutPrefix(key, "gamepad"); found {
		return slices.Contains(gamepad, button)
	}
	return key == "ctrl" || slices.Contains(mouse, key) || slices.Contains(keyboard, key)
}
