package canvas

import (
	"math"
	"sort"
	"strings"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/tickbase/tickbase/lockstep/internal/safetext"
)

const (
	// MaxLabelBytes is where a line is cut off.
	MaxLabelBytes = 512
	// Glyphs are made at whole sizes up to exactTextPixels, then at a few sizes to an
	// octave, and stretched: otherwise zooming would make them anew on every frame.
	exactTextPixels = 64
	sizesPerOctave  = 4
	maxGlyphPixels  = 256
)

// Ruler measures text as a canvas would draw it.
type Ruler struct {
	// Scale is the number of pixels in a point.
	Scale float64
}

// Measure is the width of a line.
func (r Ruler) Measure(s string, f Font) float64 {
	glyphs, stretch := r.glyphs(f)
	s = showable(s)
	return text.AdvanceAt(s, len(s), glyphs.face(s)) * stretch / r.Scale
}

// Shorten ends a line with an ellipsis if it is wider than width. The result is empty if not one letter fits.
func (r Ruler) Shorten(s string, f Font, width float64) string {
	const ellipsis = "…"
	const roundingError = 0.01
	if r.Measure(s, f) <= width+roundingError {
		return s
	}
	if start := r.fitting(s, f, width-r.Measure(ellipsis, f)); start != "" {
		return start + ellipsis
	}
	return ""
}

// Wrap breaks a text into at most maxLines, at spaces where it can.
func (r Ruler) Wrap(s string, f Font, width float64, maxLines int) []string {
	var lines []string
	s = safetext.Text(safetext.Cut(s, maxLines*MaxLabelBytes))
	for s != "" {
		line := r.fitting(s, f, width)
		if line == s || line == "" || len(lines) == maxLines-1 {
			return append(lines, r.Shorten(s, f, width))
		}
		if space := strings.LastIndexByte(s[:len(line)+1], ' '); space > 0 {
			line = s[:space]
		}
		lines = append(lines, line)
		s = strings.TrimLeft(s[len(line):], " ")
	}
	return lines
}

// fitting is the longest start of a text that is no wider than width.
func (r Ruler) fitting(s string, f Font, width float64) string {
	s = safetext.Cut(s, MaxLabelBytes)
	if r.Measure(s, f) <= width {
		return s
	}
	length := sort.Search(len(s), func(n int) bool { return r.Measure(safetext.Cut(s, n+1), f) > width })
	return safetext.Cut(s, length)
}

// glyphs is the font, in pixels, to draw with, and how much to stretch the result.
func (r Ruler) glyphs(f Font) (inPixels Font, stretch float64) {
	pixels := f.Height * r.Scale
	if pixels <= exactTextPixels {
		f.Height = max(math.Round(pixels), 1)
		return f, 1
	}
	f.Height = min(math.Exp2(math.Ceil(math.Log2(pixels)*sizesPerOctave)/sizesPerOctave), maxGlyphPixels)
	return f, pixels / f.Height
}

// showable bounds a text and replaces its control characters. All text passes through it, since any may come from a stranger.
func showable(s string) string { return safetext.Text(safetext.Cut(s, MaxLabelBytes)) }
