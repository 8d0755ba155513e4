package form

import (
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	pointsPerNotch = 48
	// barWidth is the room for the scroll bar, at the right of the viewport.
	barWidth, minThumbHeight = 14, 24
)

// Scroller shows as much of a column as fits. The wheel, its bar and the focus move it.
type Scroller struct {
	offset float64
}

// ToTop shows the column's start.
func (s *Scroller) ToTop() { s.offset = 0 }

// Scroll lets paint fill a column from its top, by cutting off what it takes. The column is the viewport
// less a padding at both sides. Afterwards the clip is back at the window.
func (f *Form) Scroll(s *Scroller, viewport, window canvas.Box, padding float64, paint func(column *canvas.Box)) {
	ui := f.ui
	firstHotspot, firstControl := len(ui.Hotspots), len(f.controls)
	ui.AddHotspot(widgets.Hotspot{Box: viewport})
	top := viewport.Y - s.offset
	column := canvas.XYWH(viewport.X+padding, top+Gap, viewport.W-2*padding, 0)
	ui.ClipTo(viewport)
	paint(&column)
	ui.ClipTo(window)
	height := column.Y + Gap - top

	if i := f.focused(); f.focusMoved && i >= firstControl {
		wanted := f.controls[i].box.Inset(0, -Height)
		s.offset = canvas.Clamp(s.offset, wanted.Bottom()-top-viewport.H, wanted.Y-top)
	}
	moveTo := func(offset float64) { s.offset = canvas.Clamp(offset, 0, height-viewport.H) }
	moveTo(s.offset)
	if height > viewport.H {
		s.paintBar(ui, viewport, height, moveTo)
	}
	for i := firstHotspot; i < len(ui.Hotspots); i++ {
		h := &ui.Hotspots[i]
		h.Box = viewport.Overlap(h.Box)
		h.Scroll = func(notches float64) { moveTo(s.offset - notches*pointsPerNotch) }
	}
}

func (s *Scroller) paintBar(ui *widgets.UI, viewport canvas.Box, height float64, moveTo func(offset float64)) {
	hidden := height - viewport.H
	track := canvas.XYWH(viewport.Right()-barWidth, viewport.Y, barWidth, viewport.H).Inset(0, widgets.Gap)
	thumb := track.Inset(4, 0)
	thumb.H = max(track.H*viewport.H/height, minThumbHeight)
	travel := max(track.H-thumb.H, 1)
	thumb.Y += travel * s.offset / hidden
	ui.Fill(thumb, thumb.W/2, widgets.Faint)
	ui.AddHotspot(widgets.Hotspot{Box: track, Slide: func(at canvas.Point) { moveTo((at.Y - track.Y - thumb.H/2) / travel * hidden) }})
}
