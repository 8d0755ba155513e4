package window

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// The mouse's buttons count as keys, with negative numbers.
const (
	mouseLeft ebiten.Key = -1 - iota
	mouseRight
	mouseMiddle
)

func isMouse(key ebiten.Key) bool { return key < 0 }

// mouseNames are the buttons that a game can bind, in lower case.
var mouseNames = map[string]ebiten.Key{"mouseleft": mouseLeft, "mouseright": mouseRight}

// eitherSide lists the names that stand for two keys. Ebitengine reports no presses for them.
var eitherSide = map[ebiten.Key][]ebiten.Key{
	ebiten.KeyAlt:     {ebiten.KeyAltLeft, ebiten.KeyAltRight},
	ebiten.KeyControl: {ebiten.KeyControlLeft, ebiten.KeyControlRight},
	ebiten.KeyMeta:    {ebiten.KeyMetaLeft, ebiten.KeyMetaRight},
	ebiten.KeyShift:   {ebiten.KeyShiftLeft, ebiten.KeyShiftRight},
}

// keysNamed returns the keys that a binding's name stands for.
func keysNamed(name string) []ebiten.Key {
	if button, ok := mouseNames[strings.ToLower(name)]; ok {
		return []ebiten.Key{button}
	}
	var key ebiten.Key
	if err := key.UnmarshalText([]byte(name)); err != nil {
		return nil
	}
	if both, ok := eitherSide[key]; ok {
		return both
	}
	return []ebiten.Key{key}
}

// keyLabels holds the keys that the help calls by another name than Ebitengine does.
var keyLabels = map[ebiten.Key]string{
	mouseLeft: "Left click", mouseRight: "Right click",
	ebiten.KeyDigit0: "0", ebiten.KeyDigit1: "1", ebiten.KeyDigit2: "2", ebiten.KeyDigit3: "3", ebiten.KeyDigit4: "4",
	ebiten.KeyDigit5: "5", ebiten.KeyDigit6: "6", ebiten.KeyDigit7: "7", ebiten.KeyDigit8: "8", ebiten.KeyDigit9: "9",
	ebiten.KeyPeriod: ".", ebiten.KeyComma: ",", ebiten.KeyMinus: "−", ebiten.KeyEqual: "+", ebiten.KeySlash: "?",
	ebiten.KeyEscape: "Esc", ebiten.KeyControl: "Ctrl",
	ebiten.KeyArrowLeft: "←", ebiten.KeyArrowRight: "→", ebiten.KeyArrowUp: "↑", ebiten.KeyArrowDown: "↓",
}

func keyLabel(key ebiten.Key) string {
	if label, ok := keyLabels[key]; ok {
		return label
	}
	return key.String()
}
