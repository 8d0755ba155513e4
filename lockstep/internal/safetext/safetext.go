// Package safetext makes other people's text safe to show.
package safetext

import (
	"strings"
	"unicode"
)

// Text replaces whatever could steer a terminal or reorder a line.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Cut shortens text to at most that many bytes, between characters.
func Cut(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "")
}
