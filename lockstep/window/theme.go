package window

import "image/color"

// The window's colours, from back to front.
var (
	backdrop   = rgb(0x07090d)
	gameGround = rgb(0x0e1218)
	barFill    = rgb(0x141922)
	cardFill   = rgb(0x1a202b)
	wellFill   = rgb(0x0d1117)
	buttonFill = rgb(0x232b39)
	hoverFill  = rgb(0x313c4f)
	edge       = rgb(0x2b3443)

	bright = rgb(0xe8edf4)
	muted  = rgb(0x93a0b4)
	faint  = rgb(0x657186)

	accent  = rgb(0x5eb1ff)
	good    = rgb(0x7ee081)
	warning = rgb(0xffc14d)
	danger  = rgb(0xff6b6b)
)

var playerColors = [...]color.NRGBA{
	rgb(0xffb000), rgb(0x3ec1ff), rgb(0xff5d8f), rgb(0x7ee081), rgb(0xb58cff), rgb(0xff7a45), rgb(0x4de3c8), rgb(0xf2f26b),
}

// The window's measures, in points.
const (
	topBarHeight    = 40
	bottomBarHeight = 44
	timelineHeight  = 28
	panelWidth      = 300
	buttonHeight    = 28
	margin          = 12
	rowHeight       = 20
	cornerRadius    = 6
)

// The window's kinds of text.
var (
	bodyText    = font{regular, 13}
	strongText  = font{bold, 13}
	smallText   = font{regular, 12}
	captionText = font{bold, 11}
	codeText    = font{mono, 12}
	leadText    = font{regular, 15}
	nameText    = font{bold, 15}
	titleText   = font{bold, 22}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * clamp(opacity, 0, 1))
	return c
}

// playerColor is grey for a spectator.
func playerColor(player int) color.NRGBA {
	if player < 1 {
		return faint
	}
	return playerColors[(player-1)%len(playerColors)]
}
