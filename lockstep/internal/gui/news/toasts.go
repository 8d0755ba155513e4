package news

import (
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// PaintToasts stacks them at the top of the room, the newest first, below whatever the game keeps there.
func PaintToasts(ui *widgets.UI, room canvas.Box, toasts []Toast, findHUD func() drawing.HUD, now time.Time) {
	room = room.Inset(widgets.Margin, widgets.Margin)
	whole := room
	for _, t := range slices.Backward(toasts) {
		opacity := float64(t.timeLeft(now)) / float64(toastFade)
		if opacity <= 0 {
			continue
		}
		wrapped := widgets.NewToast(ui.Ruler, t.Text, whole)
		b := canvas.XYWH(room.Centre().X-wrapped.Size.X/2, room.Y, wrapped.Size.X, wrapped.Size.Y)
		b = findHUD().Below(b, min(whole.Centre().Y, room.Bottom()-b.H))
		if b.Bottom() > room.Bottom() {
			return
		}
		ui.Toast(b, wrapped, t.Tone, opacity)
		room.CutTop(b.Bottom() + widgets.Gap - room.Y)
	}
}
