package canvas

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"

	"github.com/tickbase/tickbase/lockstep/internal/gui/systemfont"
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
		sources[face] = must(text.NewGoTextFaceSource(bytes.NewReader(data)))
	}
	return sources
})

// goLetters tells which letters the Go fonts have.
var goLetters = sync.OnceValue(func() *sfnt.Font { return must(sfnt.Parse(goregular.TTF)) })

var systemFonts systemfont.Finder

// must is for what cannot fail, such as reading a font that is compiled in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Font is a typeface at a size.
type Font struct {
	Typeface Typeface
	Height   float64
	// Own, if set, is a game's font. The typeface stands in for the letters that it lacks.
	Own *text.GoTextFaceSource
}

// face is what to draw a text with. It has the system's fonts for other letters, as soon as those are found.
func (f Font) face(s string) text.Face {
	sized := func(source *text.GoTextFaceSource) text.Face { return &text.GoTextFace{Source: source, Size: f.Height} }
	builtIn := sized(typefaces()[f.Typeface])
	foreign := wantForeignLetters(s)
	if f.Own == nil && !foreign {
		return builtIn
	}
	faces := []text.Face{builtIn}
	if f.Own != nil {
		faces = []text.Face{sized(f.Own), builtIn}
	}
	if foreign {
		for _, source := range systemFonts.Found() {
			faces = append(faces, sized(source))
		}
	}
	return must(text.NewMultiFace(faces...))
}

// wantForeignLetters has fonts looked for if the Go fonts lack any letter of a text.
func wantForeignLetters(s string) (lacking bool) {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return false
	}
	var buffer sfnt.Buffer
	for _, letter := range s {
		if glyph, _ := goLetters().GlyphIndex(&buffer, letter); glyph == 0 {
			systemFonts.Want(letter)
			lacking = true
		}
	}
	return lacking
}
