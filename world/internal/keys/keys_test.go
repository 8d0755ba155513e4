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
