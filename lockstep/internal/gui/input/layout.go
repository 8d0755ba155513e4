package input

import (
	"maps"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// Layout holds what each key of the keyboard's main block types, without Shift.
type Layout map[ebiten.Key]string

// USLayout is the one by which keys are named. It stands in where the system does not tell its own.
var USLayout = func() Layout {
	l := Layout{
		ebiten.KeyBackquote: "`", ebiten.KeyMinus: "-", ebiten.KeyEqual: "=", ebiten.KeyBracketLeft: "[", ebiten.KeyBracketRight: "]",
		ebiten.KeyBackslash: `\`, ebiten.KeyIntlBackslash: "<", ebiten.KeySemicolon: ";", ebiten.KeyQuote: "'",
		ebiten.KeyComma: ",", ebiten.KeyPeriod: ".", ebiten.KeySlash: "/",
	}
	for key := ebiten.KeyA; key <= ebiten.KeyZ; key++ {
		l[key] = strings.ToLower(key.String())
	}
	for key := ebiten.KeyDigit0; key <= ebiten.KeyDigit9; key++ {
		l[key] = strings.TrimPrefix(key.String(), "Digit")
	}
	return l
}()

func systemLayout() Layout {
	if ebiten.KeyName(ebiten.KeyA) == "" {
		return USLayout
	}
	l := maps.Clone(USLayout)
	for key := range l {
		l[key] = ebiten.KeyName(key)
	}
	return l
}

// InMainBlock is true of the keys that a layout gives a letter, a digit or a symbol.
func InMainBlock(key ebiten.Key) bool { return USLayout[key] != "" }

// IsDigit is false for the numpad.
func IsDigit(key ebiten.Key) bool { return key >= ebiten.KeyDigit0 && key <= ebiten.KeyDigit9 }

// keyLabels holds the keys that the help calls by another name than Ebitengine does.
var keyLabels = map[ebiten.Key]string{
	MouseLeft: "Left click", MouseRight: "Right click", MouseMiddle: "Middle click", WheelUp: "Wheel up", WheelDown: "Wheel down",
	ebiten.KeyEscape: "Esc", ebiten.KeyControl: "Ctrl", ebiten.KeyNumpadSubtract: "Num −", ebiten.KeyNumpadAdd: "Num +",
	ebiten.KeyArrowLeft: "←", ebiten.KeyArrowRight: "→", ebiten.KeyArrowUp: "↑", ebiten.KeyArrowDown: "↓",
}

// Label is how a key is marked.
func (l Layout) Label(key ebiten.Key) string {
	switch {
	case key <= firstPadKey:
		return "Pad " + padControls[firstPadKey-key].label
	case keyLabels[key] != "":
		return keyLabels[key]
	case IsDigit(key): // it is marked with its digit even where that takes Shift
		return USLayout[key]
	case l[key] != "":
		return strings.ToUpper(l[key])
	}
	return strings.Replace(key.String(), "Numpad", "Num ", 1)
}

// ChordLabel is as in Ctrl+1.
func (l Layout) ChordLabel(c Chord) (label string) {
	for i, key := range modifierKeys {
		if c.With&(1<<i) != 0 {
			label += l.Label(key) + "+"
		}
	}
	return label + l.Label(c.Key)
}
