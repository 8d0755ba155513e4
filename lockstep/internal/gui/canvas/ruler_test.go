package canvas

import (
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestWrapKeepsTheWordsWithinTheWidth(t *testing.T) {
	ruler := Ruler{Scale: 1}
	font := Font{Typeface: Regular, Height: 13}
	text := "a few short words " + strings.Repeat("é", 60) + " and the end"
	lines := ruler.Wrap(text, font, 100, 20)
	for _, line := range lines {
		testkit.Equal(t, line+" fits", ruler.Measure(line, font) <= 100, true)
	}
	testkit.Equal(t, "the letters", strings.ReplaceAll(strings.Join(lines, ""), " ", ""), strings.ReplaceAll(text, " ", ""))
	testkit.Has(t, ruler.Wrap(text, font, 100, 2)[1], "…")
}
