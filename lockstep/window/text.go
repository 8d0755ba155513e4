package window

import (
	"bytes"
	"image/color"
	"math"
	"sort"
	"strings"
	"sync"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/tickbase/tickbase/lockstep/internal/safetext"
)

const (
	maxLabelBytes = 512
	// Text outside these heights, in pixels, is too small to see or too large to read.
	minTextPixels, maxTextPixels = 2, 1 << 14
	// Glyphs are made at whole sizes up to exactTextPixels, then at a few sizes to an
	// octave, and stretched: otherwise zooming would make them anew on every frame.
	exactTextPixels, sizesPerOctave, maxGlyphPixels = 64, 4, 256
	// baseline is how far down its height a line of text stands, leaving room for descenders.
	baseline = 0.8
)

type typeface uint8

const (
	regular typeface = iota
	bold
	mono
)

var typefaces = sync.OnceValue(func() (sources [3]*text.GoTextFaceSource) {
	for face, data := range [...][]byte{regular: goregular.TTF, bold: gobold.TTF, mono: gomono.TTF} {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(data))
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		sources[face] = source
	}
	return sources
})

type font struct {
	typeface typeface
	height   float64
}

// label is a line of text on a canvas. It starts on its baseline at a place in pixels.
type label struct {
	text    string
	at      point
	font    font
	stretch float64
	paint   color.NRGBA
}

func (f font) face() *text.GoTextFace {
	return &text.GoTextFace{Source: typefaces()[f.typeface], Size: f.height}
}

// glyphs is the font, in pixels, to draw with, and how much to stretch the result.
func (c *canvas) glyphs(f font) (made font, stretch float64) {
	pixels := f.height * c.scale
	if pixels <= exactTextPixels {
		return font{f.typeface, max(math.Round(pixels), 1)}, 1
	}
	size := min(math.Exp2(math.Ceil(math.Log2(pixels)*sizesPerOctave)/sizesPerOctave), maxGlyphPixels)
	return font{f.typeface, size}, pixels / size
}

// showable is the one way in which text gets measured or drawn, whoever wrote it.
func showable(s string) string { return safetext.Text(safetext.Cut(s, maxLabelBytes)) }

func (c *canvas) measure(s string, f font) float64 {
	made, stretch := c.glyphs(f)
	s = showable(s)
	return text.AdvanceAt(s, len(s), made.face()) * stretch / c.scale
}

// text draws one line with its top left at a point.
func (c *canvas) text(s string, at point, f font, paint color.NRGBA) {
	at, pixels := at.times(c.scale), f.height*c.scale
	if s == "" || paint.A == 0 || pixels < minTextPixels || pixels > maxTextPixels {
		return
	}
	// No glyph is wider than its height for each of its bytes.
	s = showable(s)
	if seen := c.clip.overlap(box{at.x, at.y, pixels * float64(len(s)+1), pixels}); seen.w == 0 || seen.h == 0 {
		return
	}
	made, stretch := c.glyphs(f)
	c.extend(labelBatch, len(c.labels))
	c.labels = append(c.labels, label{s, point{math.Round(at.x), math.Round(at.y + baseline*pixels)}, made, stretch, paint})
}

// write puts as much of a line as fits at the left of a row, and cuts that part off the row.
func (c *canvas) write(row *box, s string, f font, paint color.NRGBA) {
	s = c.shorten(s, f, row.w)
	c.text(s, row.cutLeft(c.measure(s, f)).inset(0, (row.h-f.height)/2).start(), f, paint)
}

// writeRight is write from the other end.
func (c *canvas) writeRight(row *box, s string, f font, paint color.NRGBA) {
	s = c.shorten(s, f, row.w)
	c.text(s, row.cutRight(c.measure(s, f)).inset(0, (row.h-f.height)/2).start(), f, paint)
}

func (c *canvas) writeCentred(row box, s string, f font, paint color.NRGBA) {
	s = c.shorten(s, f, row.w)
	c.text(s, row.centred(c.measure(s, f), f.height).start(), f, paint)
}

// fitting is the longest start of a text that is no wider than width.
func (c *canvas) fitting(s string, f font, width float64) string {
	s = safetext.Cut(s, maxLabelBytes)
	if c.measure(s, f) <= width {
		return s
	}
	return safetext.Cut(s, sort.Search(len(s), func(n int) bool { return c.measure(safetext.Cut(s, n+1), f) > width }))
}

func (c *canvas) shorten(s string, f font, width float64) string {
	const ellipsis, roundingError = "…", 0.01
	if c.measure(s, f) <= width+roundingError {
		return s
	}
	if start := c.fitting(s, f, width-c.measure(ellipsis, f)); start != "" {
		return start + ellipsis
	}
	return ""
}

// wrap breaks a text into at most maxLines, at spaces where it can.
func (c *canvas) wrap(s string, f font, width float64, maxLines int) []string {
	var lines []string
	for s = safetext.Text(safetext.Cut(s, maxLines*maxLabelBytes)); s != ""; {
		line := c.fitting(s, f, width)
		if line == s || line == "" || len(lines) == maxLines-1 {
			return append(lines, c.shorten(s, f, width))
		}
		if space := strings.LastIndexByte(s[:len(line)+1], ' '); space > 0 {
			line = s[:space]
		}
		lines, s = append(lines, line), strings.TrimLeft(s[len(line):], " ")
	}
	return lines
}
