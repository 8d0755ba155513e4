package canvas

import (
	"bytes"
	"sync"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// Typeface is one of the Go fonts.
type Typeface uint8

// The typefaces.
const (
	Regular Typeface = iota
	Bold
	Mono
)

var typefaces = sync.OnceValue(func() (sources [3]*text.GoTextFaceSource) {
	for face, data := range [...][]byte{Regular: goregular.TTF, Bold: gobold.TTF, Mono: gomono.TTF} {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(data))
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		sources[face] = source
	}
	return sources
})

// Font is a typeface at a size.
type Font struct {
	Typeface Typeface
	Height   float64
}

func (f Font) face() *text.GoTextFace {
	return &text.GoTextFace{Source: typefaces()[f.Typeface], Size: f.Height}
}
