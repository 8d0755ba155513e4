package drawing

import (
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

// maxHUDBoxes bounds the work of keeping clear of them.
const maxHUDBoxes = 2048

// HUD holds the boxes of a game's panels and buttons, which toasts and the text field keep clear of.
type HUD []canvas.Box

// FindHUD takes the shapes that are fixed to the screen, and the rects that can be clicked. A backdrop does not count.
func FindHUD(shapes []world.Shape, v View, area canvas.Box) (h HUD) {
	for i := 0; i < len(shapes) && len(h) < maxHUDBoxes; i++ {
		s := &shapes[i]
		if !s.Screen && (s.Action == "" || s.Kind != world.Rect) {
			continue
		}
		p, ok := v.Place(s)
		if !ok || s.Kind == world.Text && !v.text(&p).mayTouch(area) {
			continue
		}
		if b := area.Overlap(v.Bounds(&p)); b.W > 0 && b.H > 0 && b.H < area.H/2 {
			h = append(h, b.Inset(-widgets.Gap, -2*widgets.Gap))
		}
	}
	return h
}

// Below moves a box down until it is clear. It leaves one alone that would have to start beyond the limit.
func (h HUD) Below(b canvas.Box, limit float64) canvas.Box {
	for moved := b; moved.Y <= limit; moved.Y += widgets.Gap {
		if h.isClear(moved) {
			return moved
		}
	}
	return b
}

// Above is the same, upward.
func (h HUD) Above(b canvas.Box, limit float64) canvas.Box {
	for moved := b; moved.Y >= limit; moved.Y -= widgets.Gap {
		if h.isClear(moved) {
			return moved
		}
	}
	return b
}

func (h HUD) isClear(b canvas.Box) bool {
	for _, taken := range h {
		if shared := taken.Overlap(b); shared.W > 0 && shared.H > 0 {
			return false
		}
	}
	return true
}
