package widgets

import (
	"image/color"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// The colours of surfaces, from back to front.
var (
	Backdrop   = rgb(0x07090d)
	GameGround = rgb(0x0e1218)
	BarFill    = rgb(0x141922)
	cardFill   = rgb(0x1a202b)
	WellFill   = rgb(0x0d1117) // of a sunken box, as behind a plot
	ButtonFill = rgb(0x232b39)
	HoverFill  = rgb(0x313c4f)
	Edge       = rgb(0x2b3443)
)

// The colours of text.
var (
	Bright = rgb(0xe8edf4)
	Muted  = rgb(0x93a0b4)
	Faint  = rgb(0x657186)
)

// The tones, which are colours with a meaning.
var (
	Accent  = rgb(0x5eb1ff)
	Good    = rgb(0x7ee081)
	Warning = rgb(0xffc14d)
	Danger  = rgb(0xff6b6b)
)

var playerColors = [...]color.NRGBA{
	rgb(0xffb000), rgb(0x3ec1ff), rgb(0xff5d8f), rgb(0x7ee081), rgb(0xb58cff), rgb(0xff7a45), rgb(0x4de3c8), rgb(0xf2f26b),
}

// The measures, in points.
const (
	Margin          = 12
	Gap             = 4 // between buttons, and the like
	RowHeight       = 20
	IconButtonWidth = 36
	buttonHeight    = 28
	cornerRadius    = 6
)

// The kinds of text.
var (
	BodyText    = canvas.Font{Typeface: canvas.Regular, Height: 13}
	StrongText  = canvas.Font{Typeface: canvas.Bold, Height: 13}
	SmallText   = canvas.Font{Typeface: canvas.Regular, Height: 12}
	CaptionText = canvas.Font{Typeface: canvas.Bold, Height: 11}
	CodeText    = canvas.Font{Typeface: canvas.Mono, Height: 12}
	LeadText    = canvas.Font{Typeface: canvas.Regular, Height: 15}
	NameText    = canvas.Font{Typeface: canvas.Bold, Height: 15}
	TitleText   = canvas.Font{Typeface: canvas.Bold, Height: 22}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// PlayerColor is grey for a spectator.
func PlayerColor(player int) color.NRGBA {
	if player < 1 {
		return Faint
	}
	return playerColors[(player-1)%len(playerColors)]
}
