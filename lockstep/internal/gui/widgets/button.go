package widgets

import (
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// Button shows a label or an icon.
type Button struct {
	Label string
	Icon  Icon
	// On lights it up, as for a panel that is open.
	On bool
	// Click is nil for a button that can do nothing now.
	Click func()
}

func (b Button) slotWidth(ruler canvas.Ruler) float64 {
	return ruler.Measure(b.Label, StrongText) + 2*Margin + Gap
}

// Button paints one in the middle of a slot.
func (ui *UI) Button(slot canvas.Box, b Button) {
	face := slot.Centred(slot.W-Gap, buttonHeight)
	fill, ink := ButtonFill, Bright
	switch {
	case b.Click == nil:
		ink = Faint
	case b.On:
		fill, ink = Accent, Backdrop
	case face.Has(ui.mouse.At) && !ui.mouse.Dragging:
		fill = HoverFill
	}
	ui.Fill(face, cornerRadius, fill)
	if b.Icon != nil {
		b.Icon(&ui.Canvas, face.Centre(), ink)
	}
	ui.WriteCentred(face, b.Label, StrongText, ink)
	ui.AddHotspot(Hotspot{Box: face, Click: b.Click})
}

// CloseButton paints a cross at the right of a row, and cuts that part off the row.
func (ui *UI) CloseButton(row *canvas.Box, click func()) {
	slot := row.CutRight(IconButtonWidth)
	ui.Button(slot.CutRight(buttonHeight+Gap), Button{Icon: closeIcon, Click: click})
}
