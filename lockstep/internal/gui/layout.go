package gui

import (
	"maps"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// layout holds what each key of the keyboard's main block types, without Shift.
type layout map[ebiten.Key]string

// usLayout is the one by which keys are named. It stands in where the system does not tell its own.
var usLayout = func() layout {
	l := layout{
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

func systemLayout() layout {
	if ebiten.KeyName(ebiten.KeyA) == "" {
		return usLayout
	}
	l := maps.Clone(usLayout)
	for key := range l {
		l[key] = ebiten.KeyName(key)
	}
	return l
}

func inMainBlock(key ebiten.Key) bool { return usLayout[key] != "" }

func isDigit(key ebiten.Key) bool { return key >= ebiten.KeyDigit0 && key <= ebiten.KeyDigit9 }

// keyLabels holds the keys that the help calls by another name than Ebitengine does.
var keyLabels = map[ebiten.Key]string{
	mouseLeft: "Left click", mouseRight: "Right click", mouseMiddle: "Middle click", wheelUp: "Wheel up", wheelDown: "Wheel down",
	ebiten.KeyEscape: "Esc", ebiten.KeyControl: "Ctrl", ebiten.KeyNumpadSubtract: "Num −", ebiten.KeyNumpadAdd: "Num +",
	ebiten.KeyArrowLeft: "←", ebiten.KeyArrowRight: "→", ebiten.KeyArrowUp: "↑", ebiten.KeyArrowDown: "↓",
}

// label is how a key is marked.
func (l layout) label(key ebiten.Key) string {
	switch {
	case key <= firstPadKey:
		return "Pad " + padControls[firstPadKey-key].label
	case keyLabels[key] != "":
		return keyLabels[key]
	case isDigit(key): // it is marked with its digit even where that takes Shift
		return usLayout[key]
	case l[key] != "":
		return strings.ToUpper(l[key])
	}
	return strings.Replace(key.String(), "Numpad", "Num ", 1)
}

func (l layout) chordLabel(c chord) (label string) {
	for i, key := range modifierKeys {
		if c.with&(1<<i) != 0 {
			label += l.label(key) + "+"
		}
	}
	return label + l.label(c.key)
}
