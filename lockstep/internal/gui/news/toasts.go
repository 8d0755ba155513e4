package news

import (
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// PaintToasts stacks them at the top of the room, the newest first, below whatever the game keeps there.
func PaintToasts(ui *widgets.UI, room canvas.Box, toasts []Toast, findHUD func() drawing.HUD, s *scene.Scene) {
	room = room.Inset(widgets.Margin, widgets.Margin)
	middle := room.Centre().Y
	for _, t := range slices.Backward(toasts) {
		opacity := float64(toastLifetime-s.Now.Sub(t.Born)) / float64(toastFade)
		// A failed tick comes both as an event and in the status. Its words are shown once, on the card.
		repeatsCard := t.Text == s.Status.Failure
		if opacity <= 0 || repeatsCard {
			continue
		}
		wrapped := widgets.NewToast(ui.Ruler, t.Text, room.W)
		b := findHUD().Below(canvas.XYWH(room.Centre().X-wrapped.Size.X/2, room.Y, wrapped.Size.X, wrapped.Size.Y), middle)
		if b.Bottom() > room.Bottom() {
			return
		}
		ui.Toast(b, wrapped, t.Tone, opacity)
		room.CutTop(b.Bottom() + widgets.Gap - room.Y)
	}
}
